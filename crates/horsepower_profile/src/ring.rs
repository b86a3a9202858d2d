//! A ring buffer of one thread's latest spans. It has one writer and any number of readers.
//!
//! The ring is made of blocks, and a reader shares the blocks instead of copying their spans. When
//! the writer comes round to a block that is still shared, it swaps that for a spare one. So a
//! read costs little however many spans there are, and a shared span never changes.
#![expect(
    unsafe_code,
    reason = "a name is stored as an atomic pointer and length"
)]

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::{array, fmt};

use crate::Category;
use crate::lock::lock;
use crate::spares::Spares;

/// How many spans a thread can record between two frames before its oldest are dropped.
pub const SPANS_PER_THREAD: usize = 4095;

/// At 32 bytes a span, a block is 8 KiB.
pub(crate) const BLOCK_SPANS: usize = 256;
/// One more than the spans fill, because the newest block is partly empty.
const BLOCKS: usize = SPANS_PER_THREAD.div_ceil(BLOCK_SPANS) + 1;

/// Marks a job in a name's length, whose top bit is free: no allocation exceeds `isize::MAX`.
const JOB_BIT: usize = 1 << (usize::BITS - 1);

/// What every thread swaps its shared blocks for.
pub(crate) static SPARE_BLOCKS: Spares<Block> = Spares::new();

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RawSpan {
    pub(crate) name: &'static str,
    pub(crate) category: Category,
    pub(crate) start_ticks: u64,
    pub(crate) end_ticks: u64,
}

#[derive(Default)]
struct Slot {
    name_address: AtomicPtr<u8>,
    name_length_and_category: AtomicUsize,
    start_ticks: AtomicU64,
    end_ticks: AtomicU64,
}

pub(crate) struct Block([Slot; BLOCK_SPANS]);

impl Default for Block {
    fn default() -> Self {
        Self(array::from_fn(|_| Slot::default()))
    }
}

/// Aligned so that two threads' counters never share a pair of cache lines.
#[repr(align(128))]
pub(crate) struct Ring {
    written: AtomicU64,
    /// The writer locks it once a block, and a reader once a read.
    blocks: Mutex<[Arc<Block>; BLOCKS]>,
}

/// The place in the ring of the block that holds span `index`, and the span's place in that block.
fn position(index: u64) -> (usize, usize) {
    let block = index / BLOCK_SPANS as u64 % BLOCKS as u64;
    (block as usize, (index % BLOCK_SPANS as u64) as usize)
}

impl Ring {
    /// How many spans have ever been pushed.
    pub(crate) fn written(&self) -> u64 {
        // Acquire: the slots of those spans are complete.
        self.written.load(Acquire)
    }

    /// Visits the spans from `*next` on, oldest first, and returns how many of them were lost.
    pub(crate) fn read(&self, next: &mut u64, mut visit: impl FnMut(SharedSpans)) -> u64 {
        if self.written() == *next {
            return 0;
        }
        // Under the lock the writer can only add to the block that holds span `end`.
        let blocks = lock(&self.blocks);
        let end = self.written();
        let lost = (end - *next).saturating_sub(SPANS_PER_THREAD as u64);
        *next += lost;
        while *next < end {
            let (block, first) = position(*next);
            let count = ((end - *next) as usize).min(BLOCK_SPANS - first);
            visit(SharedSpans {
                block: Arc::clone(&blocks[block]),
                slots: first..first + count,
            });
            *next += count as u64;
        }
        lost
    }
}

/// A ring's one writer.
pub(crate) struct RingWriter {
    ring: Arc<Ring>,
    /// The block that the next span goes into.
    block: Arc<Block>,
}

impl RingWriter {
    pub(crate) fn new() -> Self {
        let blocks: [Arc<Block>; BLOCKS] = array::from_fn(|_| Arc::default());
        Self {
            block: Arc::clone(&blocks[0]),
            ring: Arc::new(Ring {
                written: AtomicU64::new(0),
                blocks: Mutex::new(blocks),
            }),
        }
    }

    pub(crate) fn ring(&self) -> Arc<Ring> {
        Arc::clone(&self.ring)
    }

