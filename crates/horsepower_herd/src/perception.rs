//! What an animal perceives of its neighbours: the values that steering and fear need.
//!
//! Each animal checks 24 candidates with no branch, so a dense crowd costs the same as a sparse one.
//! The candidates are three windows of eight slots. Each slot's three are summed in order, and then
//! the slots in a fixed tree. Every operation is exactly rounded (no fused multiply-add, no
//! estimates), so any SIMD width gives the same bits, with animals or slots in its lanes.

use fearless_simd::prelude::*;
use glam::Vec2;

use crate::{
    Motion,
    blocked_sectors::BlockedSectors,
    grid::{WINDOW, Window},
    math::{at_least, at_most},
    neighbour::{Neighbour, NeighbourLanes},
    neighbour_sums::{Approach, NeighbourSums, ObserverLanes, RelativeLanes},
};

/// Those of the widest instruction set.
const MAX_LANES: usize = 16;

/// An animal that looks about, and its candidates.
#[derive(Clone, Copy)]
pub(crate) struct Observer<'a> {
    pub(crate) motion: &'a Motion,
    pub(crate) length_m: f32,
    pub(crate) windows: [&'a Window; 3],
}

impl Observer<'_> {
    #[inline(always)]
    fn fields(&self) -> [f32; 6] {
        let Motion {
            position,
            heading,
            speed_mps,
            ..
        } = *self.motion;
        [
            position.x,
            position.y,
            heading.x,
            heading.y,
            speed_mps,
            self.length_m,
        ]
    }
}

/// What an animal perceives of its neighbours. Vectors are in its own frame: x ahead, y along
/// `heading.perp()`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Perception {
    /// Separation: away from those within its personal space; about 1 long when they overlap.
    pub(crate) crowding: Vec2,
    /// The directions in which it would soon collide.
    pub(crate) blocked: BlockedSectors,
    /// The speed that would not run into anyone.
    pub(crate) safe_speed_mps: f32,
    /// Alignment: the mean velocity of the neighbours in range, weighted by nearness.
    pub(crate) alignment_mps: Vec2,
    /// Cohesion: the mean offset to them.
    pub(crate) cohesion_m: Vec2,
    /// The greatest fear of any neighbour that is near enough to pass it on.
    pub(crate) neighbour_fear: f32,
}

impl Perception {
    pub(crate) const ALONE: Self = Self {
        crowding: Vec2::ZERO,
        blocked: BlockedSectors(0),
        safe_speed_mps: f32::MAX,
        alignment_mps: Vec2::ZERO,
        cohesion_m: Vec2::ZERO,
        neighbour_fear: 0.0,
    };

    /// Makes an animal in a river ease off and sidestep where it would brake or turn away. In a
    /// dense stream, one that brakes hard starts a jam that grows backwards and never clears.
    pub(crate) fn keep_flowing(&mut self, wanted_mps: f32) {
        /// It slows to no less than this share of the speed that it wants.
        const LEAST_SPEED_SHARE: f32 = 0.8;
        /// How much harder it pushes sideways, to make up for that.
        const SIDESTEP: f32 = 1.6;
        self.safe_speed_mps = at_least(self.safe_speed_mps, LEAST_SPEED_SHARE * wanted_mps);
        self.blocked = BlockedSectors(0);
        self.crowding.y *= SIDESTEP;
    }

    /// The centre of the neighbour search. It moves ahead with speed, since a runner must avoid
    /// what is in front.
    #[inline(always)]
    pub(crate) fn focus(motion: &Motion, length_m: f32) -> Vec2 {
        motion.position + motion.heading * at_most(0.3 * motion.speed_mps, length_m)
    }

