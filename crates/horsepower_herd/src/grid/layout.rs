//! How the plane is divided into cells, and how the sort is divided into jobs.

use std::ops::Range;

use glam::Vec2;

use crate::math::nearest_bits;

/// A cell is half as wide as its row is high, so that a window is well centred.
const COLUMNS_PER_ROW_HEIGHT: f32 = 2.0;
/// With at least this many cells per animal, few distant animals share a window.
const CELLS_PER_ANIMAL: usize = 2;
/// Blocks and buckets are large enough to be worth a job, and few enough that each block can count
/// every bucket.
const MIN_BLOCK_LEN: usize = 1024;
/// There are at most this many blocks or, if that is more, this many for each thread.
const MAX_BLOCKS: usize = 256;
const BLOCKS_PER_THREAD: usize = 8;
const MIN_BUCKET_CELLS: usize = 1024;
pub(super) const MAX_BUCKETS: usize = 1024;

/// The grid's dimensions for one count of animals.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) count: usize,
    pub(super) cells: usize,
    pub(super) bucket_shift: u32,
    pub(super) cells_per_row: u32,
    pub(super) rows_per_m: f32,
}

impl Layout {
    pub(super) fn new(count: usize, rows_per_m: f32) -> Self {
        let cells = (count * CELLS_PER_ANIMAL)
            .max(4 * MIN_BUCKET_CELLS)
            .next_power_of_two();
        Self {
            count,
            cells,
            bucket_shift: (cells / MAX_BUCKETS).max(MIN_BUCKET_CELLS).ilog2(),
            cells_per_row: (cells * COLUMNS_PER_ROW_HEIGHT as usize).isqrt() as u32 | 1,
            rows_per_m,
        }
    }

    pub(super) fn blocks(&self, threads: usize) -> Blocks {
        let most = (BLOCKS_PER_THREAD * threads).max(MAX_BLOCKS);
        Blocks {
            ids: self.count,
            len: self.count.div_ceil(most).max(MIN_BLOCK_LEN),
            max_count: self.count.div_ceil(MIN_BLOCK_LEN).min(most),
        }
    }

    pub(super) fn buckets(&self) -> usize {
        self.cells >> self.bucket_shift
    }

    /// The cell at a point, after moving it `nudge` cells along its row. Not yet wrapped.
    pub(super) fn cell(&self, at: Vec2, nudge: f32) -> u32 {
        let row = nearest_bits(at.y * self.rows_per_m);
        let column = nearest_bits(at.x * self.rows_per_m * COLUMNS_PER_ROW_HEIGHT + nudge);
        row.wrapping_mul(self.cells_per_row).wrapping_add(column)
    }

    /// At least the cells from one corner of a rectangle of this size to the other.
    pub(super) fn cells_spanned(&self, size_m: Vec2) -> usize {
        let size = size_m * self.rows_per_m;
        ((size.y + 1.0) * self.cells_per_row as f32 + size.x * COLUMNS_PER_ROW_HEIGHT + 2.0)
            as usize
    }

    pub(super) fn wrap(&self, cell: u32) -> usize {
        cell as usize & (self.cells - 1)
    }
}

/// The ranges of ids that are the items of a batch.
#[derive(Clone, Copy)]
pub(super) struct Blocks {
    ids: usize,
    len: usize,
    /// An upper bound on `count`, for this many ids and for fewer.
    pub(super) max_count: usize,
}

impl Blocks {
    pub(super) fn count(self) -> usize {
        self.ids.div_ceil(self.len)
    }

    pub(super) fn get(self, index: usize) -> Range<usize> {
        index * self.len..self.ids.min((index + 1) * self.len)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_herd_has_several_blocks_for_each_thread() {
        let blocks = |ids, threads| Layout::new(ids, 1.0).blocks(threads).count();
        assert_eq!(
            [2, 32, 64, 192].map(|threads| blocks(3_072_000, threads)),
            [256, 256, 512, 1536]
        );
        assert_eq!(blocks(2048, 192), 2);
    }
}
