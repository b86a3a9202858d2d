//! Collects every thread's spans, once a frame.

use std::sync::{Arc, Mutex};

use crate::clock::Timebase;
use crate::lock::lock;
use crate::ring::{BLOCK_SPANS, Block, SPARE_BLOCKS};
use crate::spares::Reservation;
use crate::threads::{self, Cursor, NewThreads};
use crate::trace::{FrameHeader, Limits};
use crate::{ENABLED, Frame, Trace};

/// Ten seconds at 30 frames a second.
const RECENT: Limits = Limits {
    frames: 300,
    lanes: 1 << 16,
    spans: 1 << 18,
};

/// Room for any frame that fits among the recent ones.
const WORST: Limits = Limits {
    frames: 1,
    ..RECENT
};

/// 12 MiB: the blocks of the recent frames, and half as many again for the worst frame.
const RESERVED_BLOCKS: usize = RECENT.spans / BLOCK_SPANS * 3 / 2;

/// About 100 MiB when full. That is 200 MB of JSON, which trace viewers still open.
const CAPTURE: Limits = Limits {
    frames: 1 << 17,
    lanes: 1 << 19,
    spans: 1 << 21,
};

/// Gathers the spans of all threads into frames, and keeps the recent ones.
///
/// Several recorders may exist; each sees every span that ends after its creation.
pub struct Recorder {
    timebase: Timebase,
    new_threads: Arc<Mutex<NewThreads>>,
    cursors: Vec<Cursor>,
    frames_ended: u64,
    dropped_spans: u64,
    recent: Trace,
    /// Stored separately, because with many threads `recent` holds only a few frames.
    worst: Trace,
    /// It copies its spans, because it holds far more than there are spare blocks for.
    capture: Option<Trace>,
    _spare_blocks: Reservation<'static, Block>,
}

impl Recorder {
    /// A recorder whose first frame begins now.
    pub fn new() -> Self {
        threads::register_thread();
        Self {
            timebase: Timebase::new(),
            new_threads: threads::subscribe(),
            cursors: Vec::new(),
            frames_ended: 0,
            dropped_spans: 0,
            recent: Trace::sharing(if_enabled(RECENT)),
            worst: Trace::sharing(if_enabled(WORST)),
            capture: None,
            _spare_blocks: SPARE_BLOCKS.reserve(if_enabled(RESERVED_BLOCKS)),
        }
    }

    /// Ends a frame and begins the next. It allocates only when new threads have appeared.
    ///
    /// It touches no span unless a capture is running, so its time grows with the threads, and hardly
    /// with their spans.
    pub fn end_frame(&mut self) {
        if !ENABLED {
            return;
        }
        let mut dropped_spans = self.add_new_threads();
        let (start_ns, end_ns) = self.timebase.advance();
        let mut writer = self.recent.begin_frame();
        self.cursors.retain_mut(|Cursor { buffer, next_span }| {
            // Checked before the read, so that the read includes an ending thread's last span.
            let has_ended = buffer.has_ended();
            dropped_spans += (buffer.ring).read(next_span, |spans| writer.push_shared(spans));
            writer.end_lane(&buffer.label);
            !has_ended
        });
        writer.finish(FrameHeader {
            number: self.frames_ended,
            start_ns,
            end_ns,
            dropped_spans,
            scale: self.timebase.scale(),
        });
        self.frames_ended += 1;

        if let Some(frame) = self.recent.latest_frame() {
            self.dropped_spans += frame.dropped_spans();
            if let Some(capture) = &mut self.capture {
                capture.push_copy(frame);
            }
            keep_worst(&mut self.worst, &self.recent, frame);
        }
    }

    /// The last 300 frames, or fewer if they hold over 262,144 spans. Clone it for a snapshot.
    ///
    /// A snapshot keeps the buffers that its spans are in, so threads may allocate new ones while
    /// it exists.
    pub fn recent(&self) -> &Trace {
        &self.recent
    }

    /// The longest of the last 300 frames.
    ///
    /// When that frame grows too old, the longest in [`recent`](Self::recent) takes its place.
    pub fn worst_frame(&self) -> Option<Frame<'_>> {
        self.worst.latest_frame()
    }

    /// How many spans have been dropped because a thread's buffer or a frame was full.
    pub fn dropped_spans(&self) -> u64 {
        self.dropped_spans
    }

    /// Starts a long capture with the current frame, in place of any that is running.
    ///
    /// Past two million spans or 131,072 frames, a capture keeps its newest frames.
    pub fn start_capture(&mut self) {
        self.capture = Some(Trace::copying(if_enabled(CAPTURE)));
    }

    /// Ends the capture, if one is running, and hands it over without a copy.
    pub fn finish_capture(&mut self) -> Option<Trace> {
        self.capture.take()
    }

    /// Returns how many spans were lost because their threads ended long before being collected.
    fn add_new_threads(&mut self) -> u64 {
        let mut new_threads = lock(&self.new_threads);
        if !new_threads.cursors.is_empty() {
            self.cursors.append(&mut new_threads.cursors);
            self.cursors
                .sort_unstable_by(|a, b| a.buffer.label.sort_key().cmp(&b.buffer.label.sort_key()));
        }
        std::mem::take(&mut new_threads.dropped_spans)
    }
}

impl Default for Recorder {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Recorder {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Recorder")
            .field("threads", &self.cursors.len())
            .field("frames_ended", &self.frames_ended)
            .field("dropped_spans", &self.dropped_spans)
            .finish_non_exhaustive()
    }
}

fn if_enabled<Size: Default>(size: Size) -> Size {
    if ENABLED { size } else { Size::default() }
}

fn keep_worst(worst: &mut Trace, recent: &Trace, latest: Frame<'_>) {
    let replacement = match worst.latest_frame() {
        Some(held) if latest.number() - held.number() >= RECENT.frames as u64 => {
            recent.frames().max_by_key(|frame| frame.duration())
        }
        Some(held) if held.duration() >= latest.duration() => None,
        _ => Some(latest),
    };
    if let Some(frame) = replacement {
        worst.push_shared(frame);
    }
}
