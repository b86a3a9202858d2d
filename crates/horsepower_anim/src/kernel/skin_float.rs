//! Skins in `f32`, with one animal in each lane.

use fearless_simd::prelude::*;

use super::isa::Lanes;
use super::lanes::{Stored, Transform, Vector, groups, groups_mut};
use crate::Level;
use crate::level::{BoundVertex, Run};

#[inline(always)]
pub(super) fn skin<S: Lanes<N>, const N: usize>(
    simd: S,
    level: &Level,
    palette: &[f32],
    out: &mut [f32],
) {
    let (palette, out) = (groups(palette), groups_mut(out));
    let [ones, twos, threes, fours] = &level.runs;
    skin_runs::<S, N, 0>(simd, ones, &level.bound, palette, out);
    skin_runs::<S, N, 1>(simd, twos, &level.bound, palette, out);
    skin_runs::<S, N, 2>(simd, threes, &level.bound, palette, out);
    skin_runs::<S, N, 3>(simd, fours, &level.bound, palette, out);
}

/// Skins vertices that have one joint and `MORE` others.
#[inline(always)]
fn skin_runs<S: Lanes<N>, const N: usize, const MORE: usize>(
    simd: S,
    runs: &[Run],
    vertices: &[BoundVertex],
    palette: &[Stored<N>],
    out: &mut [[[f32; N]; 6]],
) {
    for run in runs {
        // Weights sum to 1, so a blend is the first matrix plus weighted differences from it.
        let first = Transform::load(simd, &palette[usize::from(run.joints[0])]);
        let mut differences = [first; MORE];
        for (difference, &joint) in differences.iter_mut().zip(&run.joints[1..]) {
            let other = Transform::load(simd, &palette[usize::from(joint)]);
            for column in 0..4 {
                difference.0[column] = other.0[column].minus(first.0[column]);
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
                    matrix.0[column] = difference.0[column].times_plus(weight, matrix.0[column]);
                }
            }
            matrix
                .point(Vector::splat(simd, vertex.position))
                .store(&mut out[..3]);
            matrix
                .vector(Vector::splat(simd, vertex.normal))
                .store(&mut out[3..]);
        }
    }
}