    #[inline]
    pub(crate) fn push(&mut self, span: RawSpan) {
        let index = self.ring.written.load(Relaxed);
        let (_, place) = position(index);
        let slot = &self.block.0[place];
        let category = match span.category {
            Category::Scope => 0,
            Category::Job => JOB_BIT,
        };
        slot.name_address
            .store(span.name.as_ptr().cast_mut(), Relaxed);
        slot.name_length_and_category
            .store(span.name.len() | category, Relaxed);
        slot.start_ticks.store(span.start_ticks, Relaxed);
        slot.end_ticks.store(span.end_ticks, Relaxed);
        // Release: publishes the slot.
        self.ring.written.store(index + 1, Release);
        if place == BLOCK_SPANS - 1 {
            self.start_block(index + 1);
        }
    }

    #[cold]
    fn start_block(&mut self, first_index: u64) {
        let block = &mut lock(&self.ring.blocks)[position(first_index).0];
        SPARE_BLOCKS.make_unique(block);
        self.block = Arc::clone(block);
    }
}

/// Consecutive spans of one block, which keep their values for as long as this exists.
#[derive(Clone)]
pub(crate) struct SharedSpans {
    block: Arc<Block>,
    slots: Range<usize>,
}

impl SharedSpans {
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    /// Keeps at most the first `len`.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.slots.end = self.slots.start + len.min(self.len());
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = RawSpan> {
        self.block.0[self.slots.clone()].iter().map(|slot| {
            let address = slot.name_address.load(Relaxed);
            let length_and_category = slot.name_length_and_category.load(Relaxed);
            // SAFETY: `Ring::read` saw the slot published, and it is written again only once no one
            // shares its block. So the address and the length are those of one `&'static str`.
            let name = unsafe {
                let length = length_and_category & !JOB_BIT;
                str::from_utf8_unchecked(std::slice::from_raw_parts(address, length))
            };
            RawSpan {
                name,
                category: match length_and_category & JOB_BIT {
                    0 => Category::Scope,
                    _ => Category::Job,
                },
                start_ticks: slot.start_ticks.load(Relaxed),
                end_ticks: slot.end_ticks.load(Relaxed),
            }
        })
    }
}

impl fmt::Debug for SharedSpans {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every field follows from the index, so a torn span shows.
    fn numbered(index: u64) -> RawSpan {
        RawSpan {
            name: ["", "a", "a longer name"][index as usize % 3],
            category: [Category::Scope, Category::Job][index as usize % 2],
            start_ticks: index,
            end_ticks: !index,
        }
    }

    #[test]
    fn a_racing_reader_gets_each_span_whole_or_counts_it_lost() {
        const SPANS: u64 = 5_000_000;
        let mut writer = RingWriter::new();
        let ring = writer.ring();
        let (mut next, mut seen, mut lost) = (0, 0, 0);
        let mut previous = None;
        std::thread::scope(|threads| {
            threads.spawn(|| (0..SPANS).for_each(|index| writer.push(numbered(index))));
            let mut shared = Vec::new();
            while next < SPANS {
                lost += ring.read(&mut next, |spans| shared.push(spans));
                for span in shared.iter().flat_map(SharedSpans::iter) {
                    assert_eq!(span, numbered(span.start_ticks));
                    assert!(previous.replace(span.start_ticks) < Some(span.start_ticks));
                    seen += 1;
                }
                shared.clear();
            }
        });
        assert_eq!(seen + lost, SPANS);
        assert_eq!(previous, Some(SPANS - 1));
    }

    #[test]
    fn the_newest_spans_are_read_and_outlast_many_turns_of_the_ring() {
        let kept = SPANS_PER_THREAD as u64;
        for count in [1, 255, 256, 257, kept, 4096, 4351, 4352, 4353, 9000] {
            let (mut writer, mut shared) = (RingWriter::new(), Vec::new());
            (0..count).for_each(|index| writer.push(numbered(index)));
            let lost = writer.ring().read(&mut 0, |spans| shared.push(spans));
            (count..count + 3 * kept).for_each(|index| writer.push(numbered(index)));
            assert_eq!(lost, count.saturating_sub(kept));
            let spans = shared.iter().flat_map(SharedSpans::iter);
            assert!(spans.eq((lost..count).map(numbered)), "{count}");
        }
    }
}
