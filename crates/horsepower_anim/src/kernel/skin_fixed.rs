//! Skins in 16-bit fixed point, straight into the packed output, with one animal in each lane.
//!
//! A lane holds two numbers, so each instruction does twice the work of an `f32` one, and the
//! results need no conversion. With `m` a matrix by row and column, `t` its translation, `p` the
//! position and `n` the normal, the three output words are:
//!
//! ```text
//! (x, y)   = (m00, m10)(px, px) + (m01, m11)(py, py) + (m02, m12)(pz, pz) + (tx, ty)
//! (nx, ny) = (m00, m10)(nx, nx) + (m01, m11)(ny, ny) + (m02, m12)(nz, nz)
//! (z, nz)  = (m20, m20)(px, nx) + (m21, m21)(py, ny) + (m22, m22)(pz, nz) + (tz, 0)
//! ```
//!
//! Matrices count steps of the model's `unpack_scale`. Positions, normals and weights are
//! fractions of 32768. Sums may wrap on the way, since only the total has to fit.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::isa::{Lanes, splat, splat_three};
use super::lanes::{Transform, groups};
use crate::lod::{GEOMETRY_WORDS, VertexRun};
use crate::packed::{JOINT_WORDS, VERTEX_WORDS};
use crate::write_only::Items;
use crate::{Lod, WriteOnlyWords};

/// The four pairs of the first line above, then the four of the last.
pub(super) const MATRIX_WORDS: usize = 8;
/// Adding this leaves a float's nearest integer in its low bits.
const ROUNDING_BIAS: f32 = 1.5 * (1 << 23) as f32;

type Matrix<S> = [<S as Simd>::i16s; MATRIX_WORDS];
type StoredMatrix<const N: usize> = [[u32; N]; MATRIX_WORDS];

#[inline(always)]
pub(super) fn quantise<S: Lanes<N>, const N: usize>(
    simd: S,
    matrix: &Transform<S>,
    steps_per_metre: f32,
    out: &mut StoredMatrix<N>,
) {
    let steps = S::f32s::splat(simd, steps_per_metre);
    for column in 0..4 {
        let [x, y, z] = matrix.0[column].0;
        let x = x.mul_add(steps, ROUNDING_BIAS).to_bits() & 0xffff;
        let y = y.mul_add(steps, ROUNDING_BIAS).to_bits() << 16;
        let z = z.mul_add(steps, ROUNDING_BIAS).to_bits() & 0xffff;
        (x | y).store_slice(&mut out[column]);
        (if column < 3 { z | (z << 16) } else { z }).store_slice(&mut out[4 + column]);
    }
}

#[inline(always)]
pub(super) fn matrices<S: Lanes<N>, const N: usize>(simd: S, palette: &[u32], out: WriteOnlyWords) {
    let joints = groups::<_, N, MATRIX_WORDS>(palette);
    let mut out = out.items::<N, JOINT_WORDS>(joints.len());
    for (matrix, mut out) in joints.iter().zip(out.all()) {
        for (word, lanes) in matrix[..4].iter().enumerate() {
            out.write(word, to_array::<S, N>(S::u32s::from_slice(simd, lanes)));
        }
        for word in 0..2 {
            let low = S::u32s::from_slice(simd, &matrix[4 + 2 * word]) & 0xffff;
            let high = S::u32s::from_slice(simd, &matrix[5 + 2 * word]) << 16;
            out.write(4 + word, to_array::<S, N>(low | high));
        }
    }
}

#[inline(always)]
pub(super) fn skin<S: Lanes<N>, const N: usize>(
    simd: S,
    lod: &Lod,
    palette: &[u32],
    out: WriteOnlyWords,
) {
    let (palette, out) = (groups(palette), &mut out.items(lod.skin_vertices.len()));
    let [ones, twos, threes, fours] = &lod.runs;
    let operands = &mut lod.fixed_operands.as_slice();
    skin_runs::<S, N, 0>(simd, ones, operands, palette, out);
    skin_runs::<S, N, 1>(simd, twos, operands, palette, out);
    skin_runs::<S, N, 2>(simd, threes, operands, palette, out);
    skin_runs::<S, N, 3>(simd, fours, operands, palette, out);
}

