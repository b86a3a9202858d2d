//! Gives queued triangles their depth and colour, with one triangle in each lane.

use fearless_simd::prelude::*;

use crate::encoding::{BODY, CHANNELS, FARTHEST_M, MAX_COLOR, NEARNESS};
use crate::mesh::{ALBEDO_MAX, SHADOW};
use crate::project::LIGHT_STEPS;
use crate::setup::{ALBEDO_INDEX, DEPTH_SUM, LIGHT_SUM, TriangleQueue};
use crate::{Light, Mesh};

/// The sample that each of the triangles from `first` writes. It is the same all over a triangle.
#[inline(always)]
pub(crate) fn shade<S: Simd>(
    simd: S,
    light: &Light,
    mesh: &Mesh,
    queue: &TriangleQueue,
    first: usize,
) -> S::u32s {
    let mut albedo = queue.load(simd, ALBEDO_INDEX, first);
    for lane in albedo.as_mut_slice() {
        *lane = mesh.albedos[(*lane as usize).min(mesh.albedos.len() - 1)];
    }
    let both = queue.load(simd, LIGHT_SUM, first).cast_signed();
    let (sun, ambient): (S::f32s, S::f32s) = ((both >> 16).to_float(), (both & 0xffff).to_float());

    let mut body = S::u32s::splat(simd, BODY);
    let share_per_step = 1.0 / (3.0 * LIGHT_STEPS * ALBEDO_MAX as f32 * MAX_COLOR);
    for (channel, (max, shift)) in CHANNELS.into_iter().enumerate() {
        let steps = (albedo >> (20 - 10 * channel as u32)) & ALBEDO_MAX;
        let irradiance = sun.mul_add(
            light.sun[channel] * share_per_step,
            ambient * (light.ambient[channel] * share_per_step),
        );
        let share = (irradiance * steps.cast_signed().to_float::<S::f32s>()).min(1.0);
        let encoded: S::i32s = share.sqrt().mul_add(max as f32, 0.5).to_int();
        body |= (encoded.cast_unsigned() & max) << shift;
    }

    let depth_m = S::f32s::from_bits(queue.load(simd, DEPTH_SUM, first)) * (1.0 / 3.0);
    let nearness =
        ((S::u32s::splat(simd, FARTHEST_M.to_bits()) - depth_m.to_bits()) << 4) & NEARNESS;
    albedo.simd_eq(SHADOW).select(nearness, nearness | body)
}
