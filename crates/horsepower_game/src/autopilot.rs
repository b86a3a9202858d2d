//! A scripted player. It sees only what a person would, and uses the same controls.

use glam::Vec2;
use horsepower_herd::Land;

use crate::{Game, Input, Level, Pilot, level::GateShut, route::Route};

/// It thinks again five times a second.
const TICKS_PER_PLAN: u32 = Game::TICKS_PER_S / 5;
/// Horses this near the hindmost are driven with it.
const BAND_M: f32 = 11.0;
/// How far behind the hindmost horse it rides.
const STATION_M: f32 = 6.0;
/// How far along their way it aims the horses.
const AIM_M: f32 = 10.0;
/// The horses' way keeps this far from edges where it can.
const WIDE_BERTH_M: f32 = 7.0;
/// On its way round horses it keeps this far from them where it can.
const DETOUR_M: f32 = 11.0;

/// A player that wins: it rides round behind the band that is furthest from the pen, and drives it home.
#[derive(Clone, Debug)]
pub struct Autopilot {
    to_pen: Route,
    to_station: Route,
    /// Where it wants to be, and the way that it wants the horses to go from there.
    station: Vec2,
    drive: Vec2,
}

impl Autopilot {
    /// A player who has studied this level.
    pub fn new(level: Level) -> Self {
        let mut to_pen = Route::new(&level, &level);
        to_pen.plan(level.pen.centre(), |_, clearance_m| {
            1.0 + 3.0 * (1.0 - clearance_m / WIDE_BERTH_M).max(0.0)
        });
        Self {
            to_pen,
            to_station: Route::new(&level, &GateShut(&level)),
            station: level.rider_start,
            drive: Vec2::ZERO,
        }
    }

    fn plan(&mut self, game: &Game) {
        let cost = |horse: &Vec2| self.to_pen.cost_from(*horse).to_bits();
        let Some(hindmost) = loose(game).max_by_key(cost) else {
            return;
        };
        let band = || loose(game).filter(|horse| horse.distance(hindmost) < BAND_M);
        let middle = band().sum::<Vec2>() / band().count() as f32;
        self.drive = (self.to_pen.ahead(middle, AIM_M) - middle).normalize_or_zero();

        // As far back as it should be, or as fences allow.
        let depth_m = band()
            .map(|horse| self.drive.dot(middle - horse))
            .fold(0.0, f32::max);
        let land = GateShut(game.level());
        self.station = middle;
        for _ in 0..(2.0 * (depth_m + STATION_M)) as u32 {
            self.station -= 0.5 * self.drive;
            let edge = land.clearance(self.station);
            self.station += edge.away * (1.5 - edge.distance_m).max(0.0);
        }
        self.to_station.plan(self.station, |point, _| {
            let distance_m = point.distance(middle) - depth_m;
            1.0 + 12.0 * (1.0 - distance_m / DETOUR_M).max(0.0)
        });
    }
}

impl Pilot for Autopilot {
    fn input(&mut self, game: &Game) -> Input {
        if game.ticks().is_multiple_of(TICKS_PER_PLAN) {
            self.plan(game);
        }
        let rider = game.rider().motion.position;
        let distance_m = rider.distance(self.station);
        if distance_m < 5.0 {
            return Input::toward(rider, self.station + 3.0 * self.drive, false);
        }
        Input {
            direction: (self.to_station.ahead(rider, 4.5) - rider).normalize_or_zero(),
            sprint: distance_m > 8.0,
        }
    }
}

fn loose(game: &Game) -> impl Iterator<Item = Vec2> {
    game.horses()
        .filter(|horse| !horse.penned)
        .map(|horse| horse.motion.position)
}
