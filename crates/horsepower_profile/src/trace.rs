//! A bounded sequence of frames, and the views that read it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::Category;
use crate::threads::ThreadLabel;

/// One timed block. Times count from the creation of the [`Recorder`](crate::Recorder).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub(crate) name: &'static str,
    pub(crate) category: Category,
    pub(crate) start_ns: u64,
    pub(crate) end_ns: u64,
}

impl Span {
    /// The name that the scope was given.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is a job or a plain scope.
    pub fn category(&self) -> Category {
        self.category
    }

    /// When it began.
    pub fn start(&self) -> Duration {
        Duration::from_nanos(self.start_ns)
    }

    /// When it ended.
    pub fn end(&self) -> Duration {
        Duration::from_nanos(self.end_ns)
    }

    /// How long it took.
    pub fn duration(&self) -> Duration {
        Duration::from_nanos(self.end_ns - self.start_ns)
    }
}

/// The most that a trace holds. All of it is reserved at once, so that recording never allocates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) frames: usize,
    pub(crate) lanes: usize,
    pub(crate) spans: usize,
}

/// A queue whose items keep their numbers as older ones leave.
#[derive(Clone, Debug)]
struct NumberedQueue<T> {
    items: VecDeque<T>,
    removed: u64,
}

/// Consecutive items of a [`NumberedQueue`].
#[derive(Clone, Copy, Debug)]
struct ItemRange {
    first: u64,
    count: usize,
}

impl<T> NumberedQueue<T> {
    fn with_capacity(capacity: usize) -> Self {
        Self {
            items: VecDeque::with_capacity(capacity),
            removed: 0,
        }
    }

    fn next_number(&self) -> u64 {
        self.removed + self.items.len() as u64
    }

    fn range_since(&self, first: u64) -> ItemRange {
        ItemRange {
            first,
            count: (self.next_number() - first) as usize,
        }
    }

    fn get(&self, range: ItemRange) -> std::collections::vec_deque::Iter<'_, T> {
        let start = (range.first - self.removed) as usize;
        self.items.range(start..start + range.count)
    }

    fn remove_oldest(&mut self, count: usize) {
        self.items.drain(..count);
        self.removed += count as u64;
    }
}

/// The data of a frame that is the same in every trace that holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameHeader {
    pub(crate) number: u64,
    pub(crate) start_ns: u64,
    pub(crate) end_ns: u64,
    pub(crate) dropped_spans: u64,
}

#[derive(Clone, Debug)]
struct FrameRecord {
    header: FrameHeader,
    lanes: ItemRange,
    spans: ItemRange,
}

#[derive(Clone, Debug)]
struct LaneRecord {
    thread: Arc<ThreadLabel>,
    spans: ItemRange,
}

/// Consecutive frames, each with a lane of spans for every thread that recorded any.
///
/// A clone is a snapshot that can be sent to another thread.
#[derive(Clone, Debug)]
pub struct Trace {
    limits: Limits,
    frames: VecDeque<FrameRecord>,
    lanes: NumberedQueue<LaneRecord>,
    spans: NumberedQueue<Span>,
}

impl Trace {
    pub(crate) fn new(limits: Limits) -> Self {
        Self {
            limits,
            frames: VecDeque::with_capacity(limits.frames),
            lanes: NumberedQueue::with_capacity(limits.lanes),
            spans: NumberedQueue::with_capacity(limits.spans),
        }
    }

    /// The frames, oldest first.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = Frame<'_>> + ExactSizeIterator {
        self.frames.iter().map(|record| Frame {
            trace: self,
            record,
        })
    }

    /// The newest frame.
    pub fn latest_frame(&self) -> Option<Frame<'_>> {
        self.frames().next_back()
    }

    /// The frame with this [number](Frame::number), if the trace holds it.
    pub fn frame(&self, number: u64) -> Option<Frame<'_>> {
        let index = number.checked_sub(self.frames.front()?.header.number)?;
        let record = self.frames.get(usize::try_from(index).ok()?)?;
        Some(Frame {
            trace: self,
            record,
        })
    }

    /// Opens a frame. Older frames make room for it as it grows.
    pub(crate) fn begin_frame(&mut self) -> FrameWriter<'_> {
        if self.frames.len() == self.limits.frames {
            self.remove_oldest_frame();
        }
        FrameWriter {
            first_lane: self.lanes.next_number(),
            first_span: self.spans.next_number(),
            first_span_of_lane: self.spans.next_number(),
            dropped_spans: 0,
            trace: self,
        }
    }

    /// Appends a copy of another trace's frame.
    pub(crate) fn push_copy(&mut self, frame: Frame<'_>) {
        let mut writer = self.begin_frame();
        for lane in frame.lanes() {
            lane.spans().for_each(|span| writer.push_span(span));
            writer.end_lane(&lane.record.thread);
        }
        writer.finish(frame.record.header);
    }

    fn remove_oldest_frame(&mut self) -> bool {
        let Some(frame) = self.frames.pop_front() else {
            return false;
        };
        self.lanes.remove_oldest(frame.lanes.count);
        self.spans.remove_oldest(frame.spans.count);
        true
    }

    /// Frees a place for one more span and its lane, unless the open frame fills the trace.
    #[inline]
    fn make_room(&mut self) -> bool {
        while self.spans.items.len() == self.limits.spans
            || self.lanes.items.len() == self.limits.lanes
        {
            if !self.remove_oldest_frame() {
                return false;
            }
        }
        true
    }
}

