//! Finds the samples that queued triangles cover, with one triangle in each lane.

use fearless_simd::prelude::*;

use crate::bins::{FRAGMENT_COLUMNS, FRAGMENT_ROWS, TileBins};
use crate::fragment_queue::{FragmentQueue, Fragments};
use crate::setup::TriangleQueue;
use crate::shade::shade;
use crate::{Light, Mesh};

/// Each lane's function that is positive on the inner side of an edge.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    /// At the top left sample of the triangle's bounds.
    value: S::f32s,
    per_column: S::f32s,
    per_row: S::f32s,
}

impl<S: Simd> Edge<S> {
    #[inline(always)]
    fn between([from_x, from_y]: [S::f32s; 2], [to_x, to_y]: [S::f32s; 2]) -> Self {
        Self {
            value: to_x * from_y - from_x * to_y,
            per_column: to_y - from_y,
            per_row: from_x - to_x,
        }
    }

    #[inline(always)]
    fn at(&self, column: i32, row: i32) -> S::f32s {
        let value = self.per_row.mul_add(row as f32, self.value);
        self.per_column.mul_add(column as f32, value)
    }
}

/// Turns every queued triangle into fragments.
#[inline(always)]
pub(crate) fn rasterise<S: Simd>(
    simd: S,
    light: &Light,
    mesh: &Mesh,
    triangles: &TriangleQueue,
    fragments: &mut FragmentQueue,
    bins: &mut TileBins,
) {
    let lane_numbers = S::u32s::from_fn(simd, |lane| lane as u32);
    for first in (0..triangles.len).step_by(S::u32s::LEN) {
        let is_queued = lane_numbers.simd_lt((triangles.len - first) as u32);
        let mut corners = [[S::f32s::splat(simd, 0.0); 2]; 3];
        let mut top_left = [S::i32s::splat(simd, 0); 2];
        let mut spans = top_left;
        for axis in 0..2 {
            let a = S::f32s::from_bits(triangles.load(simd, axis, first));
            let b = S::f32s::from_bits(triangles.load(simd, 2 + axis, first));
            let c = S::f32s::from_bits(triangles.load(simd, 4 + axis, first));
            let low = a.min(b).min(c).ceil();
            (corners[0][axis], corners[1][axis], corners[2][axis]) = (a - low, b - low, c - low);
            top_left[axis] = low.to_int();
            let span = (a.max(b).max(c) - low).to_int::<S::i32s>() + 1;
            spans[axis] = is_queued.select(span, S::i32s::splat(simd, 0));
        }
        let [a, b, c] = corners;
        let edges = [
            Edge::between(a, b),
            Edge::between(b, c),
            Edge::between(c, a),
        ];
        let samples = shade(simd, light, mesh, triangles, first);

        let (columns, rows) = (spans[0].reduce_max(), spans[1].reduce_max());
        let mut top = 0;
        while top < rows {
            let mut left = 0;
            while left < columns {
                let size = [
                    (columns - left).min(FRAGMENT_COLUMNS),
                    (rows - top).min(FRAGMENT_ROWS),
                ];
                let masks = cover(simd, &edges, [left, top], size);
                let ends = [spans[0].min(left + size[0]), spans[1].min(top + size[1])];
                let is_in_bounds = ends[0].simd_gt(left) & ends[1].simd_gt(top);
                let window = Fragments::<S> {
                    first: [top_left[0] + left, top_left[1] + top],
                    last: [top_left[0] + ends[0] - 1, top_left[1] + ends[1] - 1],
                    masks: is_in_bounds.select(masks, S::u32s::splat(simd, 0)),
                    samples,
                };
                fragments.push(simd, window, bins);
                left += FRAGMENT_COLUMNS;
            }
            top += FRAGMENT_ROWS;
        }
    }
}

/// A bit for each covered sample of a window.
#[inline(always)]
fn cover<S: Simd>(
    simd: S,
    edges: &[Edge<S>; 3],
    [left, top]: [i32; 2],
    [columns, rows]: [i32; 2],
) -> S::u32s {
    let mut masks = S::u32s::splat(simd, 0);
    let mut starts = [
        edges[0].at(left, top),
        edges[1].at(left, top),
        edges[2].at(left, top),
    ];
    let mut first_bit = S::u32s::splat(simd, 1);
    for _ in 0..rows {
        let (mut values, mut bit) = (starts, first_bit);
        for _ in 0..columns {
            let signs = values[0].to_bits() | values[1].to_bits() | values[2].to_bits();
            masks |= !(signs.cast_signed() >> 31).cast_unsigned() & bit;
            bit += bit;
            for (value, edge) in values.iter_mut().zip(edges) {
                *value += edge.per_column;
            }
        }
        first_bit <<= FRAGMENT_COLUMNS as u32;
        for (start, edge) in starts.iter_mut().zip(edges) {
            *start += edge.per_row;
        }
    }
    masks
}
