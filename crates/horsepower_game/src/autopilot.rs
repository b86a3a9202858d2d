//! A scripted player. It sees only what a person would, and uses the same controls.

use glam::Vec2;
use horsepower_herd::Land;

use crate::{
    flow_field::FlowField,
    game::Game,
    input::Input,
    level::{Level, WithGateShut},
    pilot::Pilot,
    stallion::StallionState,
};

/// It plans five times a second.
const TICKS_PER_PLAN: u32 = Game::TICKS_PER_S / 5;
/// Horses this near the hindmost are driven with it.
const BAND_M: f32 = 11.0;
/// How far behind the hindmost horse it rides.
const DRIVE_DISTANCE_M: f32 = 6.0;
/// How far along the path to the pen it aims the horses.
const AIM_M: f32 = 10.0;
/// The horses' path keeps this far from fences and obstacles where it can.
const EDGE_CLEARANCE_M: f32 = 7.0;
/// On its way round horses it keeps this far from them where it can.
const DETOUR_M: f32 = 11.0;
/// It heads off the stallion where he will be in this time.
const LEAD_S: f32 = 0.6;

/// A scripted player. It gets behind the band that is furthest from the pen, and drives it in.
/// It also heads off the stallion, and keeps the dog at work.
#[derive(Clone, Debug)]
pub struct Autopilot {
    to_pen: FlowField,
    to_drive_point: FlowField,
    /// Where it wants to be, and the direction in which it wants to drive the horses from there.
    drive_point: Vec2,
    drive_direction: Vec2,
}

impl Autopilot {
    /// An autopilot for this level. It finds the paths to the pen now, once.
    pub fn new(level: Level) -> Self {
        let mut to_pen = FlowField::new(&level, &level);
        to_pen.plan(level.pen.centre(), |_, clearance_m| {
            1.0 + 3.0 * (1.0 - clearance_m / EDGE_CLEARANCE_M).max(0.0)
        });
        Self {
            to_pen,
            to_drive_point: FlowField::new(&level, &WithGateShut(&level)),
            drive_point: level.rider_start,
            drive_direction: Vec2::ZERO,
        }
    }

    fn plan(&mut self, game: &Game) {
        let cost = |horse: &Vec2| self.to_pen.cost_from(*horse).to_bits();
        let Some(hindmost) = loose(game).max_by_key(cost) else {
            return;
        };
        let band = || loose(game).filter(|horse| horse.distance(hindmost) < BAND_M);
        let middle = band().sum::<Vec2>() / band().count() as f32;
        self.drive_direction = (self.to_pen.ahead(middle, AIM_M) - middle).normalize_or_zero();

        // Moves the drive point back behind the band, as far as fences allow.
        let depth_m = band()
            .map(|horse| self.drive_direction.dot(middle - horse))
            .fold(0.0, f32::max);
        let land = WithGateShut(game.level());
        self.drive_point = middle;
        for _ in 0..(2.0 * (depth_m + DRIVE_DISTANCE_M)) as u32 {
            self.drive_point -= 0.5 * self.drive_direction;
            let edge = land.clearance(self.drive_point);
            self.drive_point += edge.away * (1.5 - edge.distance_m).max(0.0);
        }
        self.to_drive_point.plan(self.drive_point, |point, _| {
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
        if let Some((index, StallionState::BreakingOut)) = game.stallion()
            && let Some(stallion) = game.horses().nth(index).map(|horse| horse.motion)
        {
            let ahead = stallion.position + stallion.heading * (LEAD_S * stallion.speed_mps);
            return Input::toward(rider, ahead, true);
        }
        let distance_m = rider.distance(self.drive_point);
        if distance_m < 5.0 {
            return Input::toward(rider, self.drive_point + 3.0 * self.drive_direction, false);
        }
        Input {
            direction: (self.to_drive_point.ahead(rider, 4.5) - rider).normalize_or_zero(),
            sprint: distance_m > 8.0,
        }
    }

    fn dog_order(&mut self, game: &Game) -> Option<Vec2> {
        game.dog().and_then(|_| game.dog_target())
    }
}

fn loose(game: &Game) -> impl Iterator<Item = Vec2> {
    game.horses()
        .filter(|horse| !horse.penned)
        .map(|horse| horse.motion.position)
}
