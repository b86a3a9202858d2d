//! Band membership and formation, as pure functions of the seed and an id.

use glam::Vec2;

use crate::rng::{AgentRng, Stream};

/// Each run of this many ids is split into two bands. Sizes vary, and yet an id's band is found in
/// constant time.
const IDS_PER_PAIR: u32 = 16;
const MIN_SIZE: u32 = 5;
pub(crate) const MEAN_SIZE: u32 = IDS_PER_PAIR / 2;

/// Each rank's offset from the leader, in body lengths. An even rank is on the outer side of the
/// rank before it, where a foal would be.
const FORMATION: [(f32, f32); (IDS_PER_PAIR - MIN_SIZE) as usize] = [
    (0.0, 0.0),
    (-1.25, 0.35),
    (-0.6, 1.15),
    (-1.0, -0.5),
    (-1.4, -1.3),
    (-2.4, -0.45),
    (-2.75, -1.25),
    (-2.6, 0.4),
    (-2.1, 1.25),
    (-3.6, 0.15),
    (-3.5, 0.9),
];
/// From the front of a typical band to its back, in body lengths.
pub(crate) const DEPTH: f32 = 3.0;
/// How far a foal keeps from its mother's side, in body lengths.
const FOAL_OFFSET: f32 = 0.65;
/// The chance that an even-ranked follower is a foal. Its mother is the rank before it.
const FOAL_CHANCE: f32 = 0.28;

/// A group of animals with consecutive ids. The first is the leader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Band {
    pub(crate) index: u32,
    pub(crate) leader: u32,
}

impl Band {
    /// Whether the band with this leader has an odd index.
    #[inline]
    pub(crate) fn is_odd(leader: u32) -> bool {
        !leader.is_multiple_of(IDS_PER_PAIR)
    }

    pub(crate) fn of(seed: u64, id: u32) -> Self {
        let pair = id / IDS_PER_PAIR;
        let choices = IDS_PER_PAIR - 2 * MIN_SIZE + 1;
        let cut = MIN_SIZE + AgentRng::new(seed, Stream::BandSizes, pair).below(choices);
        let second = id % IDS_PER_PAIR >= cut;
        Self {
            index: 2 * pair + u32::from(second),
            leader: pair * IDS_PER_PAIR + if second { cut } else { 0 },
        }
    }
}

/// An animal's role and place in its band. Offsets are in body lengths, with x forward.
pub(crate) struct Member {
    pub(crate) is_foal: bool,
    pub(crate) from_leader: Vec2,
    /// From its mother if it is a foal, or else from the leader.
    pub(crate) from_guide: Vec2,
}

impl Member {
    pub(crate) fn of(seed: u64, band: Band, id: u32) -> Self {
        let rank = id - band.leader;
        let mut rng = AgentRng::new(seed, Stream::Member, id);
        let is_foal = rank > 0 && rank.is_multiple_of(2) && rng.chance(FOAL_CHANCE);
        let side = if band.index.is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        let mirror = Vec2::new(1.0, side);
        if is_foal {
            let mother = Self::of(seed, band, id - 1).from_leader;
            let from_guide = Vec2::new(0.0, FOAL_OFFSET * mother.y.signum());
            return Self {
                is_foal,
                from_leader: mother + from_guide,
                from_guide,
            };
        }
        let place = Vec2::from(FORMATION[rank as usize]) * mirror;
        let place = if rank == 0 {
            place
        } else {
            place + rng.in_disc() * Vec2::new(0.25, 0.1)
        };
        Self {
            is_foal,
            from_leader: place,
            from_guide: place,
        }
    }
}
