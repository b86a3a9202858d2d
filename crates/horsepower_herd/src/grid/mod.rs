//! The neighbour grid: a copy of every animal at the start of the step, by id and sorted by cell.
//!
//! Cells are numbered row by row and wrap round one table. So the grid has no edges, its size
//! depends on the count and not the area, and animals that are close in a row are close in memory.
//! When distant cells share an entry, a real neighbour may be missed, but a distant animal is never
//! taken for a near one.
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
//! | `sort_buckets` | a bucket | sorts it by cell, and fills the sorted table |

mod layout;
mod parallel;

use std::{
    ops::Range,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use bytemuck::Pod;
use glam::Vec2;

use self::{
    layout::{Blocks, Layout, MAX_BUCKETS},
    parallel::{as_atomic, for_each_item, replace},
};
use crate::{Executor, neighbour::Neighbour};

/// A row's height, in lengths of the longest breed. An animal's search reaches at least this far.
const ROW_HEIGHT: f32 = 1.6;

/// How many neighbour candidates an animal checks in each of three rows.
pub(crate) const WINDOW: usize = 8;
/// Each end of the sorted table is padded with copies from the other, so that a window never wraps.
const PADDING: usize = WINDOW / 2;
/// One cache line of counts.
const BUCKETS_PER_ITEM: usize = 16;

const WORDS: usize = size_of::<Neighbour>() / 4;

pub(crate) type Window = [Neighbour; WINDOW];
static EMPTY: Window = [Neighbour::ABSENT; WINDOW];

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    /// The longest breed's length.
    pub(crate) longest_m: f32,
    layout: Layout,
    /// The entries from this id up are visitors, which nobody follows.
    members: usize,
    neighbours: Vec<[u32; WORDS]>,
    cell_by_id: Vec<u32>,
    /// For each block, an entry for each bucket.
    block_counts: Vec<u32>,
    /// Id and cell, grouped by bucket.
    bucketed: Vec<[u32; 2]>,
    /// How many animals are in each cell and all before it.
    cell_ends: Vec<u32>,
    sorted: Vec<[u32; WORDS]>,
}

