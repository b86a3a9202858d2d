//! The behaviour of the horses that the player drives. The herd crate does their steering.
//!
//! A player must be able to predict them, so they do not use the herd's own behaviour. They move
//! straight away from the rider, faster the nearer the rider is, stay together, and stand still
//! when left alone.

use glam::Vec2;
use horsepower_herd::{Breed, Gait, Land};

use crate::math::negative_part;
use crate::{
    ford,
    herder::{Herder, Pressure},
    math::ramp,
    pen::Penned,
    surroundings::{Surroundings, is_herd},
    tick::{TICK_S, TICKS_PER_S},
};

const FASTEST_MPS: f32 = 8.5;
/// The share of its band's fear that a horse catches, so that the front moves with the back.
const CONTAGION: f32 = 0.85;
/// In a herd, the share of its own fear that it passes on, so that a push reaches the front.
const HERD_CONTAGION: f32 = 0.95;
const RISE_PER_S: f32 = 6.0;
/// How quickly fear fades in the tamest and the wildest horses.
const FADE_PER_S: (f32, f32) = (0.5, 0.25);
/// Below this fear it only watches.
const FLEE_ABOVE: f32 = 0.04;
/// The weight of its own escape direction against the band's, for the tamest and the wildest.
const INDEPENDENCE: (f32, f32) = (0.15, 0.45);
/// Within this distance of its band's middle, it is not pulled closer.
const COHESION_RADIUS_M: f32 = 2.5;
const STRAYED_M: f32 = 5.5;
/// Both are this much greater in a herd, whose edge is always far from its middle.
const HERD_SPREAD: f32 = 1.6;
/// A herd that is pushed roughly the right way bends towards the ford or the pen. One rider could
/// not otherwise keep it from spreading to both fences.
const TRAIL_PULL: f32 = 0.9;
/// It keeps this far from fences if it can, which leaves the rider room to get behind it.
const FENCE_ROOM_M: f32 = 5.0;
/// A driven horse turns towards the gate within the first distance. A resting one walks in within
/// the second.
const GATE_ATTRACTION_M: f32 = 12.0;
const GATE_WALK_IN_M: f32 = 6.0;

/// A marked horse's behaviour state. Its position and speed are in its `Motion`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MarkedHorse {
    pub(crate) fear: f32,
    pub(crate) penned: Option<Penned>,
    /// Whether it runs with the stallion while he breaks out.
    pub(crate) follows_stallion: bool,
    /// The index of the herder that it last felt.
    feared: usize,
    /// Whether it is walking somewhere of its own accord.
    walking: bool,
}

impl MarkedHorse {
    pub(crate) fn state_words(&self) -> [u32; 4] {
        [
            self.fear.to_bits(),
            self.penned.map_or(u32::MAX, |penned| penned.slot),
            self.penned.map_or(0, |penned| penned.ticks.into()),
            u32::from(self.walking)
                | u32::from(self.follows_stallion) << 1
                | (self.feared as u32) << 2,
        ]
    }

    /// What it passes on in a herd, besides the pressure that is on it.
    pub(crate) fn spread_fear(&self) -> Pressure {
        Pressure {
            amount: HERD_CONTAGION * self.fear,
            herder: self.feared,
        }
    }

    /// The velocity that the horse wants.
    pub(crate) fn decide(&mut self, at: Vec2, surroundings: &Surroundings) -> Vec2 {
        if let Some(penned) = &mut self.penned {
            self.fear = (self.fear - TICK_S).max(0.0);
            return penned.settle(at);
        }
        let (middle, band_pressure) = surroundings.band_around(at);
        let pressure =
            Pressure::at(at, surroundings.herders).greater(band_pressure.scaled(CONTAGION));
        let felt = pressure.amount;
        if felt > 0.0 {
            self.feared = pressure.herder;
        }
        let faded = self.fear - surroundings.by_wildness(FADE_PER_S) * TICK_S;
        self.fear =
            faded.max(self.fear.min(felt) + (felt - self.fear).max(0.0) * RISE_PER_S * TICK_S);
        let wanted_mps = if self.fear > FLEE_ABOVE {
            self.walking = false;
            self.flee(at, middle, surroundings)
        } else {
            self.rest(at, middle, surroundings)
        };
        ford::wade(wanted_mps, at, self.fear, surroundings.level)
    }

    /// The clip for a standing horse. Each lifts its head now and then, at a different time.
    pub(crate) fn standing_gait(&self, index: usize, at: Vec2, rider: &Herder, ticks: u32) -> Gait {
        /// Heads come up this far outside the flight zone: a warning to the player.
        const ALERT_MARGIN_M: f32 = 4.0;
        let seconds = ticks / TICKS_PER_S + 5 * index as u32;
        if self.penned.is_none() && at.distance(rider.position) < rider.zone_m + ALERT_MARGIN_M {
            Gait::Alert
        } else if seconds % 13 < 3 {
            Gait::Idle
        } else {
            Gait::Graze
        }
    }

    fn flee(&self, at: Vec2, middle: Vec2, surroundings: &Surroundings) -> Vec2 {
        let herder = surroundings.herders[self.feared];
        let own_line = (at - herder.position).normalize_or(herder.heading);
        let (band_line, band_distance_m) = (middle - herder.position).normalize_and_length();
        // A rider who gets among them, or between this horse and the rest, scatters them.
        let among = ramp(band_distance_m, 6.0, 2.0).max(ramp(own_line.dot(band_line), 0.5, -0.2));
        let mut course =
            band_line.lerp(own_line, surroundings.by_wildness(INDEPENDENCE).max(among));

        let (inward, apart_m) = (middle - at).normalize_and_length();
        let radius_m = COHESION_RADIUS_M * spread(surroundings);
        let cohesion = ramp(apart_m, radius_m, 3.0 * radius_m) * (1.0 - among);
        course += 0.8 * cohesion * inward;

        if is_herd(surroundings.level) {
            let trail = (surroundings.level.next_waypoint(at) - at).normalize_or_zero();
            course += trail * (TRAIL_PULL * ramp(trail.dot(own_line), -0.3, 0.3));
        }

        let (to_gate, gate_m) = surroundings.to_gate(at);
        let gate_pull = ramp(gate_m, GATE_ATTRACTION_M, 0.3 * GATE_ATTRACTION_M);
        let fence = surroundings.level.fence_clearance(at);
        let fence_push =
            ramp(fence.distance_m, FENCE_ROOM_M, 0.2 * FENCE_ROOM_M) * (1.0 - gate_pull);
        course += fence.away * fence_push * (0.5 - negative_part(course.dot(fence.away)));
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
        } else if at.distance(middle) > STRAYED_M * spread(surroundings) - slack_m {
            (middle - at).normalize()
        } else {
            Vec2::ZERO
        };
        self.walking = course != Vec2::ZERO;
        course * walk_mps
    }
}

fn spread(surroundings: &Surroundings) -> f32 {
    if is_herd(surroundings.level) {
        HERD_SPREAD
    } else {
        1.0
    }
}
