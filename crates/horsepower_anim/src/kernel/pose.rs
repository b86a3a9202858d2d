//! Samples two clips, blends them and walks the hierarchy, with one animal in each lane.

use fearless_simd::prelude::*;
use glam::Affine3A;

use super::isa::Lanes;
use super::lanes::{StoredTransform, Transform, Vector, groups_mut};
use super::palette::SimdPalette;
use super::skin_fixed::{MATRIX_WORDS, quantise};
use crate::rig::{Binding, Bone, Rig, Track, stride};
use crate::timeline::BlendSample;
use crate::{Lod, Scratch};

#[inline(always)]
pub(super) fn pose<'a, S: Lanes<N>, const N: usize>(
    simd: S,
    lod: &Lod,
    given: &[BlendSample],
    scratch: &'a mut Scratch,
) -> SimdPalette<'a> {
    let rig = &lod.rig;
    let mut samples = [BlendSample::default(); N];
    for (sample, given) in samples.iter_mut().zip(given) {
        *sample = *given;
    }

    let column_floats = stride(rig.columns) * N;
    let slot_floats = (rig.bones.len() + 1) * 12 * N;
    let fixed_words = rig.bindings.len() * MATRIX_WORDS * N;
    // The matrices reuse the sampled clips' memory, which is still in the first-level cache.
    let floats = scratch.floats(slot_floats + fixed_words.max(2 * column_floats));
    let (slots, shared) = floats.split_at_mut(slot_floats);
    let (first, second) = shared[..2 * column_floats].split_at_mut(column_floats);

    sample_clip(simd, rig, &samples, 0, groups_mut(first));
    sample_clip(simd, rig, &samples, 1, groups_mut(second));
    let mut blend = [0.0; N];
    for lane in 0..N {
        blend[lane] = samples[lane].blend;
    }
    let clips = Clips {
        simd,
        columns: [first.as_chunks::<N>().0, second.as_chunks().0],
        blend: S::f32s::from_slice(simd, &blend),
    };

    let slots = groups_mut::<_, N, 12>(slots);
    Transform::splat(simd, &Affine3A::IDENTITY).store(&mut slots[0]);
    for (index, bone) in rig.bones.iter().enumerate() {
        let mut local = clips.local(bone);
        if let Some(pre_transform) = &bone.pre_transform {
            local = Transform::splat(simd, pre_transform).compose(&local);
        }
        Transform::load(simd, &slots[bone.parent])
            .compose(&local)
            .store(&mut slots[index + 1]);
    }

    let fixed: &mut [u32] = bytemuck::cast_slice_mut(&mut shared[..fixed_words]);
    let steps_per_metre = lod.unpack_scale.recip();
    for (binding, fixed) in rig.bindings.iter().zip(groups_mut(fixed)) {
        let matrix = joint_matrix(simd, binding, slots);
        quantise(simd, &matrix, steps_per_metre, fixed);
    }
    SimdPalette {
        slots: slots.as_flattened_mut().as_flattened_mut(),
        fixed,
    }
}

#[inline(always)]
pub(super) fn joint_matrix<S: Lanes<N>, const N: usize>(
    simd: S,
    binding: &Binding,
    slots: &[StoredTransform<N>],
) -> Transform<S> {
    let bone = Transform::load(simd, &slots[binding.slot]);
    if !binding.is_aligned {
        return bone.compose(&Transform::splat(simd, &binding.offset));
    }
    let Vector([x, y, z]) = Vector::splat(simd, binding.offset.matrix3.diagonal().into());
    let origin = bone.transform_point(Vector::splat(simd, binding.offset.translation.into()));
    Transform([bone.0[0].mul(x), bone.0[1].mul(y), bone.0[2].mul(z), origin])
}

/// Interpolates each animal's own frames, and transposes them so that a register holds one column
/// of every animal. Whole-register loads and a transpose cost far less than gathers.
#[inline(always)]
fn sample_clip<S: Lanes<N>, const N: usize>(
    simd: S,
    rig: &Rig,
    samples: &[BlendSample; N],
    clip: usize,
    tiles: &mut [[[f32; N]; N]],
) {
    let tiles = &mut tiles[..rig.columns.div_ceil(N)];
    for (lane, sample) in samples.iter().enumerate() {
        let cursor = sample.cursors[clip];
        let fraction = S::f32s::splat(simd, cursor.fraction);
        let from = rig.frame(cursor.from).as_chunks::<N>().0;
        let to = rig.frame(cursor.to).as_chunks::<N>().0;
        for ((tile, from), to) in tiles.iter_mut().zip(from).zip(to) {
            let (from, to) = (
                S::f32s::from_slice(simd, from),
                S::f32s::from_slice(simd, to),
            );
            (to - from)
                .mul_add(fraction, from)
                .store_slice(&mut tile[lane]);
        }
    }
    for tile in tiles {
        transpose(simd, tile);
    }
}

#[inline(always)]
fn transpose<S: Lanes<N>, const N: usize>(simd: S, tile: &mut [[f32; N]; N]) {
    let mut rows = [S::f32s::splat(simd, 0.0); N];
    for row in 0..N {
        rows[row] = S::f32s::from_slice(simd, &tile[row]);
    }
    // AVX2 interleaves whole registers slowly, so its 4x4 blocks are transposed where they are.
    if N == 8 {
        return transpose_by_blocks(simd, rows, tile);
    }
    for _ in 0..N.ilog2() {
        let before = rows;
        for row in 0..N / 2 {
            (rows[2 * row], rows[2 * row + 1]) = before[row].interleave(before[row + N / 2]);
        }
    }
    for row in 0..N {
        rows[row].store_slice(&mut tile[row]);
    }
}

