//! What every marked horse sees in a tick.

use glam::Vec2;

use crate::{
    herder::{Herder, Pressure},
    level::Level,
    math::ramp,
};

/// How far off another horse counts as one of its band, for the tamest and the wildest.
const BAND_RADIUS_M: (f32, f32) = (17.0, 12.0);
/// The share of that radius that is lost in the dark.
const DARK_SIGHT_LOSS: f32 = 0.3;
/// More horses than this are a herd, whose front is out of sight of its back.
const LARGEST_BAND: usize = 24;

/// A horse that is not yet penned, as the others see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LooseHorse {
    /// Its place among all the marked horses.
    pub(crate) index: usize,
    pub(crate) position: Vec2,
    /// What it passes on to its band.
    pub(crate) pressure: Pressure,
}

/// The loose horse nearest to a point.
pub(crate) fn nearest(loose: &[LooseHorse], point: Vec2) -> Option<&LooseHorse> {
    let distance = |horse: &&LooseHorse| horse.position.distance_squared(point).to_bits();
    loose.iter().min_by_key(distance)
}

pub(crate) fn is_herd(level: &Level) -> bool {
    level.horse_count() > LARGEST_BAND
}

pub(crate) struct Surroundings<'a> {
    pub(crate) level: &'a Level,
    /// The rider comes first.
    pub(crate) herders: &'a [Herder],
    pub(crate) loose: &'a [LooseHorse],
    pub(crate) darkness: f32,
    pub(crate) is_gate_shut: bool,
}

impl Surroundings<'_> {
    pub(crate) fn by_wildness(&self, (tame, wild): (f32, f32)) -> f32 {
        tame + (wild - tame) * self.level.wildness
    }

    /// The middle of the band around a loose horse, and the greatest pressure on any member.
    pub(crate) fn band_around(&self, at: Vec2) -> (Vec2, Pressure) {
        let radius_m = self.by_wildness(BAND_RADIUS_M) * (1.0 - DARK_SIGHT_LOSS * self.darkness);
        let (mut offsets, mut weights, mut pressure) = (Vec2::ZERO, 0.0, Pressure::default());
        for other in self.loose {
            if at.distance_squared(other.position) > 1.01 * radius_m * radius_m {
                continue;
            }
            let weight = ramp(at.distance(other.position), radius_m, 0.6 * radius_m);
            offsets += (other.position - at) * weight;
            weights += weight;
            pressure = pressure.greater(other.pressure.scaled(weight));
        }
        (at + offsets / weights.max(1.0), pressure)
    }

    /// The direction through the gate from a point, and the distance to it. A shut gate is out of
    /// reach.
    pub(crate) fn to_gate(&self, at: Vec2) -> (Vec2, f32) {
        /// It aims this far inside the gateposts.
        const POST_ROOM_M: f32 = 1.8;
        let (gate, inward) = (self.level.gate, self.level.into_pen());
        if self.is_gate_shut {
            return (inward, f32::MAX);
        }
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
