//! The behaviour of the horses that the player drives. The herd crate does their steering.
//!
//! A player must be able to predict them, so they do not use the herd's own behaviour. They move
//! straight away from the rider, faster the nearer the rider is, stay together, and stand still
//! when left alone.

use glam::Vec2;
use horsepower_herd::{Breed, Gait, Land, Motion};

use crate::{
    Level,
    tick::{TICK_S, TICKS_PER_S},
};

/// A horse starts to move away at this distance from a standing rider, and further from a moving
/// one.
const FLIGHT_ZONE_M: f32 = 11.0;
const FLIGHT_ZONE_M_PER_MPS: f32 = 0.3;
/// At this distance it runs at its top speed.
const PANIC_M: f32 = 2.5;
const FASTEST_MPS: f32 = 8.5;
/// The share of its band's fear that a horse catches, so that the front moves with the back.
const CONTAGION: f32 = 0.85;
const RISE_PER_S: f32 = 6.0;
/// How quickly fear fades in the tamest and the wildest horses.
const FADE_PER_S: (f32, f32) = (0.5, 0.25);
/// Below this fear it only watches.
const FLEE_ABOVE: f32 = 0.04;
/// How far off another horse counts as one of its band, for the tamest and the wildest.
const BAND_RADIUS_M: (f32, f32) = (17.0, 12.0);
/// The weight of its own escape direction against the band's, for the tamest and the wildest.
const INDEPENDENCE: (f32, f32) = (0.15, 0.45);
/// Within this distance of its band's middle, it is not pulled closer.
const COHESION_RADIUS_M: f32 = 2.5;
const STRAYED_M: f32 = 5.5;
/// It keeps this far from fences if it can, which leaves the rider room to get behind it.
const FENCE_ROOM_M: f32 = 5.0;
/// A driven horse turns towards the gate within the first distance. A resting one walks in within
/// the second.
const GATE_ATTRACTION_M: f32 = 12.0;
const GATE_WALK_IN_M: f32 = 6.0;
/// It is penned once it is this far past the gate.
const PENNED_DEPTH_M: f32 = 1.3;
/// A penned horse that cannot reach its place in this time grazes where it is.
const SETTLING_TICKS: u16 = 8 * TICKS_PER_S as u16;

/// How far from the rider horses start to move away.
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
pub(crate) struct Surroundings<'a> {
    pub(crate) level: &'a Level,
    pub(crate) rider: &'a Motion,
    /// Where the horses that are not yet penned stand.
    pub(crate) loose: &'a [Vec2],
}

impl Surroundings<'_> {
    fn by_wildness(&self, (tame, wild): (f32, f32)) -> f32 {
        tame + (wild - tame) * self.level.wildness
    }

    /// The middle of the band around a loose horse, and the rider's greatest pressure on any
    /// member.
    fn band_around(&self, at: Vec2) -> (Vec2, f32) {
        let band_radius_m = self.by_wildness(BAND_RADIUS_M);
        let (mut offsets, mut weights, mut band_pressure) = (Vec2::ZERO, 0.0, 0.0_f32);
        for &other in self.loose {
            let weight = ramp(at.distance(other), band_radius_m, 0.6 * band_radius_m);
            offsets += (other - at) * weight;
            weights += weight;
            band_pressure = band_pressure.max(weight * pressure(other, self.rider));
        }
        (at + offsets / weights.max(1.0), band_pressure)
    }

    /// The direction through the gate from a point, and the distance to the gate.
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

/// A marked horse's behaviour state. Its position and speed are in its `Motion`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MarkedHorse {
    pub(crate) fear: f32,
    /// How many horses were penned before it, once it is.
    pub(crate) pen_slot: Option<u8>,
    settling_ticks: u16,
    /// Whether it is walking somewhere of its own accord.
    walking: bool,
}

impl MarkedHorse {
    pub(crate) fn state_words(&self) -> [u32; 4] {
        [
            self.fear.to_bits(),
            self.pen_slot.map_or(u32::MAX, u32::from),
            self.settling_ticks.into(),
            self.walking.into(),
        ]
    }

    pub(crate) fn has_entered(level: &Level, at: Vec2) -> bool {
        level.pen.contains(at) && level.into_pen().dot(at - level.gate.start) > PENNED_DEPTH_M
    }

    /// The velocity that the horse wants.
    pub(crate) fn decide(&mut self, at: Vec2, surroundings: &Surroundings) -> Vec2 {
        if let Some(pen_slot) = self.pen_slot {
            return self.settle(at, pen_slot, surroundings.level);
        }
        let (middle, band_pressure) = surroundings.band_around(at);
        let felt = pressure(at, surroundings.rider).max(CONTAGION * band_pressure);
        let faded = self.fear - surroundings.by_wildness(FADE_PER_S) * TICK_S;
        self.fear =
            faded.max(self.fear.min(felt) + (felt - self.fear).max(0.0) * RISE_PER_S * TICK_S);
        if self.fear > FLEE_ABOVE {
            self.walking = false;
            self.flee(at, middle, surroundings)
        } else {
            self.rest(at, middle, surroundings)
        }
    }

