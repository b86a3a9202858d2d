//! Skins in `f32`, with one animal in each lane.

use fearless_simd::prelude::*;

use super::isa::Lanes;
use super::lanes::{StoredTransform, Vector, groups, groups_mut};
use super::pose::joint_matrix;
use crate::Lod;
use crate::lod::VertexRun;
use crate::rig::Binding;

#[inline(always)]
pub(super) fn skin<S: Lanes<N>, const N: usize>(
    simd: S,
    lod: &Lod,
    bindings: &[Binding],
    slots: &[f32],
    out: &mut [f32],
) {
    let (slots, out) = (groups(slots), groups_mut(out));
    let [ones, twos, threes, fours] = &lod.runs;
    skin_runs::<S, N, 0>(simd, ones, lod, bindings, slots, out);
    skin_runs::<S, N, 1>(simd, twos, lod, bindings, slots, out);
    skin_runs::<S, N, 2>(simd, threes, lod, bindings, slots, out);
    skin_runs::<S, N, 3>(simd, fours, lod, bindings, slots, out);
}

/// Skins vertices that have one joint and `EXTRA` others.
#[inline(always)]
fn skin_runs<S: Lanes<N>, const N: usize, const EXTRA: usize>(
    simd: S,
    runs: &[VertexRun],
    lod: &Lod,
    bindings: &[Binding],
    slots: &[StoredTransform<N>],
    out: &mut [[[f32; N]; 6]],
) {
    let vertices = &lod.skin_vertices;
    for run in runs {
        // Weights sum to 1, so a blend is the first matrix plus weighted differences from it.
        let first = joint_matrix(simd, &bindings[usize::from(run.joints[0])], slots);
        let mut differences = [first; EXTRA];
        for (difference, &joint) in differences.iter_mut().zip(&run.joints[1..]) {
            let other = joint_matrix(simd, &bindings[usize::from(joint)], slots);
            for column in 0..4 {
                difference.0[column] = other.0[column].sub(first.0[column]);
            }
        }
        for (vertex, out) in vertices[run.vertices()]
            .iter()
            .zip(&mut out[run.vertices()])
        {
            let mut matrix = first;
            for (difference, &weight) in differences.iter().zip(&vertex.weights[1..]) {
                let weight = S::f32s::splat(simd, weight);
                for column in 0..4 {
                    matrix.0[column] = difference.0[column].mul_add(weight, matrix.0[column]);
                }
            }
            matrix
                .transform_point(Vector::splat(simd, vertex.position))
                .store(&mut out[..3]);
            matrix
                .transform_vector(Vector::splat(simd, vertex.normal))
                .store(&mut out[3..]);
        }
    }
}
