//! A ring buffer of one thread's latest spans. It has one writer, which never waits, and any number
//! of readers.
//!
//! Span `n` lives in slot `n % SLOTS`. The writer overwrites without regard for readers, so a
//! reader checks *after* copying a slot that the writer has not come round to it, as in a seqlock.
#![expect(
    unsafe_code,
    reason = "a name is stored as an atomic pointer and length"
)]

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64, AtomicUsize, fence};

use crate::Category;

/// At 32 bytes a slot, a thread's buffer is 128 KiB.
const SLOTS: u64 = 4096;

/// How many spans a thread can record between two frames before its oldest are dropped.
pub const SPANS_PER_THREAD: usize = SLOTS as usize - 1;

/// Marks a job in a name's length, whose top bit is free: no allocation exceeds `isize::MAX`.
const JOB_BIT: usize = 1 << (usize::BITS - 1);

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

/// Aligned so that two threads' counters never share a pair of cache lines.
#[repr(align(128))]
pub(crate) struct Ring {
    written: AtomicU64,
    slots: Box<[Slot]>,
}

impl Ring {
    pub(crate) fn new() -> Self {
        Self {
            written: AtomicU64::new(0),
            slots: (0..SLOTS).map(|_| Slot::default()).collect(),
        }
    }

    /// How many spans have ever been pushed.
    pub(crate) fn written(&self) -> u64 {
        // Acquire: the slots of those spans are complete.
        self.written.load(Acquire)
    }

    /// Appends a span.
    ///
    /// # Safety
    /// Only one thread may ever push to a ring. Two could mix one name's address with another's length.
    #[inline]
    pub(crate) unsafe fn push(&self, span: RawSpan) {
        let index = self.written.load(Relaxed);
        let slot = &self.slots[(index % SLOTS) as usize];
        let category = match span.category {
            Category::Scope => 0,
            Category::Job => JOB_BIT,
        };
        // A reader that sees any store below also sees `written >= index`, and rejects its copy.
        fence(Release);
        slot.name_address
            .store(span.name.as_ptr().cast_mut(), Relaxed);
        slot.name_length_and_category
            .store(span.name.len() | category, Relaxed);
        slot.start_ticks.store(span.start_ticks, Relaxed);
        slot.end_ticks.store(span.end_ticks, Relaxed);
        // Release: publishes the slot.
        self.written.store(index + 1, Release);
    }

    /// Visits the spans from `*next` on, oldest first, and returns how many of them were lost.
    #[inline]
    pub(crate) fn read(&self, next: &mut u64, mut visit: impl FnMut(RawSpan)) -> u64 {
        let end = self.written();
        let start = end.saturating_sub(SPANS_PER_THREAD as u64).max(*next);
        let mut lost = start - *next;
        for index in start..end {
            let slot = &self.slots[(index % SLOTS) as usize];
            let address = slot.name_address.load(Relaxed);
            let length_and_category = slot.name_length_and_category.load(Relaxed);
            let start_ticks = slot.start_ticks.load(Relaxed);
            let end_ticks = slot.end_ticks.load(Relaxed);
            // Pairs with the writer's fence.
            fence(Acquire);
            if self.written.load(Relaxed) - index >= SLOTS {
                lost += 1;
                continue;
            }
            // SAFETY: span `index` was published and the one writer has not begun to overwrite it,
            // so the address and the length are those of one `&'static str`.
            let name = unsafe {
                let length = length_and_category & !JOB_BIT;
                str::from_utf8_unchecked(std::slice::from_raw_parts(address, length))
            };
            let category = match length_and_category & JOB_BIT {
                0 => Category::Scope,
                _ => Category::Job,
            };
            visit(RawSpan {
                name,
                category,
                start_ticks,
                end_ticks,
            });
        }
        *next = end;
        lost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every field follows from the index, so a torn copy shows.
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
        let ring = Ring::new();
        let (mut next, mut seen, mut lost) = (0, 0, 0);
        let mut previous = None;
        std::thread::scope(|threads| {
            // SAFETY: this is the only writer.
            threads.spawn(|| (0..SPANS).for_each(|index| unsafe { ring.push(numbered(index)) }));
            while next < SPANS {
                lost += ring.read(&mut next, |span| {
                    assert_eq!(span, numbered(span.start_ticks));
                    assert!(previous.replace(span.start_ticks) < Some(span.start_ticks));
                    seen += 1;
                });
            }
        });
        assert_eq!(seen + lost, SPANS);
        assert_eq!(previous, Some(SPANS - 1));
    }

    #[test]
    fn spans_overwritten_during_a_read_are_lost() {
        let ring = Ring::new();
        // SAFETY: this thread is the only writer.
        let push = |index| unsafe { ring.push(numbered(index)) };
        (0..10).for_each(push);
        let mut seen = Vec::new();
        let lost = ring.read(&mut 0, |span| {
            if seen.is_empty() {
                (10..SLOTS + 4).for_each(push);
            }
            seen.push(span.start_ticks);
        });
        assert_eq!((seen, lost), (vec![0, 5, 6, 7, 8, 9], 4));
    }
}
