//! One thread's share of a batch.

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

/// The items that no thread has claimed yet. It is packed into one atomic and only shrinks.
///
/// `Relaxed` is enough throughout. All updates of one atomic have a single order, so each item is
/// claimed once. `BatchSlots` orders everything else, when a batch opens and when a helper leaves.
#[derive(Default)]
pub(super) struct WorkRange(AtomicU64);

impl WorkRange {
    pub(super) fn set(&self, items: Range<u32>) {
        self.0.store(pack(items), Relaxed);
    }

    pub(super) fn len(&self) -> u32 {
        let items = unpack(self.0.load(Relaxed));
        items.end - items.start
    }

    /// Takes `amount(len)` items, which must be from 1 to `len`. `None` if the range is empty.
    pub(super) fn claim(&self, end: End, amount: impl Fn(u32) -> u32) -> Option<Range<u32>> {
        let mut claimed = 0..0;
        let shrink = |packed| {
            let items = Some(unpack(packed)).filter(|items| !items.is_empty())?;
            let amount = amount(items.end - items.start);
            let rest;
            (claimed, rest) = match end {
                End::Front => split(items.clone(), items.start + amount),
                End::Back => {
                    let (rest, claimed) = split(items.clone(), items.end - amount);
                    (claimed, rest)
                }
            };
            Some(pack(rest))
        };
        self.0.fetch_update(Relaxed, Relaxed, shrink).ok()?;
        Some(claimed)
    }
}

fn split(items: Range<u32>, at: u32) -> (Range<u32>, Range<u32>) {
    (items.start..at, at..items.end)
}

fn pack(items: Range<u32>) -> u64 {
    u64::from(items.end) << 32 | u64::from(items.start)
}

fn unpack(packed: u64) -> Range<u32> {
    packed as u32..(packed >> 32) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_range_gives_nothing() {
        assert_eq!(WorkRange::default().claim(End::Front, |_| 1), None);
    }

    #[test]
    fn the_two_ends_meet_without_overlap() {
        let range = WorkRange::default();
        range.set(u32::MAX - 10..u32::MAX);
        let claim = |end, amount| {
            let items = range.claim(end, |len| len.min(amount))?;
            Some(u32::MAX - items.end..u32::MAX - items.start)
        };
        assert_eq!(claim(End::Front, 3), Some(7..10));
        assert_eq!(claim(End::Back, 2), Some(0..2));
        assert_eq!(range.len(), 5);
        assert_eq!(claim(End::Back, 9), Some(2..7));
        assert_eq!(claim(End::Front, 1), None);
    }
}
