//! Holds the spans of a trace.

use super::numbered_queue::{ItemRange, NumberedQueue};
use crate::Span;
use crate::clock::TickScale;
use crate::ring::SharedSpans;
use crate::with_len::WithLen;

/// Where the spans of a frame or a lane are. One of the two ranges is empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpanRange {
    pub(super) shared: ItemRange,
    pub(super) copied: ItemRange,
    pub(super) count: usize,
}

/// The spans of a trace, oldest first. It either shares them with their threads' buffers, which is
/// quick, or holds copies, which leaves those buffers free to be used again.
#[derive(Clone, Debug)]
pub(super) struct SpanStore {
    pub(super) shared: NumberedQueue<SharedSpans>,
    pub(super) copied: NumberedQueue<Span>,
    pub(super) count: usize,
}

impl SpanStore {
    /// An empty range where the next span will be.
    pub(super) fn end(&self) -> SpanRange {
        SpanRange {
            shared: self.shared.range_since(self.shared.next_number()),
            copied: self.copied.range_since(self.copied.next_number()),
            count: 0,
        }
    }

    pub(super) fn remove_oldest(&mut self, range: SpanRange) {
        self.shared.remove_oldest(range.shared.count);
        self.copied.remove_oldest(range.copied.count);
        self.count -= range.count;
    }

    pub(super) fn get(
        &self,
        range: SpanRange,
        scale: TickScale,
    ) -> impl DoubleEndedIterator<Item = Span> + ExactSizeIterator {
        let shared = self.shared.get(range.shared).flat_map(SharedSpans::iter);
        let shared = shared.map(move |raw| {
            let start_ns = scale.ns_at(raw.start_ticks);
            Span {
                name: raw.name,
                category: raw.category,
                start_ns,
                end_ns: scale.ns_at(raw.end_ticks).max(start_ns),
            }
        });
        WithLen {
            items: shared.chain(self.copied.get(range.copied).copied()),
            len: range.count,
        }
    }
}