impl Grid {
    pub(crate) fn new(longest_m: f32) -> Self {
        Self {
            longest_m,
            layout: Layout::new(0, 1.0 / (ROW_HEIGHT * longest_m)),
            members: 0,
            neighbours: Vec::new(),
            cell_by_id: Vec::new(),
            block_counts: Vec::new(),
            bucketed: Vec::new(),
            cell_ends: Vec::new(),
            sorted: Vec::new(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.neighbours[..])
            + size_of_val(&self.cell_by_id[..])
            + size_of_val(&self.block_counts[..])
            + size_of_val(&self.bucketed[..])
            + size_of_val(&self.cell_ends[..])
            + size_of_val(&self.sorted[..])
    }

    pub(crate) fn neighbour(&self, id: u32) -> Option<&Neighbour> {
        let words = self.neighbours[..self.members].get(id as usize)?;
        Some(bytemuck::cast_ref(words)).filter(|entry: &&Neighbour| entry.is_present())
    }

    /// The members in a rectangle. Its rows are one span of cells, so it reads that span's buckets.
    pub(crate) fn members_in(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = u32> {
        let layout = self.layout;
        let first = layout.wrap(layout.cell(min, 0.0));
        let span = layout.cells_spanned(max - min).min(layout.cells);
        let buckets = (first >> layout.bucket_shift..=(first + span) >> layout.bucket_shift)
            .take(if self.members == 0 {
                0
            } else {
                layout.buckets()
            })
            .map(move |bucket| bucket % layout.buckets());
        let start_of = move |bucket: usize| match bucket << layout.bucket_shift {
            0 => 0,
            cell => self.cell_ends[cell - 1] as usize,
        };
        let entries =
            buckets.flat_map(move |bucket| &self.bucketed[start_of(bucket)..start_of(bucket + 1)]);
        entries.map(|&[id, _]| id).filter(move |&id| {
            self.neighbour(id).is_some_and(|entry| {
                entry.position.cmpge(min).all() && entry.position.cmple(max).all()
            })
        })
    }

    /// The entries nearest to a point, in its row and the two beside it.
    #[inline(always)]
    pub(crate) fn windows(&self, at: Vec2) -> [&Window; 3] {
        let layout = &self.layout;
        if layout.count == 0 {
            return [&EMPTY; 3];
        }
        // With the padding, a cell's end is where the window that is centred on that end starts.
        let window = |cell: u32| {
            let start = self.cell_ends[layout.wrap(cell)] as usize;
            self.sorted[start..]
                .first_chunk::<WINDOW>()
                .map_or(&EMPTY, bytemuck::cast_ref)
        };
        let cell = layout.cell(at, -0.5);
        [
            window(cell.wrapping_sub(layout.cells_per_row)),
            window(cell),
            window(cell.wrapping_add(layout.cells_per_row)),
        ]
    }

    /// Starts a rebuild. Every entry must be written before [`sort`](Self::sort).
    pub(crate) fn begin(&mut self, members: usize, visitors: usize) -> GridWriter<'_> {
        let layout = Layout::new(members + visitors, self.layout.rows_per_m);
        (self.layout, self.members) = (layout, members);
        if layout.count > 0 {
            self.reserve();
        }
        GridWriter {
            layout,
            neighbours: as_atomic(&mut self.neighbours[..layout.count])
                .as_chunks()
                .0,
            cell_by_id: as_atomic(&mut self.cell_by_id[..layout.count]),
        }
    }

    pub(crate) fn sort(&mut self, executor: &dyn Executor) {
        if self.layout.count == 0 {
            return;
        }
        let blocks = self.layout.blocks(executor.threads());
        let counts = blocks.max_count * self.layout.buckets();
        grow(&mut self.block_counts, counts, counts / 4);
        self.count(executor, blocks);
        let bucket_starts = self.offset(executor, blocks);
        self.scatter(executor, blocks, &bucket_starts);
        self.sort_buckets(executor, &bucket_starts);
        self.pad();
    }

    fn reserve(&mut self) {
        let Layout { count, cells, .. } = self.layout;
        let spare = count / 4;
        grow(&mut self.neighbours, count, spare);
        grow(&mut self.cell_by_id, count, spare);
        grow(&mut self.bucketed, count, spare);
        grow(&mut self.cell_ends, cells, 0);
        grow(&mut self.sorted, count + 2 * PADDING, spare);
    }

    fn count(&mut self, executor: &dyn Executor, blocks: Blocks) {
        let layout = self.layout;
        let block_counts = as_atomic(&mut self.block_counts);
        for_each_item(executor, blocks.count(), |block| {
            let mut counts = [0; MAX_BUCKETS];
            for &cell in &self.cell_by_id[blocks.get(block)] {
                counts[layout.wrap(cell) >> layout.bucket_shift] += 1;
            }
            let row = &block_counts[block * layout.buckets()..][..layout.buckets()];
            for (entry, count) in row.iter().zip(counts) {
                entry.store(count, Relaxed);
            }
        });
    }

    /// Returns where each bucket starts, and where the last ends.
    fn offset(&mut self, executor: &dyn Executor, blocks: Blocks) -> [u32; MAX_BUCKETS + 1] {
        let layout = self.layout;
        let buckets = layout.buckets();
        let mut starts = [0_u32; MAX_BUCKETS + 1];
        let totals = as_atomic(&mut starts[1..]);
        let block_counts = as_atomic(&mut self.block_counts[..blocks.count() * buckets]);
        for_each_item(executor, buckets.div_ceil(BUCKETS_PER_ITEM), |item| {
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
        // At most `MAX_BUCKETS` additions, whatever the count.
        for bucket in 0..buckets {
            starts[bucket + 1] += starts[bucket];
        }
        starts
    }

    fn scatter(&mut self, executor: &dyn Executor, blocks: Blocks, bucket_starts: &[u32]) {
        let layout = self.layout;
        let bucketed = as_atomic(&mut self.bucketed).as_chunks::<2>().0;
        for_each_item(executor, blocks.count(), |block| {
            let offsets = &self.block_counts[block * layout.buckets()..][..layout.buckets()];
            let mut cursors = [0; MAX_BUCKETS];
            for ((cursor, start), offset) in cursors.iter_mut().zip(bucket_starts).zip(offsets) {
                *cursor = start + offset;
            }
            for id in blocks.get(block) {
                let cell = layout.wrap(self.cell_by_id[id]);
                let cursor = &mut cursors[cell >> layout.bucket_shift];
                let [id_entry, cell_entry] = &bucketed[*cursor as usize];
                id_entry.store(id as u32, Relaxed);
                cell_entry.store(cell as u32, Relaxed);
                *cursor += 1;
            }
        });
    }

    fn sort_buckets(&mut self, executor: &dyn Executor, bucket_starts: &[u32]) {
        let layout = self.layout;
        let cursors = as_atomic(&mut self.cell_ends);
        let sorted = as_atomic(&mut self.sorted[PADDING..])
            .as_chunks::<WORDS>()
            .0;
        let (neighbours, bucketed) = (&self.neighbours[..], &self.bucketed[..]);
        for_each_item(executor, layout.buckets(), |bucket| {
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
                for (entry, word) in sorted[place as usize].iter().zip(neighbours[id as usize]) {
                    entry.store(word, Relaxed);
                }
            }
        });
    }

    fn pad(&mut self) {
        let count = self.layout.count;
        let copies = count.min(PADDING);
        self.sorted[..PADDING].fill(bytemuck::cast(Neighbour::ABSENT));
        self.sorted[PADDING + count..][..PADDING].fill(bytemuck::cast(Neighbour::ABSENT));
        self.sorted
            .copy_within(PADDING + count - copies..PADDING + count, PADDING - copies);
        self.sorted
            .copy_within(PADDING..PADDING + copies, PADDING + count);
    }
}

/// Discards the old contents, so nothing is copied and the jobs are first to touch new pages.
fn grow<T: Pod>(buffer: &mut Vec<T>, len: usize, spare: usize) {
    if buffer.len() < len {
        *buffer = vec![T::zeroed(); len + spare];
    }
}

/// Stores each animal's entry at its id, from any thread.
pub(crate) struct GridWriter<'a> {
    layout: Layout,
    neighbours: &'a [[AtomicU32; WORDS]],
    cell_by_id: &'a [AtomicU32],
}

impl GridWriter<'_> {
    /// Calls `job` with each block of the entries' indices.
    pub(crate) fn for_each_block(
        &self,
        executor: &dyn Executor,
        job: impl Fn(Range<usize>) + Sync,
    ) {
        let blocks = self.layout.blocks(executor.threads());
        for_each_item(executor, blocks.count(), |block| job(blocks.get(block)));
    }

    /// An id that is not below the count is ignored.
    #[inline]
    pub(crate) fn record(&self, id: u32, neighbour: Neighbour) {
        let id = id as usize;
        if let (Some(entry), Some(cell)) = (self.neighbours.get(id), self.cell_by_id.get(id)) {
            cell.store(self.layout.cell(neighbour.position, 0.0), Relaxed);
            for (entry, word) in entry
                .iter()
                .zip(bytemuck::cast::<_, [u32; WORDS]>(neighbour))
            {
                entry.store(word, Relaxed);
            }
        }
    }
}
