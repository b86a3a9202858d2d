//! Carries fragments from SIMD lanes to their tiles' bins.

use fearless_simd::prelude::*;
use horsepower_anim::MAX_LANES;

use crate::bins::{Fragment, TILE_SHIFTS, TileBins};

const CAPACITY: usize = 128;

/// In place of the tile of a fragment that may cross an edge.
const SEVERAL_TILES: u32 = u32::MAX;

/// One fragment in each lane.
pub(crate) struct Fragments<S: Simd> {
    /// The first and the last sample that each may cover, in the sheared plane.
    pub first: [S::i32s; 2],
    pub last: [S::i32s; 2],
    /// A lane whose mask is 0 has no fragment.
    pub masks: S::u32s,
    pub samples: S::u32s,
}

/// Each fragment's tile, place, mask and sample.
#[derive(Clone, Debug)]
pub(crate) struct FragmentQueue {
    fields: [[u32; CAPACITY + MAX_LANES]; 4],
    len: usize,
}

impl Default for FragmentQueue {
    fn default() -> Self {
        Self {
            fields: [[0; CAPACITY + MAX_LANES]; 4],
            len: 0,
        }
    }
}

impl FragmentQueue {
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, fragments: Fragments<S>, bins: &mut TileBins) {
        let Fragments { first, last, .. } = fragments;
        let (column, last_column) = (first[0] + (first[1] >> 1), last[0] + (last[1] >> 1));
        let [x_shift, y_shift] = TILE_SHIFTS.as_uvec2().to_array();
        let (left, right) = (column >> x_shift, last_column >> x_shift);
        let (top, bottom) = (first[1] >> y_shift, last[1] >> y_shift);
        let is_kept = fragments.masks.simd_ne(0)
            & (right | bottom).simd_ge(0)
            & left.simd_lt(bins.tile_counts.x)
            & top.simd_lt(bins.tile_counts.y);
        let tiles = (left.simd_eq(right) & top.simd_eq(bottom)).select(
            (top * bins.tile_counts.x + left).cast_unsigned(),
            S::u32s::splat(simd, SEVERAL_TILES),
        );
        let places = (first[1] << 16 | column & 0xffff).cast_unsigned();

        let (len, fields) = (
            self.len,
            [tiles, places, fragments.masks, fragments.samples],
        );
        for (queue, field) in self.fields.iter_mut().zip(fields) {
            field
                .compress(is_kept)
                .store_slice(&mut queue[len..len + S::u32s::LEN]);
        }
        self.len += is_kept.to_bitmask().count_ones() as usize;
        if self.len > CAPACITY {
            self.flush(bins);
        }
    }

    #[inline(never)]
    pub fn flush(&mut self, bins: &mut TileBins) {
        let [tiles, places, masks, samples] =
            self.fields.each_ref().map(|field| &field[..self.len]);
        for (((&tile, &place), &mask), &sample) in tiles.iter().zip(places).zip(masks).zip(samples)
        {
            let fragment = Fragment {
                place,
                mask,
                sample,
            };
            match tile {
                SEVERAL_TILES => bins.push_to_all(fragment),
                _ => bins.push(tile as usize, fragment),
            }
        }
        self.len = 0;
    }
}