/// Skins vertices that have one joint and `EXTRA` others, and advances `operands` past them.
#[inline(always)]
fn skin_runs<S: Lanes<N>, const N: usize, const EXTRA: usize>(
    simd: S,
    runs: &[VertexRun],
    operands: &mut &[u32],
    palette: &[StoredMatrix<N>],
    out: &mut Items<N, VERTEX_WORDS>,
) {
    for run in runs {
        // Weights sum to 1, so a blend is the first matrix plus weighted differences from it.
        let first = load(simd, &palette[usize::from(run.joints[0])]);
        let mut differences = [first; EXTRA];
        for (difference, &joint) in differences.iter_mut().zip(&run.joints[1..]) {
            let other = load(simd, &palette[usize::from(joint)]);
            for word in 0..MATRIX_WORDS {
                difference[word] = other[word] - first[word];
            }
        }
        let (shared, unshared) = run.split_shared();
        if EXTRA > 0 {
            skin_groups::<S, N, EXTRA, 2>(simd, &first, &differences, operands, out, shared);
        }
        skin_groups::<S, N, EXTRA, 1>(simd, &first, &differences, operands, out, unshared);
    }
}

/// Blends a matrix for each `GROUP` vertices, which have the same weights.
#[inline(always)]
fn skin_groups<S: Lanes<N>, const N: usize, const EXTRA: usize, const GROUP: usize>(
    simd: S,
    first: &Matrix<S>,
    differences: &[Matrix<S>; EXTRA],
    operands: &mut &[u32],
    out: &mut Items<N, VERTEX_WORDS>,
    vertices: Range<usize>,
) {
    let (out, words) = (
        out.groups::<GROUP>(vertices),
        EXTRA + GROUP * GEOMETRY_WORDS,
    );
    let groups;
    (groups, *operands) = operands.split_at(out.len() * words);
    for (group, out) in groups.chunks_exact(words).zip(out) {
        let (weights, geometry) = group.split_at(EXTRA);
        let mut matrix = *first;
        for (difference, &weight) in differences.iter().zip(weights) {
            let weight = splat(simd, weight);
            for word in 0..MATRIX_WORDS {
                matrix[word] += simd.mul_q15(difference[word], weight);
            }
        }
        for (vertex, mut out) in geometry.chunks_exact(GEOMETRY_WORDS).zip(out) {
            let xy = dot(simd, &matrix[..3], simd.splat_doubled(&vertex[..4])) + matrix[3];
            out.write(0, to_array::<S, N>(xy.bitcast()));
            let normal_xy = dot(simd, &matrix[..3], simd.splat_doubled(&vertex[3..7]));
            out.write(1, to_array::<S, N>(normal_xy.bitcast()));
            let both_z = dot(simd, &matrix[4..7], splat_three(simd, &vertex[6..9])) + matrix[7];
            out.write(2, to_array::<S, N>(both_z.bitcast()));
        }
    }
}

#[inline(always)]
fn dot<S: Lanes<N>, const N: usize>(simd: S, matrix: &[S::i16s], vertex: [S::i16s; 3]) -> S::i16s {
    simd.mul_q15(matrix[0], vertex[0])
        + simd.mul_q15(matrix[1], vertex[1])
        + simd.mul_q15(matrix[2], vertex[2])
}

#[inline(always)]
fn load<S: Lanes<N>, const N: usize>(simd: S, from: &StoredMatrix<N>) -> Matrix<S> {
    let mut matrix = [splat(simd, 0); MATRIX_WORDS];
    for word in 0..MATRIX_WORDS {
        matrix[word] = S::u32s::from_slice(simd, &from[word]).bitcast();
    }
    matrix
}

#[inline(always)]
fn to_array<S: Lanes<N>, const N: usize>(register: S::u32s) -> [u32; N] {
    let mut lanes = [0; N];
    register.store_slice(&mut lanes);
    lanes
}