#[inline(always)]
fn transpose_by_blocks<S: Lanes<N>, const N: usize>(
    simd: S,
    rows: [S::f32s; N],
    tile: &mut [[f32; N]; N],
) {
    for (group, &[a, b, c, d]) in rows.as_chunks().0.iter().enumerate() {
        let (ac_low, ac_high) = (simd.zip_low_in_blocks(a, c), simd.zip_high_in_blocks(a, c));
        let (bd_low, bd_high) = (simd.zip_low_in_blocks(b, d), simd.zip_high_in_blocks(b, d));
        let columns = [
            simd.zip_low_in_blocks(ac_low, bd_low),
            simd.zip_high_in_blocks(ac_low, bd_low),
            simd.zip_low_in_blocks(ac_high, bd_high),
            simd.zip_high_in_blocks(ac_high, bd_high),
        ];
        for (column, blocks) in columns.iter().enumerate() {
            for (block, values) in blocks.as_slice().chunks_exact(4).enumerate() {
                tile[4 * block + column][4 * group..][..4].copy_from_slice(values);
            }
        }
    }
}

/// Both clips of every animal, sampled.
struct Clips<'a, S: Simd, const N: usize> {
    simd: S,
    columns: [&'a [[f32; N]]; 2],
    blend: S::f32s,
}

impl<S: Simd, const N: usize> Clips<'_, S, N> {
    #[inline(always)]
    fn local(&self, bone: &Bone) -> Transform<S> {
        let mut axes = axes_of::<S>(self.simd, self.rotation(bone.rotation));
        if let Some(scale) = bone.scale {
            let Vector([x, y, z]) = self.vector(scale);
            axes = [axes[0].mul(x), axes[1].mul(y), axes[2].mul(z)];
        }
        Transform([axes[0], axes[1], axes[2], self.vector(bone.translation)])
    }

    #[inline(always)]
    fn vector(&self, track: Track) -> Vector<S> {
        match track {
            Track::Fixed(value) => Vector::splat(self.simd, value.truncate().into()),
            Track::Column(column) => {
                let first = Vector::load(self.simd, &self.columns[0][column..column + 3]);
                let second = Vector::load(self.simd, &self.columns[1][column..column + 3]);
                second.sub(first).mul_add(self.blend, first)
            }
        }
    }

    /// A quaternion of any length.
    #[inline(always)]
    fn rotation(&self, track: Track) -> [S::f32s; 4] {
        let simd = self.simd;
        let mut blended = [self.blend; 4];
        match track {
            Track::Fixed(value) => {
                for part in 0..4 {
                    blended[part] = S::f32s::splat(simd, value[part]);
                }
            }
            Track::Column(column) => {
                let (first, second) = (self.quaternion(0, column), self.quaternion(1, column));
                // Both are a little short from interpolation. Only the ratio of their lengths
                // affects the blend, and (1 + x²) / 2 is x to within 1e-5 this close to 1, so each
                // is weighted by the other's length without a square root.
                let first_weight = (-self.blend + 1.0) * (dot::<S>(second, second) + 1.0);
                let second_weight = self.blend * (dot::<S>(first, first) + 1.0);
                let second_weight = second_weight.copysign(dot::<S>(first, second));
                for part in 0..4 {
                    blended[part] = second[part].mul_add(second_weight, first[part] * first_weight);
                }
            }
        }
        blended
    }

    #[inline(always)]
    fn quaternion(&self, clip: usize, column: usize) -> [S::f32s; 4] {
        let parts = &self.columns[clip][column..column + 4];
        let Vector([x, y, z]) = Vector::load(self.simd, parts);
        [x, y, z, S::f32s::from_slice(self.simd, &parts[3])]
    }
}

#[inline(always)]
fn dot<S: Simd>(a: [S::f32s; 4], b: [S::f32s; 4]) -> S::f32s {
    a[3].mul_add(b[3], a[2].mul_add(b[2], a[1].mul_add(b[1], a[0] * b[0])))
}

/// The columns of a quaternion's rotation matrix. Dividing by its squared length normalises it.
#[inline(always)]
pub(super) fn axes_of<S: Simd>(simd: S, quaternion: [S::f32s; 4]) -> [Vector<S>; 3] {
    let [x, y, z, w] = quaternion;
    let one = S::f32s::splat(simd, 1.0);
    let two = S::f32s::splat(simd, 2.0) / dot::<S>(quaternion, quaternion);
    let (x2, y2, z2) = (x * two, y * two, z * two);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    let (less_xx, less_yy) = ((-x).mul_add(x2, one), (-y).mul_add(y2, one));
    [
        Vector([
            (-z).mul_add(z2, less_yy),
            x.mul_add(y2, wz),
            x.mul_sub(z2, wy),
        ]),
        Vector([
            x.mul_sub(y2, wz),
            (-z).mul_add(z2, less_xx),
            y.mul_add(z2, wx),
        ]),
        Vector([
            x.mul_add(z2, wy),
            y.mul_sub(z2, wx),
            (-y).mul_add(y2, less_xx),
        ]),
    ]
}
