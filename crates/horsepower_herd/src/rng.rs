//! Counter-based random numbers: four bytes of state, and any stream can be opened from its name.

use std::ops::Range;

use glam::Vec2;

/// What a stream decides, so that streams with equal indices are unrelated.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    BandSizes,
    Member,
    BandHome,
    Pasture,
    Agent,
}

/// One stream of random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AgentRng(u32);

/// The SplitMix64 output function.
fn splitmix64(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl AgentRng {
    pub(crate) fn new(seed: u64, stream: Stream, index: u32) -> Self {
        let name = (stream as u64) << 32 | u64::from(index);
        Self(splitmix64(splitmix64(seed) ^ name) as u32)
    }

    /// Another stream, unrelated to this one and to those with other indices.
    pub(crate) fn substream(self, index: u32) -> Self {
        Self(splitmix64(u64::from(self.0) << 32 | u64::from(index)) as u32)
    }

    pub(crate) fn state(self) -> u32 {
        self.0
    }

    /// Uniform in `0.0..1.0`.
    pub(crate) fn next_f32(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(1);
        (splitmix64(self.0.into()) >> 40) as f32 / (1 << 24) as f32
    }

    pub(crate) fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.next_f32()
    }

    pub(crate) fn below(&mut self, limit: u32) -> u32 {
        (self.next_f32() * limit as f32) as u32
    }

    pub(crate) fn chance(&mut self, probability: f32) -> bool {
        self.next_f32() < probability
    }

    /// Uniform over the unit disc.
    pub(crate) fn in_disc(&mut self) -> Vec2 {
        loop {
            let point = Vec2::new(self.range(-1.0..1.0), self.range(-1.0..1.0));
            if point.length_squared() < 1.0 {
                return point;
            }
        }
    }

    pub(crate) fn direction(&mut self) -> Vec2 {
        self.in_disc().normalize_or(Vec2::X)
    }
}
