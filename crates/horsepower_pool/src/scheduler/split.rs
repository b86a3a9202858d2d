//! Splits a batch's items into work ranges, and tracks which ranges still hold items.

use std::num::NonZeroU32;
use std::ops::Range;
use std::slice;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

use super::bit_set::AtomicBitSet;
use super::work_range::{End, Share, WorkRange};

/// The work ranges of one slot, which its batches use in turn.
pub(super) struct RangeTable {
    ranges: Box<[CachePadded<WorkRange>]>,
    unfinished: AtomicBitSet,
    /// Only the slot's owner uses it.
    last_batch: AtomicU32,
}

impl RangeTable {
    pub(super) fn new(max_ranges: usize) -> Self {
        Self {
            ranges: (0..max_ranges).map(|_| CachePadded::default()).collect(),
            unfinished: AtomicBitSet::new(max_ranges),
            last_batch: AtomicU32::new(0),
        }
    }

    /// Splits `items` among `threads`, which must be from 1 to `items`. The last batch must have
    /// emptied all of its ranges, or else the table must have been [reset](Self::reset).
    pub(super) fn split(&self, items: u32, threads: usize) -> Split<'_> {
        if self.last_batch.load(Relaxed) == u32::MAX {
            self.reset();
        }
        let batch = NonZeroU32::MIN.saturating_add(self.last_batch.load(Relaxed));
        self.last_batch.store(batch.get(), Relaxed);
        let ranges = &self.ranges[..threads.min(self.ranges.len())];
        self.unfinished.fill(ranges.len());
        Split {
            ranges,
            unfinished: Some(&self.unfinished),
            batch,
            items,
        }
    }

    /// Makes the table as good as new. No other thread may be using it.
    pub(super) fn reset(&self) {
        self.ranges.iter().for_each(|range| range.reset());
        self.last_batch.store(0, Relaxed);
    }
}

/// One batch's items, split evenly and in order, so that a thread has the same items in every frame.
#[derive(Clone, Copy)]
pub(super) struct Split<'a> {
    ranges: &'a [CachePadded<WorkRange>],
    /// Every range that holds items, and perhaps some that have just become empty. A batch that is
    /// not shared needs none.
    unfinished: Option<&'a AtomicBitSet>,
    batch: NonZeroU32,
    items: u32,
}

impl<'a> Split<'a> {
    /// All `items` in one new `range`, for a batch that its owner runs alone.
    pub(super) fn whole(items: u32, range: &'a CachePadded<WorkRange>) -> Self {
        Self {
            ranges: slice::from_ref(range),
            unfinished: None,
            batch: NonZeroU32::MIN,
            items,
        }
    }

    pub(super) fn ranges(&self) -> usize {
        self.ranges.len()
    }

    /// How many items are left in a range.
    pub(super) fn len(&self, range: usize) -> u32 {
        self.ranges[range].len(&self.share(range))
    }

    /// As [`WorkRange::claim`]. Once it has returned the last items or none, this thread's
    /// [`pick_unfinished`](Self::pick_unfinished) no longer finds the range.
    #[inline]
    pub(super) fn claim(
        &self,
        range: usize,
        end: End,
        amount: impl Fn(u32) -> u32,
    ) -> Option<(Range<u32>, bool)> {
        let claimed = self.ranges[range].claim(&self.share(range), end, amount);
        // Any thread that finds the range empty says so: the one that emptied it may be preempted.
        if claimed.as_ref().is_none_or(|&(_, were_last)| were_last)
            && let Some(unfinished) = self.unfinished
            && unfinished.contains(range)
        {
            unfinished.remove(range);
        }
        claimed
    }

    /// Empties every range.
    pub(super) fn discard(&self) {
        for range in 0..self.ranges() {
            self.claim(range, End::Front, |len| len);
        }
    }

    /// A range that may hold items, as [`AtomicBitSet::pick`] chooses it.
    pub(super) fn pick_unfinished(
        &self,
        among: Option<&AtomicBitSet>,
        seed: usize,
    ) -> Option<usize> {
        self.unfinished?.pick(self.ranges(), among, seed)
    }

    fn share(&self, range: usize) -> Share {
        Share {
            batch: self.batch,
            batch_items: self.items,
            index: range as u32,
            parts: self.ranges() as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim_all(split: Split<'_>) -> Vec<Range<u32>> {
        let claim = |range| split.claim(range, End::Front, |len| len).unwrap().0;
        let shares = (0..split.ranges()).map(claim).collect();
        assert_eq!(split.pick_unfinished(None, 0), None);
        shares
    }

    #[test]
    fn each_batch_is_split_evenly_whatever_came_before() {
        let table = RangeTable::new(3);
        assert_eq!(claim_all(table.split(10, 8)), [0..3, 3..6, 6..10]);
        assert_eq!(claim_all(table.split(2, 2)), [0..1, 1..2]);
        assert_eq!(claim_all(table.split(10, 3)), [0..3, 3..6, 6..10]);
    }

    #[test]
    fn a_range_that_was_unused_until_the_numbers_came_round_is_not_empty() {
        let table = RangeTable::new(2);
        claim_all(table.split(4, 2));
        table.last_batch.store(u32::MAX, Relaxed);
        assert_eq!(claim_all(table.split(4, 2)), [0..2, 2..4]);
    }
}
