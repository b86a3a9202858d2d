//! Who belongs with whom: a pure function of the seed and an id.

use crate::random::{Dice, Topic};

/// Each run of this many ids is cut into two bands, so that sizes vary and yet any id's band is found
/// without counting from zero.
const IDS_PER_PAIR: u32 = 16;
const SMALLEST: u32 = 5;
pub(crate) const MEAN_SIZE: u32 = IDS_PER_PAIR / 2;

/// A family of consecutive ids. The first leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Band {
    pub(crate) index: u32,
    pub(crate) leader: u32,
    pub(crate) size: u32,
}

impl Band {
    pub(crate) fn of(seed: u64, id: u32) -> Self {
        let pair = id / IDS_PER_PAIR;
        let choices = IDS_PER_PAIR - 2 * SMALLEST + 1;
        let cut = SMALLEST + Dice::new(seed, Topic::BandSizes, pair).below(choices);
        let second = id % IDS_PER_PAIR >= cut;
        Self {
            index: 2 * pair + u32::from(second),
            leader: pair * IDS_PER_PAIR + if second { cut } else { 0 },
            size: if second { IDS_PER_PAIR - cut } else { cut },
        }
    }
}

/// The radius of the ground that a resting band of horses grazes.
pub(crate) fn grazing_radius_m(size: u8) -> f32 {
    /// About 5 m² a horse: close, with room to turn.
    const RADIUS_OF_ONE_M: f32 = 1.25;
    RADIUS_OF_ONE_M * f32::from(size).sqrt()
}
