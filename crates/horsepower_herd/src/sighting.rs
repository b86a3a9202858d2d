//! What others can tell about an animal, in 16 bytes, so that a neighbourhood is a few cache lines.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use glam::Vec2;

use crate::{
    Agent, Motion,
    math::{nearest_bits, within},
};

/// How many steps of each packed field make one unit.
const STEPS_PER_AXIS: f32 = 127.0;
const STEPS_PER_MPS: f32 = 512.0;
const STEPS_PER_FEAR: f32 = 255.0;
/// Of the longest breed's length, which leaves room for an animal that is larger than average.
const STEPS_PER_LENGTH: f32 = 200.0;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sighting {
    pub(crate) position: Vec2,
    /// A signed byte each, lowest first: its heading, and the way that a leader's band faces.
    axes: u32,
    /// From the lowest bit: whether a leader is under way (1), speed (15), fear (8) and length (8).
    traits: u32,
}

impl Sighting {
    /// Further away than anything is noticed, and small enough to square.
    pub(crate) const NOBODY: Self = Self {
        position: Vec2::splat(1e12),
        axes: 0,
        traits: 0,
    };

    /// `length` is a share of the longest breed's.
    #[inline]
    pub(crate) fn of(animal: &Agent, motion: &Motion, length: f32) -> Self {
        let axis = |part: f32| nearest_bits(part * STEPS_PER_AXIS) & 0xff;
        let field =
            |steps: f32, most: u16| nearest_bits(within(steps, 0.0, most.into())) & u32::from(most);
        Self {
            position: motion.position,
            axes: axis(motion.heading.x)
                | axis(motion.heading.y) << 8
                | axis(animal.place.x) << 16
                | axis(animal.place.y) << 24,
            traits: u32::from(animal.activity.is_under_way())
                | field(motion.speed_mps * STEPS_PER_MPS, 0x7fff) << 1
                | field(animal.fear * STEPS_PER_FEAR, 0xff) << 16
                | field(length * STEPS_PER_LENGTH, 0xff) << 24,
        }
    }

    #[inline]
    pub(crate) fn heading(&self) -> Vec2 {
        unpack_axis(self.axes)
    }

    /// The way that a leader's band faces.
    #[inline]
    pub(crate) fn band_axis(&self) -> Vec2 {
        unpack_axis(self.axes >> 16)
    }

    /// Whether a leader's band should come along.
    #[inline]
    pub(crate) fn is_under_way(&self) -> bool {
        self.traits & 1 != 0
    }

    #[inline]
    pub(crate) fn speed_mps(&self) -> f32 {
        f32::from(self.traits as u16 >> 1) * (1.0 / STEPS_PER_MPS)
    }

    #[inline]
    pub(crate) fn fear(&self) -> f32 {
        f32::from((self.traits >> 16) as u8) * (1.0 / STEPS_PER_FEAR)
    }
}

#[inline]
fn unpack_axis(bits: u32) -> Vec2 {
    Vec2::new((bits as i8).into(), ((bits >> 8) as i8).into()) * (1.0 / STEPS_PER_AXIS)
}

/// Eight sightings, one in each lane.
pub(crate) struct Sightings<S: Simd> {
    pub(crate) position: [f32x8<S>; 2],
    pub(crate) heading: [f32x8<S>; 2],
    pub(crate) speed_mps: f32x8<S>,
    pub(crate) fear: f32x8<S>,
    pub(crate) length_m: f32x8<S>,
}

impl<S: Simd> Sightings<S> {
    #[inline(always)]
    pub(crate) fn unpack(simd: S, window: &[Sighting; 8], longest_m: f32) -> Self {
        let [a, b, c, d]: &[[i32; 8]; 4] = bytemuck::cast_ref(window);
        let (even_ab, odd_ab) = i32x8::from_slice(simd, a).deinterleave(i32x8::from_slice(simd, b));
        let (even_cd, odd_cd) = i32x8::from_slice(simd, c).deinterleave(i32x8::from_slice(simd, d));
        let ((x, axes), (y, traits)) = (even_ab.deinterleave(even_cd), odd_ab.deinterleave(odd_cd));
        let length: u32x8<S> = traits.cast_unsigned() >> 24;
        Self {
            position: [x.bitcast(), y.bitcast()],
            heading: [
                scale(axes << 24 >> 24, 1.0 / STEPS_PER_AXIS),
                scale(axes << 16 >> 24, 1.0 / STEPS_PER_AXIS),
            ],
            speed_mps: scale(traits & 0xfffe, 0.5 / STEPS_PER_MPS),
            fear: scale((traits >> 16) & 0xff, 1.0 / STEPS_PER_FEAR),
            length_m: scale(length.cast_signed(), longest_m * (1.0 / STEPS_PER_LENGTH)),
        }
    }
}

#[inline(always)]
fn scale<S: Simd>(steps: i32x8<S>, step: f32) -> f32x8<S> {
    steps.to_float::<f32x8<S>>() * step
}

/// Those that a follower keeps its eye on.
#[derive(Clone, Copy)]
pub(crate) struct Kin<'a> {
    pub(crate) leader: &'a Sighting,
    /// The one that it keeps its place by: a foal's mother, or else the leader.
    pub(crate) guide: &'a Sighting,
}
