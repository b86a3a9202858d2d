//! Counter-based random numbers. A stream has four bytes of state, and can be opened directly from
//! a seed and an index, so no animal's numbers depend on another's.

use std::{convert::Infallible, ops::Range};

use glam::Vec2;
use rand::{SeedableRng, TryRng, rand_core::utils::fill_bytes_via_next_word};

/// What a stream decides, so that streams with equal indices are unrelated.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    BandSizes,
    Member,
    BandHome,
    Pasture,
    Agent,
    River,
}

/// The stream of random numbers that each [`Agent`](crate::Agent) carries.
///
/// It implements [`rand::Rng`] and [`SeedableRng`], so every distribution of `rand` works with it:
///
/// ```
/// use glam::Vec2;
/// use horsepower_herd::{Breed, Herd, OpenLand, Territory};
/// use rand::RngExt;
///
/// let herd = Herd::new(7, Territory::disc(Vec2::ZERO), [(Breed::HORSE, 1.0)]);
/// let (mut agent, _) = herd.spawn(0, &OpenLand);
/// let seconds_until_neigh: f32 = agent.rng_mut().random_range(5.0..20.0);
/// assert!((5.0..20.0).contains(&seconds_until_neigh));
/// ```
///
/// The herd itself does not use those distributions. An upgrade of `rand` may change the values
/// that they return, and that would change the benchmark's workloads and the game's replays.
///
/// Each word is the SplitMix64 hash of a 32-bit counter, so a stream repeats after 2³² words, and
/// all streams are different starting points in that one cycle. It is not for cryptography.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AgentRng(u32);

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

    pub(crate) fn from_state(state: u32) -> Self {
        Self(state)
    }

    pub(crate) fn state(self) -> u32 {
        self.0
    }

    #[inline]
    fn next_word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(1);
        splitmix64(self.0.into())
    }

    /// Uniform in `0.0..1.0`, from the top 24 bits of a word.
    pub(crate) fn next_f32(&mut self) -> f32 {
        (self.next_word() >> 40) as f32 / (1 << 24) as f32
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

/// `rand` implements [`rand::Rng`] for every `TryRng` that cannot fail.
impl TryRng for AgentRng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.next_word() >> 32) as u32)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.next_word())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

impl SeedableRng for AgentRng {
    type Seed = [u8; 4];

    fn from_seed(seed: [u8; 4]) -> Self {
        // Hashed, or else consecutive seeds would give the same words, one place apart.
        Self(splitmix64(u32::from_le_bytes(seed).into()) as u32)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::Rng;

    use super::*;

    /// The first output of the reference SplitMix64 generator with a seed of 0.
    const WORD_0: u64 = 0xe220_a839_7b1d_cdaf;

    #[test]
    fn the_counter_wraps_and_each_method_returns_its_part_of_the_word() {
        let before_0 = || AgentRng(u32::MAX);
        assert_eq!(before_0().next_u64(), WORD_0);
        assert_eq!(before_0().next_u32(), 0xe220_a839);
        assert_eq!(before_0().next_f32(), 0xe2_20a8 as f32 / 16_777_216.0);
    }

    #[test]
    fn rand_sees_the_bits_that_the_herd_uses() {
        let mut herd_rng = AgentRng::new(7, Stream::Agent, 3);
        let mut rand_rng = herd_rng;
        for _ in 0..1000 {
            let top_bits = rand_rng.next_u32() >> 8;
            assert_eq!(herd_rng.next_f32() * 16_777_216.0, top_bits as f32);
        }
        assert_eq!(herd_rng, rand_rng);
    }

    #[test]
    fn bytes_are_little_endian_words_at_any_length() {
        for len in 0..=17_usize {
            let (mut by_bytes, mut by_words) = (AgentRng(5), AgentRng(5));
            let mut bytes = vec![0; len];
            by_bytes.fill_bytes(&mut bytes);
            let words = (0..len.div_ceil(8)).flat_map(|_| by_words.next_u64().to_le_bytes());
            assert_eq!(bytes, words.take(len).collect::<Vec<_>>());
            assert_eq!(by_bytes, by_words);
        }
    }

    #[test]
    fn consecutive_seeds_give_unrelated_streams() {
        assert_eq!(AgentRng::from_seed([0; 4]), AgentRng(WORD_0 as u32));
        let mut words = HashSet::new();
        for seed in 0..10_u32 {
            let mut rng = AgentRng::from_seed(seed.to_le_bytes());
            words.extend((0..100).map(|_| rng.next_u64()));
        }
        assert_eq!(words.len(), 1000);
    }
}
