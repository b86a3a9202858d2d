//! A grid entry: what others can see of an animal, packed into 16 bytes so that a neighbour search
//! reads few cache lines.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec2;

use crate::{
    Agent, Motion,
    math::{nearest_bits, within},
};

/// How many steps of each packed field make one unit.
const STEPS_PER_AXIS: f32 = 127.0;
const STEPS_PER_MPS: f32 = 512.0;
const STEPS_PER_FEAR: f32 = 255.0;
/// Steps in the longest breed's length. It is under 255 to allow for larger than average animals.
const STEPS_PER_LENGTH: f32 = 200.0;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Neighbour {
    pub(crate) position: Vec2,
    /// Four signed bytes, lowest first: the heading's x and y, then those of a leader's band axis.
    axes: u32,
    /// Bit fields, lowest first: whether it is travelling (1), speed (15), fear (8) and length (8).
    packed: u32,
}

impl Neighbour {
    /// Fills empty entries. It is out of every range, but its squared distance is still finite.
    pub(crate) const ABSENT: Self = Self {
        position: Vec2::splat(1e12),
        axes: 0,
        packed: 0,
    };

    /// `length` is a share of the longest breed's.
    #[inline]
    pub(crate) fn pack(agent: &Agent, motion: &Motion, length: f32) -> Self {
        let is_travelling = agent.activity.is_travelling();
        Self::new(motion, length, agent.place, is_travelling, agent.fear)
    }

    /// An animal that is in the way, and no more.
    pub(crate) fn visitor(motion: &Motion, length: f32) -> Self {
        Self::new(motion, length, Vec2::ZERO, false, 0.0)
    }

    #[inline]
    pub(crate) fn is_present(&self) -> bool {
        self.position.x != Self::ABSENT.position.x
    }

    #[inline(always)]
    fn new(motion: &Motion, length: f32, place: Vec2, is_travelling: bool, fear: f32) -> Self {
        // Its neighbours and followers would catch a NaN.
        if !motion.position.element_sum().is_finite() {
            return Self::ABSENT;
        }
        let axis = |part: f32| nearest_bits(part * STEPS_PER_AXIS) & 0xff;
        let field =
            |steps: f32, most: u16| nearest_bits(within(steps, 0.0, most.into())) & u32::from(most);
        Self {
            position: motion.position,
            axes: axis(motion.heading.x)
                | axis(motion.heading.y) << 8
                | axis(place.x) << 16
                | axis(place.y) << 24,
            packed: u32::from(is_travelling)
                | field(motion.speed_mps * STEPS_PER_MPS, 0x7fff) << 1
                | field(fear * STEPS_PER_FEAR, 0xff) << 16
                | field(length * STEPS_PER_LENGTH, 0xff) << 24,
        }
    }

    #[inline]
    pub(crate) fn heading(&self) -> Vec2 {
        unpack_axis(self.axes)
    }

    /// For a leader, the direction that its band faces.
    #[inline]
    pub(crate) fn band_axis(&self) -> Vec2 {
        unpack_axis(self.axes >> 16)
    }

    /// For a leader, whether its band should follow.
    #[inline]
    pub(crate) fn is_travelling(&self) -> bool {
        self.packed & 1 != 0
    }

    #[inline]
    pub(crate) fn speed_mps(&self) -> f32 {
        f32::from(self.packed as u16 >> 1) * (1.0 / STEPS_PER_MPS)
    }

    #[inline]
    pub(crate) fn fear(&self) -> f32 {
        f32::from((self.packed >> 16) as u8) * (1.0 / STEPS_PER_FEAR)
    }
}

#[inline]
fn unpack_axis(bits: u32) -> Vec2 {
    Vec2::new((bits as i8).into(), ((bits >> 8) as i8).into()) * (1.0 / STEPS_PER_AXIS)
}

/// Unpacked neighbours, one in each SIMD lane.
pub(crate) struct NeighbourLanes<S: Simd> {
    pub(crate) position: [S::f32s; 2],
    pub(crate) heading: [S::f32s; 2],
    pub(crate) speed_mps: S::f32s,
    pub(crate) fear: S::f32s,
    pub(crate) length_m: S::f32s,
}

impl<S: Simd> NeighbourLanes<S> {
    /// Takes as many of `entries` as there are lanes.
    #[inline(always)]
    pub(crate) fn unpack(simd: S, entries: &[Neighbour], longest_m: f32) -> Self {
        let mut registers = [S::i32s::splat(simd, 0); 4];
        let words = bytemuck::cast_slice(entries).chunks_exact(S::i32s::LEN);
        for (register, words) in registers.iter_mut().zip(words) {
            *register = S::i32s::from_slice(simd, words);
        }
        let [a, b, c, d] = registers;
        let ((even_ab, odd_ab), (even_cd, odd_cd)) = (a.deinterleave(b), c.deinterleave(d));
        let ((x, axes), (y, packed)) = (even_ab.deinterleave(even_cd), odd_ab.deinterleave(odd_cd));
        let length: S::u32s = packed.cast_unsigned() >> 24;
        Self {
            position: [x.bitcast(), y.bitcast()],
            heading: [
                scale::<S>(axes << 24 >> 24, 1.0 / STEPS_PER_AXIS),
                scale::<S>(axes << 16 >> 24, 1.0 / STEPS_PER_AXIS),
            ],
            speed_mps: scale::<S>(packed & 0xfffe, 0.5 / STEPS_PER_MPS),
            fear: scale::<S>((packed >> 16) & 0xff, 1.0 / STEPS_PER_FEAR),
            length_m: scale::<S>(length.cast_signed(), longest_m * (1.0 / STEPS_PER_LENGTH)),
        }
    }
}

#[inline(always)]
fn scale<S: Simd>(steps: S::i32s, step: f32) -> S::f32s {
    steps.to_float::<S::f32s>() * step
}

/// The animals that a follower tracks.
#[derive(Clone, Copy)]
pub(crate) struct FollowTargets<'a> {
    pub(crate) leader: &'a Neighbour,
    /// The animal that its place is measured from: a foal's mother, or else the leader.
    pub(crate) guide: &'a Neighbour,
}