    /// With an animal in each lane, which is the fastest way for many.
    #[inline(always)]
    pub(crate) fn of_each<S: Simd>(
        simd: S,
        observers: &[Observer],
        longest_m: f32,
        out: &mut [Self],
    ) {
        let lanes = S::f32s::LEN;
        // A lane that no animal fills keeps what it had, and its result is dropped.
        let mut fields = [[1.0; MAX_LANES]; 6];
        let mut candidates = [[[Neighbour::ABSENT; MAX_LANES]; 3]; WINDOW];
        let nobody = NeighbourLanes::unpack(simd, &candidates[0][0], longest_m);
        let mut others =
            [[RelativeLanes::new(&ObserverLanes::load(simd, &fields), nobody); 3]; WINDOW];
        let mut approaches = [[Approach::never(simd); 3]; WINDOW];
        for (observers, out) in observers.chunks(lanes).zip(out.chunks_mut(lanes)) {
            for (lane, observer) in (0..lanes).zip(observers) {
                for (field, value) in fields.iter_mut().zip(observer.fields()) {
                    field[lane] = value;
                }
                for (row, window) in observer.windows.into_iter().enumerate() {
                    for slot in 0..WINDOW {
                        candidates[slot][row][lane] = window[slot];
                    }
                }
            }
            let me = ObserverLanes::load(simd, &fields);
            let mut slots = [NeighbourSums::new(simd); WINDOW];
            // One neighbour is a long chain of dependent operations. Short loops let several overlap.
            for slot in 0..WINDOW {
                for row in 0..3 {
                    let other = NeighbourLanes::unpack(simd, &candidates[slot][row], longest_m);
                    others[slot][row] = RelativeLanes::new(&me, other);
                    slots[slot].add_flocking(simd, &me, &others[slot][row]);
                }
            }
            for slot in 0..WINDOW {
                for row in 0..3 {
                    approaches[slot][row] = slots[slot].add_spacing(simd, &me, &others[slot][row]);
                }
            }
            for (other, approach) in others.as_flattened().iter().zip(approaches.as_flattened()) {
                slots[0].add_blocking(simd, &me, other, approach);
            }
            let means = NeighbourSums::total(simd, &slots);
            for (lane, out) in (0..lanes).zip(out) {
                *out = Self::in_lane(&means, lane);
            }
        }
    }

    /// With a slot in each lane, which is the fastest way for one animal.
    #[inline(always)]
    pub(crate) fn of_one<S: Simd>(simd: S, observer: &Observer, longest_m: f32) -> Self {
        let lanes = S::f32s::LEN.min(WINDOW);
        let me = ObserverLanes::load(simd, &observer.fields().map(|value| [value; MAX_LANES]));
        let mut slots = [NeighbourSums::new(simd); WINDOW];
        for first in (0..WINDOW).step_by(lanes) {
            let mut sums = NeighbourSums::new(simd);
            for window in observer.windows {
                let mut others = [Neighbour::ABSENT; MAX_LANES];
                others[..lanes].copy_from_slice(&window[first..][..lanes]);
                let other =
                    RelativeLanes::new(&me, NeighbourLanes::unpack(simd, &others, longest_m));
                sums.add_flocking(simd, &me, &other);
                let approach = sums.add_spacing(simd, &me, &other);
                sums.add_blocking(simd, &me, &other, &approach);
            }
            for lane in 0..lanes {
                slots[first + lane] = sums.splat_lane(simd, lane);
            }
        }
        Self::in_lane(&NeighbourSums::total(simd, &slots), 0)
    }

    #[inline(always)]
    fn in_lane<S: Simd>(means: &NeighbourSums<S>, lane: usize) -> Self {
        let vector = |[x, y]: &[S::f32s; 2]| Vec2::new(x[lane], y[lane]);
        Self {
            crowding: vector(&means.crowding),
            blocked: BlockedSectors(means.blocked[lane]),
            safe_speed_mps: means.safe_speed_mps[lane],
            alignment_mps: vector(&means.alignment_mps),
            cohesion_m: vector(&means.cohesion_m),
            neighbour_fear: means.neighbour_fear[lane],
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::math::{golden_sequence, unit_vector};

    fn motion(index: u32) -> Motion {
        Motion {
            position: unit_vector(index as f32) * 6.0 * golden_sequence(index),
            heading: unit_vector(2.5 * index as f32),
            speed_mps: (index % 7) as f32,
            ..Motion::default()
        }
    }

    #[test]
    fn an_animal_perceives_the_same_alone_as_in_any_lane() {
        let motions = Vec::from_iter((0..21).map(motion));
        let window = |first: u32| {
            std::array::from_fn(|slot| Neighbour::visitor(&motion(first + slot as u32), 1.0))
        };
        let windows: Vec<Window> = (0..23).map(|index| window(8 * index)).collect();
        let observers = Vec::from_iter(motions.iter().zip(windows.array_windows()).map(
            |(motion, windows)| Observer {
                motion,
                length_m: 2.4,
                windows: windows.each_ref(),
            },
        ));
        for level in [Level::new(), Level::baseline()] {
            let mut together = vec![Perception::ALONE; observers.len()];
            dispatch!(level, simd => Perception::of_each(simd, &observers, 2.4, &mut together));
            for (observer, together) in observers.iter().zip(together) {
                let alone = dispatch!(level, simd => Perception::of_one(simd, observer, 2.4));
                assert_ne!(alone.cohesion_m, Vec2::ZERO);
                assert_eq!(format!("{alone:?}"), format!("{together:?}"));
            }
        }
    }
}
