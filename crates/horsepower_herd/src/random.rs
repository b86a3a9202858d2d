//! Counter-based random numbers: four bytes of state, and any stream can be opened from its name.

use std::ops::Range;

use glam::Vec2;

/// What a stream decides, so that streams with equal indices are unrelated.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    BandSizes,
    Member,
    Lodging,
    Pasture,
    Agent,
}

/// One stream of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dice(u32);

/// The SplitMix64 output function.
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Dice {
    pub(crate) fn new(seed: u64, topic: Topic, index: u32) -> Self {
        let name = (topic as u64) << 32 | u64::from(index);
        Self(scramble(scramble(seed) ^ name) as u32)
    }

    /// Another stream, unrelated to this one and to those with other indices.
    pub(crate) fn branch(self, index: u32) -> Self {
        Self(scramble(u64::from(self.0) << 32 | u64::from(index)) as u32)
    }

    pub(crate) fn state(self) -> u32 {
        self.0
    }

    /// Uniform in `0.0..1.0`.
    pub(crate) fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(1);
        (scramble(self.0.into()) >> 40) as f32 / (1 << 24) as f32
    }

    pub(crate) fn within(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.unit()
    }

    pub(crate) fn below(&mut self, limit: u32) -> u32 {
        (self.unit() * limit as f32) as u32
    }

    pub(crate) fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// Uniform over the unit disc.
    pub(crate) fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = Vec2::new(self.within(-1.0..1.0), self.within(-1.0..1.0));
            if point.length_squared() < 1.0 {
                return point;
            }
        }
    }

    pub(crate) fn direction(&mut self) -> Vec2 {
        self.in_disc().normalize_or(Vec2::X)
    }
}

/// The unit vector at an angle. Unlike `Vec2::from_angle` it has the same bits on every machine.
pub(crate) fn direction(angle_rad: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle_rad);
    Vec2::new(cos, sin)
}

/// Term `index` of the golden-ratio sequence, any run of which covers `0.0..1.0` evenly.
pub(crate) fn evenly(index: u32) -> f32 {
    (index.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32
}

/// A permutation of `0..places`, repeated, whose every prefix is spread evenly.
pub(crate) fn deal(index: u32, places: u32) -> u32 {
    let coprime = |&step: &u32| {
        let (mut a, mut b) = (step, places);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let golden = (f64::from(places) * 0.618_034) as u32;
    let step = (golden..places).find(coprime).unwrap_or(1);
    (u64::from(index) * u64::from(step) % u64::from(places)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dealing_visits_every_place_once() {
        for places in 1..200 {
            let mut dealt: Vec<_> = (0..places).map(|index| deal(index, places)).collect();
            dealt.sort_unstable();
            assert!(dealt.into_iter().eq(0..places));
        }
    }
}
