//! Last step's positions, by id and again sorted by cell.
//!
//! Cells are laid out row after row and wrapped round one table, so the grid has no edges, its size
//! follows the count and not the area, and the animals on either side of a point in a row are
//! neighbours in memory. Distant cells that share an entry cost a little sight, never a wrong answer.
//!
//! The sort is a stable two-level counting sort of the ids, so its result cannot depend on how rows
//! were ordered or jobs were run:
//!
//! | Batch | One item | Does |
//! |---|---|---|
//! | `record` | a block of table rows | copies each animal to its id, with its cell |
//! | `count` | a block of ids | counts them by bucket, which is a range of cells |
//! | `offset` | a few buckets | turns those counts into each block's place in the bucket |
//! | `scatter` | a block of ids | moves them to their buckets |
//! | `arrange` | a bucket | sorts it by cell, and fills the columns |

use std::{
    ops::Range,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use bytemuck::Pod;
use glam::Vec2;

use crate::{Executor, sighting::Sighting};

/// The entries that an animal looks at in each of three rows.
pub(crate) const WINDOW: usize = 8;
/// The columns run on past each end with copies from the other, so that a window never wraps.
const PADDING: usize = WINDOW / 2;
/// A cell is half as wide as its row is high, so that a window is well centred.
const COLUMNS_PER_ROW_HEIGHT: f32 = 2.0;
/// With at least this many cells an animal, the table covers more ground than a calm herd.
const CELLS_PER_ANIMAL: usize = 3;
const SMALLEST_BLOCK: usize = 1024;
const MOST_BLOCKS: usize = 256;
const SMALLEST_BUCKET: usize = 1024;
const MOST_BUCKETS: usize = 1024;
/// One cache line of counts.
const BUCKETS_PER_ITEM: usize = 16;

const WORDS: usize = size_of::<Sighting>() / 4;
/// All of a sighting's words but the last, in order.
pub(crate) const COLUMNS: usize = WORDS - 1;

/// Sizes that follow from the count.
#[derive(Clone, Copy, Debug)]
struct Layout {
    count: usize,
    block_len: usize,
    cells: usize,
    bucket_shift: u32,
    cells_per_row: u32,
    rows_per_m: f32,
}

impl Layout {
    fn new(count: usize, rows_per_m: f32) -> Self {
        let cells = (count * CELLS_PER_ANIMAL)
            .max(4 * SMALLEST_BUCKET)
            .next_power_of_two();
        Self {
            count,
            block_len: count.div_ceil(MOST_BLOCKS).max(SMALLEST_BLOCK),
            cells,
            bucket_shift: (cells / MOST_BUCKETS).max(SMALLEST_BUCKET).ilog2(),
            cells_per_row: (cells * COLUMNS_PER_ROW_HEIGHT as usize).isqrt() as u32 | 1,
            rows_per_m,
        }
    }

    fn blocks(&self) -> usize {
        self.count.div_ceil(self.block_len)
    }

    fn block(&self, index: usize) -> Range<usize> {
        index * self.block_len..self.count.min((index + 1) * self.block_len)
    }

    fn buckets(&self) -> usize {
        self.cells >> self.bucket_shift
    }

    /// The cell at a point, after moving it `nudge` cells along its row. Not yet wrapped.
    fn cell(&self, at: Vec2, nudge: f32) -> u32 {
        // Adding 1.5 × 2²³ leaves the nearest integer in the low bits, with no call to `floor`.
        let round = |value: f32| (value + 12_582_912.0).to_bits();
        let row = round(at.y * self.rows_per_m);
        let column = round(at.x * self.rows_per_m * COLUMNS_PER_ROW_HEIGHT + nudge);
        row.wrapping_mul(self.cells_per_row).wrapping_add(column)
    }

    fn wrap(&self, cell: u32) -> usize {
        cell as usize & (self.cells - 1)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    layout: Layout,
    sightings: Vec<[u32; WORDS]>,
    cell_by_id: Vec<u32>,
    /// For each block, an entry for each bucket.
    block_counts: Vec<u32>,
    /// Id and cell, grouped by bucket.
    bucketed: Vec<[u32; 2]>,
    /// How many animals are in each cell and all before it.
    cell_ends: Vec<u32>,
    columns: [Vec<f32>; COLUMNS],
}

impl Grid {
    pub(crate) fn new(row_height_m: f32) -> Self {
        Self {
            layout: Layout::new(0, 1.0 / row_height_m),
            sightings: Vec::new(),
            cell_by_id: Vec::new(),
            block_counts: Vec::new(),
            bucketed: Vec::new(),
            cell_ends: Vec::new(),
            columns: Default::default(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.sightings[..])
            + size_of_val(&self.cell_by_id[..])
            + size_of_val(&self.block_counts[..])
            + size_of_val(&self.bucketed[..])
            + size_of_val(&self.cell_ends[..])
            + size_of_val(&self.columns[0][..]) * COLUMNS
    }

    pub(crate) fn sighting(&self, id: u32) -> Option<&Sighting> {
        let words = self.sightings[..self.layout.count].get(id as usize)?;
        Some(bytemuck::cast_ref(words))
    }

    /// Where the windows about a point start, in its row and the two beside it. `None` if empty.
    #[inline]
    pub(crate) fn windows(&self, at: Vec2) -> Option<[usize; 3]> {
        let layout = &self.layout;
        // The cell whose end is nearest. With the padding, its end is where a centred window starts.
        let cell = layout.cell(at, -0.5);
        let rows = [
            cell.wrapping_sub(layout.cells_per_row),
            cell,
            cell.wrapping_add(layout.cells_per_row),
        ];
        (layout.count > 0).then(|| rows.map(|cell| self.cell_ends[layout.wrap(cell)] as usize))
    }

    #[inline]
    pub(crate) fn window(&self, start: usize) -> [&[f32]; COLUMNS] {
        std::array::from_fn(|column| &self.columns[column][start..start + WINDOW])
    }

    /// Sorts `count` animals. `read` passes a range of table rows to the recorder that it is given.
    pub(crate) fn rebuild(
        &mut self,
        executor: &dyn Executor,
        count: usize,
        read: impl Fn(Range<usize>, &Recorder) + Sync,
    ) {
        self.layout = Layout::new(count, self.layout.rows_per_m);
        if count == 0 {
            return;
        }
        self.reserve();
        self.record(executor, read);
        self.count(executor);
        let bucket_starts = self.offset(executor);
        self.scatter(executor, &bucket_starts);
        self.arrange(executor, &bucket_starts);
        self.pad();
    }

    fn reserve(&mut self) {
        /// Nothing is kept, so nothing is copied, and fresh pages are first touched by the jobs.
        fn grow<T: Pod>(buffer: &mut Vec<T>, len: usize, spare: usize) {
            if buffer.len() < len {
                *buffer = vec![T::zeroed(); len + spare];
            }
        }
        let Layout { count, cells, .. } = self.layout;
        let spare = count / 4;
        grow(&mut self.sightings, count, spare);
        grow(&mut self.cell_by_id, count, spare);
        grow(&mut self.bucketed, count, spare);
        grow(&mut self.cell_ends, cells, 0);
        let most_blocks = count.div_ceil(SMALLEST_BLOCK).min(MOST_BLOCKS);
        let counts = most_blocks * self.layout.buckets();
        grow(&mut self.block_counts, counts, counts / 4);
        for column in &mut self.columns {
            grow(column, count + 2 * PADDING, spare);
        }
    }

    fn record(&mut self, executor: &dyn Executor, read: impl Fn(Range<usize>, &Recorder) + Sync) {
        let layout = self.layout;
        let recorder = Recorder {
            layout,
            sightings: shared(&mut self.sightings[..layout.count]).as_chunks().0,
            cell_by_id: shared(&mut self.cell_by_id[..layout.count]),
        };
        each(executor, layout.blocks(), |block| {
            read(layout.block(block), &recorder)
        });
    }

    fn count(&mut self, executor: &dyn Executor) {
        let layout = self.layout;
        let block_counts = shared(&mut self.block_counts);
        each(executor, layout.blocks(), |block| {
            let mut counts = [0; MOST_BUCKETS];
            for &cell in &self.cell_by_id[layout.block(block)] {
                counts[layout.wrap(cell) >> layout.bucket_shift] += 1;
            }
            let row = &block_counts[block * layout.buckets()..][..layout.buckets()];
            for (entry, count) in row.iter().zip(counts) {
                entry.store(count, Relaxed);
            }
        });
    }

    /// Returns where each bucket starts, and where the last ends.
    fn offset(&mut self, executor: &dyn Executor) -> [u32; MOST_BUCKETS + 1] {
        let layout = self.layout;
        let buckets = layout.buckets();
        let mut starts = [0_u32; MOST_BUCKETS + 1];
        let totals = shared(&mut starts[1..]);
        let block_counts = shared(&mut self.block_counts[..layout.blocks() * buckets]);
        each(executor, buckets.div_ceil(BUCKETS_PER_ITEM), |item| {
            let own = item * BUCKETS_PER_ITEM..buckets.min((item + 1) * BUCKETS_PER_ITEM);
            let mut sums = [0; BUCKETS_PER_ITEM];
            for row in block_counts.chunks_exact(buckets) {
                for (entry, sum) in row[own.clone()].iter().zip(&mut sums) {
                    *sum += replace(entry, |_| *sum);
                }
            }
            for (total, sum) in totals[own].iter().zip(sums) {
                total.store(sum, Relaxed);
            }
        });
        // At most `MOST_BUCKETS` additions, whatever the count.
        for bucket in 0..buckets {
            starts[bucket + 1] += starts[bucket];
        }
        starts
    }

    fn scatter(&mut self, executor: &dyn Executor, bucket_starts: &[u32]) {
        let layout = self.layout;
        let bucketed = shared(&mut self.bucketed).as_chunks::<2>().0;
        each(executor, layout.blocks(), |block| {
            let offsets = &self.block_counts[block * layout.buckets()..][..layout.buckets()];
            let mut cursors = [0; MOST_BUCKETS];
            for ((cursor, start), offset) in cursors.iter_mut().zip(bucket_starts).zip(offsets) {
                *cursor = start + offset;
            }
            for id in layout.block(block) {
                let cell = layout.wrap(self.cell_by_id[id]);
                let cursor = &mut cursors[cell >> layout.bucket_shift];
                let [id_entry, cell_entry] = &bucketed[*cursor as usize];
                id_entry.store(id as u32, Relaxed);
                cell_entry.store(cell as u32, Relaxed);
                *cursor += 1;
            }
        });
    }

    fn arrange(&mut self, executor: &dyn Executor, bucket_starts: &[u32]) {
        let layout = self.layout;
        let cursors = shared(&mut self.cell_ends);
        let columns = self
            .columns
            .each_mut()
            .map(|column| shared(&mut column[PADDING..]));
        let (sightings, bucketed) = (&self.sightings[..], &self.bucketed[..]);
        each(executor, layout.buckets(), |bucket| {
            let mut start = bucket_starts[bucket];
            let members = &bucketed[start as usize..bucket_starts[bucket + 1] as usize];
            let own = &cursors[bucket << layout.bucket_shift..(bucket + 1) << layout.bucket_shift];
            for cursor in own {
                cursor.store(0, Relaxed);
            }
            for &[_, cell] in members {
                replace(&cursors[cell as usize], |count| count + 1);
            }
            for cursor in own {
                start += replace(cursor, |_| start);
            }
            // Each cursor walks from its cell's start to its end.
            for &[id, cell] in members {
                let place = replace(&cursors[cell as usize], |place| place + 1);
                for (column, word) in columns.iter().zip(sightings[id as usize]) {
                    column[place as usize].store(word, Relaxed);
                }
            }
        });
    }

    fn pad(&mut self) {
        /// Further away than anything is noticed, and small enough to square.
        const NOWHERE_M: f32 = 1e12;
        let count = self.layout.count;
        for column in &mut self.columns {
            column.copy_within(count..count + PADDING, 0);
            column.copy_within(PADDING..2 * PADDING, count + PADDING);
        }
        if count < PADDING {
            // Too few to copy from: the rest of the padding would be left from an earlier survey.
            for column in &mut self.columns {
                column[..PADDING - count].fill(0.0);
                column[PADDING + 2 * count..2 * PADDING + count].fill(0.0);
            }
            self.columns[0][..PADDING - count].fill(NOWHERE_M);
            self.columns[0][PADDING + 2 * count..2 * PADDING + count].fill(NOWHERE_M);
        }
    }
}

/// Files sightings under their ids, from any thread.
pub(crate) struct Recorder<'a> {
    layout: Layout,
    sightings: &'a [[AtomicU32; WORDS]],
    cell_by_id: &'a [AtomicU32],
}

impl Recorder<'_> {
    /// An id that is not below the count goes unseen.
    #[inline]
    pub(crate) fn record(&self, id: u32, sighting: Sighting) {
        let id = id as usize;
        if let (Some(entry), Some(cell)) = (self.sightings.get(id), self.cell_by_id.get(id)) {
            cell.store(self.layout.cell(sighting.position, 0.0), Relaxed);
            for (entry, word) in entry
                .iter()
                .zip(bytemuck::cast::<_, [u32; WORDS]>(sighting))
            {
                entry.store(word, Relaxed);
            }
        }
    }
}

fn each(executor: &dyn Executor, items: usize, job: impl Fn(usize) + Sync) {
    executor.for_each(items, &|range| range.for_each(&job));
}

/// Updates a word that only this job touches, and returns its old value.
#[inline]
fn replace(word: &AtomicU32, update: impl FnOnce(u32) -> u32) -> u32 {
    let old = word.load(Relaxed);
    word.store(update(old), Relaxed);
    old
}

/// Lets jobs write to scattered places in one buffer.
///
/// `Relaxed` is enough, and compiles to plain moves: within a batch each word belongs to one job, and
/// the executor's return orders one batch before the next.
#[expect(unsafe_code, reason = "`AtomicU32::from_mut_slice` is not stable")]
fn shared<T: Pod>(buffer: &mut [T]) -> &[AtomicU32] {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    let words: &mut [u32] = bytemuck::cast_slice_mut(buffer);
    // SAFETY: `AtomicU32` has the size and bit validity of `u32`, and its alignment is checked above.
    // The exclusive borrow lasts as long as the result, so no plain access can overlap the atomic ones.
    unsafe { &*(std::ptr::from_mut(words) as *const [AtomicU32]) }
}
