//! What marked horses move away from: the rider, the dog or a wolf.

use glam::Vec2;
use horsepower_herd::Motion;

/// A horse starts to move away at this distance from a standing rider, and further from a moving
/// one.
const FLIGHT_ZONE_M: f32 = 11.0;
const FLIGHT_ZONE_M_PER_MPS: f32 = 0.3;
/// In the dark it notices a quiet rider later, and a fast one much sooner.
const DARK_ZONE_M: f32 = -4.0;
const DARK_ZONE_M_PER_MPS: f32 = 0.8;
/// At this distance it runs at its top speed.
const PANIC_M: f32 = 2.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Herder {
    pub(crate) position: Vec2,
    pub(crate) heading: Vec2,
    /// How far from it horses start to move away.
    pub(crate) zone_m: f32,
    /// The most fear that it can cause, from 0 to 1.
    pub(crate) strength: f32,
}

impl Herder {
    pub(crate) fn new(motion: &Motion, zone_m: f32, strength: f32) -> Self {
        Self {
            position: motion.position,
            heading: motion.heading,
            zone_m,
            strength,
        }
    }

    pub(crate) fn rider(motion: &Motion, darkness: f32) -> Self {
        let zone_m = FLIGHT_ZONE_M
            + FLIGHT_ZONE_M_PER_MPS * motion.speed_mps
            + darkness * (DARK_ZONE_M + DARK_ZONE_M_PER_MPS * motion.speed_mps);
        Self::new(motion, zone_m, 1.0)
    }

    fn pressure(&self, at: Vec2) -> f32 {
        let nearness = (self.zone_m - at.distance(self.position)) / (self.zone_m - PANIC_M);
        self.strength * nearness.clamp(0.0, 1.0)
    }
}

/// A push on a horse, from 0 to 1, and the index of the herder that it comes from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pressure {
    pub(crate) amount: f32,
    pub(crate) herder: usize,
}

impl Pressure {
    /// The greatest that any of the herders puts on a point.
    pub(crate) fn at(point: Vec2, herders: &[Herder]) -> Self {
        let each = herders.iter().enumerate().map(|(index, herder)| Self {
            amount: herder.pressure(point),
            herder: index,
        });
        each.fold(Self::default(), Self::greater)
    }

    pub(crate) fn greater(self, other: Self) -> Self {
        if other.amount > self.amount {
            other
        } else {
            self
        }
    }

    pub(crate) fn scaled(self, share: f32) -> Self {
        Self {
            amount: share * self.amount,
            ..self
        }
    }
}
