//! A marked horse's mind. Its body is the herd crate's.
//!
//! A wild band decides for itself where to go. This one must be readable: it moves straight away from
//! the rider, faster the nearer they are, stays together, and stands still when left alone.

use glam::Vec2;
use horsepower_herd::{Breed, Gait, Land, Motion};

use crate::{Level, game::TICK_S};

/// A horse starts to give way at this distance from a standing rider, and further from a moving one.
const FLIGHT_ZONE_M: f32 = 11.0;
const FLIGHT_ZONE_M_PER_MPS: f32 = 0.3;
/// At this distance it runs as fast as it will.
const PANIC_M: f32 = 2.5;
const FASTEST_MPS: f32 = 8.5;
/// The share of a band-mate's fright that is caught, so that the front of a band moves with the back.
const CONTAGION: f32 = 0.85;
const STARTLE_PER_S: f32 = 6.0;
/// How quickly fear fades in the tamest and the wildest horses.
const FADE_PER_S: (f32, f32) = (0.5, 0.25);
/// Below this fear it only watches.
const GIVES_WAY: f32 = 0.04;
/// How far off another horse counts as one of its band, for the tamest and the wildest.
const KINSHIP_M: (f32, f32) = (17.0, 12.0);
/// How much it flees by its own line and not the band's, for the tamest and the wildest.
const SELF_WILL: (f32, f32) = (0.15, 0.45);
/// It is content within this distance of its band's middle.
const HUDDLE_M: f32 = 2.5;
const STRAYED_M: f32 = 5.5;
/// It keeps this far from fences if it can, which leaves the rider room to get behind it.
const FENCE_ROOM_M: f32 = 5.0;
/// A driven horse bends towards the gate from this far, and one at rest walks in from the second.
const GATE_LURE_M: f32 = 12.0;
const GATE_WELCOME_M: f32 = 6.0;
/// It is penned once it is this far past the gate.
const PENNED_DEPTH_M: f32 = 1.3;
/// A penned horse that cannot reach its place in this time grazes where it is.
const SETTLING_TICKS: u16 = 8 * crate::Game::TICKS_PER_S as u16;

/// How far from the rider horses start to give way.
pub(crate) fn flight_zone_m(rider: &Motion) -> f32 {
    FLIGHT_ZONE_M + FLIGHT_ZONE_M_PER_MPS * rider.speed_mps
}

fn pressure(at: Vec2, rider: &Motion) -> f32 {
    let zone_m = flight_zone_m(rider);
    ((zone_m - at.distance(rider.position)) / (zone_m - PANIC_M)).clamp(0.0, 1.0)
}

/// 1 at `full`, 0 at `none`, and linear between.
fn ramp(value: f32, none: f32, full: f32) -> f32 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}

/// What every horse sees in a tick.
pub(crate) struct Scene<'a> {
    pub(crate) level: &'a Level,
    pub(crate) rider: &'a Motion,
    /// Where the horses that are not yet penned stand.
    pub(crate) loose: &'a [Vec2],
}

impl Scene<'_> {
    fn by_wildness(&self, (tame, wild): (f32, f32)) -> f32 {
        tame + (wild - tame) * self.level.wildness
    }

    /// The middle of the band about a loose horse, and the greatest pressure in it.
    fn band_about(&self, at: Vec2) -> (Vec2, f32) {
        let kinship_m = self.by_wildness(KINSHIP_M);
        let (mut offsets, mut weights, mut stir) = (Vec2::ZERO, 0.0, 0.0_f32);
        for &other in self.loose {
            let weight = ramp(at.distance(other), kinship_m, 0.6 * kinship_m);
            offsets += (other - at) * weight;
            weights += weight;
            stir = stir.max(weight * pressure(other, self.rider));
        }
        (at + offsets / weights.max(1.0), stir)
    }

    /// The way through the gate from a point, and the distance to the gate.
    fn to_gate(&self, at: Vec2) -> (Vec2, f32) {
        /// It aims this far inside the gateposts.
        const POST_ROOM_M: f32 = 1.8;
        let (gate, inward) = (self.level.gate, self.level.into_pen());
        let (along, width_m) = (gate.end - gate.start).normalize_and_length();
        let reach_m = 0.5 * width_m - POST_ROOM_M;
        let entry = gate.middle() + along * along.dot(at - gate.middle()).clamp(-reach_m, reach_m);
        let depth_m = inward.dot(at - entry);
        if depth_m > 0.0 && self.level.pen.contains(at) {
            return (inward, 0.0);
        }
        (
            (entry + inward - at).normalize_or(inward),
            at.distance(entry),
        )
    }
}

/// A marked horse's state, apart from its body.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mind {
    pub(crate) fear: f32,
    /// How many horses were penned before it, once it is.
    pub(crate) stall: Option<u8>,
    settling_ticks: u16,
    /// Whether it is walking somewhere of its own accord.
    strolling: bool,
}

impl Mind {
    pub(crate) fn state_words(&self) -> [u32; 4] {
        [
            self.fear.to_bits(),
            self.stall.map_or(u32::MAX, u32::from),
            self.settling_ticks.into(),
            self.strolling.into(),
        ]
    }

    pub(crate) fn has_entered(level: &Level, at: Vec2) -> bool {
        level.pen.contains(at) && level.into_pen().dot(at - level.gate.start) > PENNED_DEPTH_M
    }

