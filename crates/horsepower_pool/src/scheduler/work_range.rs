//! One thread's share of a batch.

use std::num::NonZeroU32;
use std::ops::Range;

use crate::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The end of a range from which a job is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// The range's own thread takes jobs from here.
    Front,
    /// Thieves take jobs from here, far from the cache lines that the range's own thread is using.
    Back,
}

/// The items that a range starts a batch with: part `index` of `parts` equal ones. It is not empty.
#[derive(Clone, Copy)]
pub(super) struct Share {
    /// Differs from the number of every earlier batch since the range was reset.
    pub(super) batch: NonZeroU32,
    pub(super) batch_items: u32,
    pub(super) index: u32,
    pub(super) parts: u32,
}

/// The items that no thread has claimed yet. It is packed into one atomic and only shrinks.
///
/// An empty range holds the number of the batch that emptied it. To any later batch, that means
/// the whole share. So an owner starts a batch without writing to any range.
///
/// `Relaxed` is enough throughout. All updates of one atomic have a single order, so each item is
/// claimed once. `BatchSlots` orders everything else, when a batch opens and when a helper leaves.
#[derive(Default)]
pub(super) struct WorkRange(AtomicU64);

impl WorkRange {
    /// Forgets any items and batch number. No other thread may be using the range.
    pub(super) fn reset(&self) {
        self.0.store(0, Relaxed);
    }

    pub(super) fn len(&self, share: &Share) -> u32 {
        let items = share.unpack(self.0.load(Relaxed));
        items.end - items.start
    }

    /// Takes `amount(len)` items, which must be from 1 to `len`, and also returns whether they were
    /// the last. `None` if the range is empty.
    #[inline]
    pub(super) fn claim(
        &self,
        share: &Share,
        end: End,
        amount: impl Fn(u32) -> u32,
    ) -> Option<(Range<u32>, bool)> {
        let (mut claimed, mut rest) = (0..0, 0..0);
        let shrink = |packed| {
            let items = Some(share.unpack(packed)).filter(|items| !items.is_empty())?;
            let amount = amount(items.end - items.start);
            match end {
                End::Front => (claimed, rest) = split(&items, items.start + amount),
                End::Back => (rest, claimed) = split(&items, items.end - amount),
            }
            Some(share.pack(&rest))
        };
        self.0.fetch_update(Relaxed, Relaxed, shrink).ok()?;
        Some((claimed, rest.is_empty()))
    }
}

fn split(items: &Range<u32>, at: u32) -> (Range<u32>, Range<u32>) {
    (items.start..at, at..items.end)
}

/// The high half is the end of the items. It is zero only if there are none, and the low half is
/// then a batch's number.
impl Share {
    fn pack(&self, items: &Range<u32>) -> u64 {
        if items.is_empty() {
            return self.batch.get().into();
        }
        u64::from(items.end) << 32 | u64::from(items.start)
    }

    fn unpack(&self, packed: u64) -> Range<u32> {
        match (packed as u32, (packed >> 32) as u32) {
            (batch, 0) if batch == self.batch.get() => 0..0,
            (_, 0) => self.boundary(self.index)..self.boundary(self.index + 1),
            (start, end) => start..end,
        }
    }

    fn boundary(&self, index: u32) -> u32 {
        (u64::from(self.batch_items) * u64::from(index) / u64::from(self.parts)) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(batch: u32, batch_items: u32, index: u32, parts: u32) -> Share {
        let batch = NonZeroU32::new(batch).unwrap();
        Share {
            batch,
            batch_items,
            index,
            parts,
        }
    }

    #[test]
    fn a_range_is_empty_only_to_the_batch_that_emptied_it() {
        let range = WorkRange::default();
        let claim_all = |share| range.claim(&share, End::Back, |len| len);
        assert_eq!(claim_all(share(1, 5, 0, 1)), Some((0..5, true)));
        assert_eq!(claim_all(share(1, 5, 0, 1)), None);
        assert_eq!(claim_all(share(7, 4, 1, 2)), Some((2..4, true)));
    }

    #[test]
    fn the_two_ends_meet_without_overlap() {
        // The last 15 items that a batch can have.
        let parts = u32::MAX / 15;
        let (range, share) = (WorkRange::default(), share(1, u32::MAX, parts - 1, parts));
        let claim = |end, amount| {
            let (items, were_last) = range.claim(&share, end, |len| len.min(amount))?;
            Some((u32::MAX - items.end..u32::MAX - items.start, were_last))
        };
        assert_eq!(claim(End::Front, 3), Some((12..15, false)));
        assert_eq!(claim(End::Back, 2), Some((0..2, false)));
        assert_eq!(range.len(&share), 10);
        assert_eq!(claim(End::Back, 99), Some((2..12, true)));
        assert_eq!(claim(End::Front, 1), None);
    }
}
