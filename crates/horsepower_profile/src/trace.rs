//! A bounded sequence of frames, and the views that read it.

mod numbered_queue;
mod span_store;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use self::numbered_queue::{ItemRange, NumberedQueue};
use self::span_store::{SpanRange, SpanStore};
use crate::Span;
use crate::clock::TickScale;
use crate::ring::{BLOCK_SPANS, SharedSpans};
use crate::threads::ThreadLabel;

/// The most that a trace holds. All of it is reserved at once, so that recording never allocates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) frames: usize,
    pub(crate) lanes: usize,
    pub(crate) spans: usize,
}

/// The data of a frame that is the same in every trace that holds it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameHeader {
    pub(crate) number: u64,
    pub(crate) start_ns: u64,
    pub(crate) end_ns: u64,
    pub(crate) dropped_spans: u64,
    /// Gives the times of its shared spans.
    pub(crate) scale: TickScale,
}

#[derive(Clone, Debug)]
struct FrameRecord {
    header: FrameHeader,
    lanes: ItemRange,
    spans: SpanRange,
}

#[derive(Clone, Debug)]
struct LaneRecord {
    thread: Arc<ThreadLabel>,
    spans: SpanRange,
}

/// Consecutive frames, each with a lane of spans for every thread that recorded any.
///
/// A clone is a snapshot that can be sent to another thread.
#[derive(Clone, Debug)]
pub struct Trace {
    limits: Limits,
    frames: VecDeque<FrameRecord>,
    lanes: NumberedQueue<LaneRecord>,
    spans: SpanStore,
}

impl Trace {
    /// A trace with room for copies of spans.
    pub(crate) fn copying(limits: Limits) -> Self {
        Self::new(limits, 0, limits.spans)
    }

    /// A trace with room for shared spans.
    pub(crate) fn sharing(limits: Limits) -> Self {
        // A lane may begin and end in the middle of a block.
        Self::new(limits, limits.spans / BLOCK_SPANS + 2 * limits.lanes, 0)
    }

    fn new(limits: Limits, shared: usize, copied: usize) -> Self {
        Self {
            limits,
            frames: VecDeque::with_capacity(limits.frames),
            lanes: NumberedQueue::with_capacity(limits.lanes),
            spans: SpanStore {
                shared: NumberedQueue::with_capacity(shared),
                copied: NumberedQueue::with_capacity(copied),
                count: 0,
            },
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
            frame_spans: self.spans.end(),
            lane_spans: self.spans.end(),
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

    /// Appends a frame of another trace that shares its spans, and shares them too.
    pub(crate) fn push_shared(&mut self, frame: Frame<'_>) {
        let mut writer = self.begin_frame();
        for lane in frame.lanes() {
            let shared = frame.trace.spans.shared.get(lane.record.spans.shared);
            shared.for_each(|spans| writer.push_shared(spans.clone()));
            writer.end_lane(&lane.record.thread);
        }
        writer.finish(frame.record.header);
    }

    fn remove_oldest_frame(&mut self) -> bool {
        let Some(frame) = self.frames.pop_front() else {
            return false;
        };
        self.lanes.remove_oldest(frame.lanes.count);
        self.spans.remove_oldest(frame.spans);
        true
    }

    /// Frees places for `wanted` more spans and their lane. Returns how many spans there is room
    /// for, which is fewer if the open frame fills the trace.
    #[inline]
    fn make_room(&mut self, wanted: usize) -> usize {
        loop {
            let has_lane = self.lanes.items.len() < self.limits.lanes;
            let room = usize::from(has_lane) * wanted.min(self.limits.spans - self.spans.count);
            if room == wanted || !self.remove_oldest_frame() {
                return room;
            }
        }
    }
}

/// Adds one frame to a trace, lane by lane.
pub(crate) struct FrameWriter<'a> {
    trace: &'a mut Trace,
    first_lane: u64,
    /// The spans of the lanes that have ended.
    frame_spans: SpanRange,
    lane_spans: SpanRange,
    dropped_spans: u64,
}

impl FrameWriter<'_> {
    #[inline]
    pub(crate) fn push_span(&mut self, span: Span) {
        if self.admit(1) == 1 {
            self.trace.spans.copied.items.push_back(span);
            self.lane_spans.copied.count += 1;
        }
    }

    pub(crate) fn push_shared(&mut self, mut spans: SharedSpans) {
        spans.truncate(self.admit(spans.len()));
        if spans.len() > 0 {
            self.trace.spans.shared.items.push_back(spans);
            self.lane_spans.shared.count += 1;
        }
    }

    /// Counts as many of `wanted` spans as fit, and returns that number. The rest are dropped.
    #[inline]
    fn admit(&mut self, wanted: usize) -> usize {
        let admitted = self.trace.make_room(wanted);
        self.trace.spans.count += admitted;
        self.lane_spans.count += admitted;
        self.dropped_spans += (wanted - admitted) as u64;
        admitted
    }

    /// Assigns the spans pushed since the last call, if any, to a thread.
    pub(crate) fn end_lane(&mut self, thread: &Arc<ThreadLabel>) {
        let spans = mem::replace(&mut self.lane_spans, self.trace.spans.end());
        if spans.count > 0 {
            let thread = Arc::clone(thread);
            (self.trace.lanes.items).push_back(LaneRecord { thread, spans });
            self.frame_spans.shared.count += spans.shared.count;
            self.frame_spans.copied.count += spans.copied.count;
            self.frame_spans.count += spans.count;
        }
    }

    pub(crate) fn finish(self, mut header: FrameHeader) {
        header.dropped_spans += self.dropped_spans;
        self.trace.frames.push_back(FrameRecord {
            header,
            lanes: self.trace.lanes.range_since(self.first_lane),
            spans: self.frame_spans,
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
        let lanes = self.trace.lanes.get(self.record.lanes);
        lanes.map(move |record| Lane {
            frame: self,
            record,
        })
    }

    /// The spans of all lanes.
    pub fn spans(self) -> impl ExactSizeIterator<Item = Span> {
        (self.trace.spans).get(self.record.spans, self.record.header.scale)
    }

    /// A trace of this frame alone, which outlives the one that holds it.
    pub fn to_trace(self) -> Trace {
        let mut trace = Trace::copying(Limits {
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
    frame: Frame<'a>,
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
        (self.frame.trace.spans).get(self.record.spans, self.frame.record.header.scale)
    }
}

#[cfg(test)]
pub(crate) mod tests;