    /// The clip for a standing horse. Each lifts its head now and then, at a different time.
    pub(crate) fn standing_gait(&self, index: usize, at: Vec2, rider: &Motion, ticks: u32) -> Gait {
        /// Heads come up this far outside the flight zone: a warning to the player.
        const ALERT_MARGIN_M: f32 = 4.0;
        let seconds = ticks / TICKS_PER_S + 5 * index as u32;
        if self.pen_slot.is_none()
            && at.distance(rider.position) < flight_zone_m(rider) + ALERT_MARGIN_M
        {
            Gait::Alert
        } else if seconds % 13 < 3 {
            Gait::Idle
        } else {
            Gait::Graze
        }
    }

    fn flee(&self, at: Vec2, middle: Vec2, surroundings: &Surroundings) -> Vec2 {
        let rider = surroundings.rider.position;
        let own_line = (at - rider).normalize_or(surroundings.rider.heading);
        let (band_line, band_distance_m) = (middle - rider).normalize_and_length();
        // A rider who gets among them, or between this horse and the rest, scatters them.
        let among = ramp(band_distance_m, 6.0, 2.0).max(ramp(own_line.dot(band_line), 0.5, -0.2));
        let mut course =
            band_line.lerp(own_line, surroundings.by_wildness(INDEPENDENCE).max(among));

        let (inward, apart_m) = (middle - at).normalize_and_length();
        let cohesion = ramp(apart_m, COHESION_RADIUS_M, 3.0 * COHESION_RADIUS_M) * (1.0 - among);
        course += 0.8 * cohesion * inward;

        let (to_gate, gate_m) = surroundings.to_gate(at);
        let gate_pull = ramp(gate_m, GATE_ATTRACTION_M, 0.3 * GATE_ATTRACTION_M);
        let fence = surroundings.level.fence_clearance(at);
        let fence_push =
            ramp(fence.distance_m, FENCE_ROOM_M, 0.2 * FENCE_ROOM_M) * (1.0 - gate_pull);
        course += fence.away * fence_push * (0.5 - course.dot(fence.away).min(0.0));
        // The gate never draws a horse past the rider.
        let gate_pull = gate_pull * ramp(to_gate.dot(own_line), -0.6, 0.0);
        let course = course
            .normalize_or(own_line)
            .lerp(to_gate, gate_pull)
            .normalize_or(own_line);

        let walk_mps = Breed::HORSE.speed_mps(Gait::Walk);
        let hurry = self.fear * (0.4 + 0.6 * self.fear);
        let catching_up = 1.0 + 0.5 * cohesion * inward.dot(course);
        course * (walk_mps + (FASTEST_MPS - walk_mps) * hurry) * catching_up
    }

    /// Left alone, it walks only to rejoin its band, to leave a fence, or through a gate that is
    /// close.
    fn rest(&mut self, at: Vec2, middle: Vec2, surroundings: &Surroundings) -> Vec2 {
        let walk_mps = Breed::HORSE.speed_mps(Gait::Walk);
        let (to_gate, gate_m) = surroundings.to_gate(at);
        if gate_m < GATE_WALK_IN_M {
            return to_gate * walk_mps;
        }
        // Hysteresis: once walking, it goes further than it must, so that it does not stop and
        // start.
        let slack_m = if self.walking { 1.0 } else { 0.0 };
        let edge = surroundings.level.clearance(at);
        let course = if edge.distance_m < 0.5 * FENCE_ROOM_M + slack_m {
            edge.away
        } else if at.distance(middle) > STRAYED_M - slack_m {
            (middle - at).normalize()
        } else {
            Vec2::ZERO
        };
        self.walking = course != Vec2::ZERO;
        course * walk_mps
    }

    /// Penned horses fill the pen in rows from the back, which keeps the gate clear.
    fn settle(&mut self, at: Vec2, pen_slot: u8, level: &Level) -> Vec2 {
        /// Places across the pen, from its sides inward.
        const COLUMNS_M: [f32; 6] = [-5.5, 5.5, -3.3, 3.3, -1.1, 1.1];
        const ROWS_M: [f32; 2] = [2.8, -0.6];
        self.fear = (self.fear - TICK_S).max(0.0);
        let pen_slot = usize::from(pen_slot);
        let place = Vec2::new(
            ROWS_M[pen_slot / COLUMNS_M.len() % ROWS_M.len()],
            COLUMNS_M[pen_slot % COLUMNS_M.len()],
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