/// Adds one frame to a trace, lane by lane.
pub(crate) struct FrameWriter<'a> {
    trace: &'a mut Trace,
    first_lane: u64,
    first_span: u64,
    first_span_of_lane: u64,
    dropped_spans: u64,
}

impl FrameWriter<'_> {
    #[inline]
    pub(crate) fn push_span(&mut self, span: Span) {
        if self.trace.make_room() {
            self.trace.spans.items.push_back(span);
        } else {
            self.dropped_spans += 1;
        }
    }

    /// Assigns the spans pushed since the last call, if any, to a thread.
    pub(crate) fn end_lane(&mut self, thread: &Arc<ThreadLabel>) {
        let spans = self.trace.spans.range_since(self.first_span_of_lane);
        if spans.count > 0 {
            let thread = Arc::clone(thread);
            self.trace
                .lanes
                .items
                .push_back(LaneRecord { thread, spans });
            self.first_span_of_lane = self.trace.spans.next_number();
        }
    }

    pub(crate) fn finish(self, mut header: FrameHeader) {
        header.dropped_spans += self.dropped_spans;
        self.trace.frames.push_back(FrameRecord {
            header,
            lanes: self.trace.lanes.range_since(self.first_lane),
            spans: self.trace.spans.range_since(self.first_span),
        });
    }
}

/// The spans that ended between two calls of [`Recorder::end_frame`](crate::Recorder::end_frame).
///
/// A span may have begun in an earlier frame.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    trace: &'a Trace,
    record: &'a FrameRecord,
}

impl<'a> Frame<'a> {
    /// Counts a recorder's frames from zero.
    pub fn number(self) -> u64 {
        self.record.header.number
    }

    /// When it began, on the same clock as its spans.
    pub fn start(self) -> Duration {
        Duration::from_nanos(self.record.header.start_ns)
    }

    /// How long it took.
    pub fn duration(self) -> Duration {
        Duration::from_nanos(self.record.header.end_ns - self.record.header.start_ns)
    }

    /// How many of its spans were dropped because a buffer was full.
    pub fn dropped_spans(self) -> u64 {
        self.record.header.dropped_spans
    }

    /// A lane for each thread that ended a span: `main` first, then by name.
    pub fn lanes(self) -> impl ExactSizeIterator<Item = Lane<'a>> {
        let trace = self.trace;
        trace
            .lanes
            .get(self.record.lanes)
            .map(move |record| Lane { trace, record })
    }

    /// The spans of all lanes.
    pub fn spans(self) -> impl ExactSizeIterator<Item = Span> {
        self.trace.spans.get(self.record.spans).copied()
    }

    /// A trace of this frame alone, which outlives the one that holds it.
    pub fn to_trace(self) -> Trace {
        let mut trace = Trace::new(Limits {
            frames: 1,
            lanes: self.record.lanes.count,
            spans: self.record.spans.count,
        });
        trace.push_copy(self);
        trace
    }
}

/// One thread's spans in one frame.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    trace: &'a Trace,
    record: &'a LaneRecord,
}

impl<'a> Lane<'a> {
    /// A number that no other thread of this process has.
    pub fn thread_id(self) -> u64 {
        self.record.thread.id
    }

    /// The thread's name, or `thread N` if it has none.
    pub fn thread_name(self) -> &'a str {
        &self.record.thread.name
    }

    /// The spans in the order that they ended, so a nested span precedes the one around it.
    pub fn spans(self) -> impl DoubleEndedIterator<Item = Span> + ExactSizeIterator {
        self.trace.spans.get(self.record.spans).copied()
    }
}

#[cfg(test)]
pub(crate) mod tests;