    /// The velocity that the horse wants.
    pub(crate) fn decide(&mut self, at: Vec2, scene: &Scene) -> Vec2 {
        if let Some(stall) = self.stall {
            return self.settle(at, stall, scene.level);
        }
        let (middle, stir) = scene.band_about(at);
        let felt = pressure(at, scene.rider).max(CONTAGION * stir);
        let faded = self.fear - scene.by_wildness(FADE_PER_S) * TICK_S;
        self.fear =
            faded.max(self.fear.min(felt) + (felt - self.fear).max(0.0) * STARTLE_PER_S * TICK_S);
        if self.fear > GIVES_WAY {
            self.strolling = false;
            self.give_way(at, middle, scene)
        } else {
            self.rest(at, middle, scene)
        }
    }

    /// The clip for a horse that stands still. Each lifts its head now and then, in its own time.
    pub(crate) fn standing_gait(&self, index: usize, at: Vec2, rider: &Motion, ticks: u32) -> Gait {
        /// Heads come up this far outside the flight zone: a warning to the player.
        const WARY_M: f32 = 4.0;
        let seconds = ticks / crate::Game::TICKS_PER_S + 5 * index as u32;
        if self.stall.is_none() && at.distance(rider.position) < flight_zone_m(rider) + WARY_M {
            Gait::Alert
        } else if seconds % 13 < 3 {
            Gait::Idle
        } else {
            Gait::Graze
        }
    }

    fn give_way(&self, at: Vec2, middle: Vec2, scene: &Scene) -> Vec2 {
        let rider = scene.rider.position;
        let own_line = (at - rider).normalize_or(scene.rider.heading);
        let (band_line, band_distance_m) = (middle - rider).normalize_and_length();
        // A rider who gets among them, or between this horse and the rest, scatters them.
        let among = ramp(band_distance_m, 6.0, 2.0).max(ramp(own_line.dot(band_line), 0.5, -0.2));
        let mut course = band_line.lerp(own_line, scene.by_wildness(SELF_WILL).max(among));

        let (inward, apart_m) = (middle - at).normalize_and_length();
        let longing = ramp(apart_m, HUDDLE_M, 3.0 * HUDDLE_M) * (1.0 - among);
        course += 0.8 * longing * inward;

        let (to_gate, gate_m) = scene.to_gate(at);
        let lure = ramp(gate_m, GATE_LURE_M, 0.3 * GATE_LURE_M);
        let fence = scene.level.fence_clearance(at);
        let shyness = ramp(fence.distance_m, FENCE_ROOM_M, 0.2 * FENCE_ROOM_M) * (1.0 - lure);
        course += fence.away * shyness * (0.5 - course.dot(fence.away).min(0.0));
        // The gate never draws a horse past the rider.
        let lure = lure * ramp(to_gate.dot(own_line), -0.6, 0.0);
        let course = course
            .normalize_or(own_line)
            .lerp(to_gate, lure)
            .normalize_or(own_line);

        let walk_mps = Breed::HORSE.speed_mps(Gait::Walk);
        let hurry = self.fear * (0.4 + 0.6 * self.fear);
        let catching_up = 1.0 + 0.5 * longing * inward.dot(course);
        course * (walk_mps + (FASTEST_MPS - walk_mps) * hurry) * catching_up
    }

    /// Left alone, it walks only to rejoin its band, to leave a fence, or through a gate at its nose.
    fn rest(&mut self, at: Vec2, middle: Vec2, scene: &Scene) -> Vec2 {
        let walk_mps = Breed::HORSE.speed_mps(Gait::Walk);
        let (to_gate, gate_m) = scene.to_gate(at);
        if gate_m < GATE_WELCOME_M {
            return to_gate * walk_mps;
        }
        // Having set off, it goes somewhat further than it must, so that it does not stop and start.
        let slack_m = if self.strolling { 1.0 } else { 0.0 };
        let edge = scene.level.clearance(at);
        let course = if edge.distance_m < 0.5 * FENCE_ROOM_M + slack_m {
            edge.away
        } else if at.distance(middle) > STRAYED_M - slack_m {
            (middle - at).normalize()
        } else {
            Vec2::ZERO
        };
        self.strolling = course != Vec2::ZERO;
        course * walk_mps
    }

    /// Penned horses fill the pen in rows from the back, which keeps the gate clear.
    fn settle(&mut self, at: Vec2, stall: u8, level: &Level) -> Vec2 {
        /// Places across the pen, from its sides inward.
        const FILES_M: [f32; 6] = [-5.5, 5.5, -3.3, 3.3, -1.1, 1.1];
        const ROWS_M: [f32; 2] = [2.8, -0.6];
        self.fear = (self.fear - TICK_S).max(0.0);
        let stall = usize::from(stall);
        let place = Vec2::new(
            ROWS_M[stall / FILES_M.len() % ROWS_M.len()],
            FILES_M[stall % FILES_M.len()],
        );
        let (way, distance_m) =
            (level.pen.centre() + level.into_pen().rotate(place) - at).normalize_and_length();
        self.settling_ticks = if distance_m < 1.0 {
            SETTLING_TICKS
        } else {
            (self.settling_ticks + 1).min(SETTLING_TICKS)
        };
        if self.settling_ticks == SETTLING_TICKS {
            return Vec2::ZERO;
        }
        way * Breed::HORSE.speed_mps(if distance_m > 4.0 {
            Gait::Trot
        } else {
            Gait::Walk
        })
    }
}
