//! A frame's spans, arranged for drawing.

use std::ops::Range;
use std::time::Duration;

use horsepower_profile::{Category, Frame};

use crate::format::milliseconds;

/// A span, in milliseconds from the start of the frame.
pub(super) struct Bar {
    pub(super) name: &'static str,
    pub(super) category: Category,
    /// Negative if the span began in an earlier frame.
    pub(super) start_ms: f64,
    pub(super) end_ms: f64,
    pub(super) duration: Duration,
    pub(super) depth: usize,
}

pub(super) struct Lane {
    pub(super) name: String,
    /// Newest first, which puts each bar before those nested in it.
    pub(super) bars: Range<usize>,
    pub(super) depth_count: usize,
}

/// A copy of one frame, which stays while the recorder moves on.
#[derive(Default)]
pub(super) struct FrameSnapshot {
    pub(super) number: u64,
    pub(super) duration: Duration,
    pub(super) dropped_spans: u64,
    pub(super) lanes: Vec<Lane>,
    pub(super) bars: Vec<Bar>,
}

impl FrameSnapshot {
    pub(super) fn of(frame: Frame<'_>) -> Self {
        let origin_ms = milliseconds(frame.start());
        let mut bars = Vec::with_capacity(frame.spans().len());
        let mut nesting = Nesting::default();
        let lanes = frame.lanes().map(|lane| {
            let first = bars.len();
            nesting.open_starts.clear();
            bars.extend(lane.spans().rev().map(|span| Bar {
                name: span.name(),
                category: span.category(),
                start_ms: milliseconds(span.start()) - origin_ms,
                end_ms: milliseconds(span.end()) - origin_ms,
                duration: span.duration(),
                depth: nesting.depth_of(span.start(), span.end()),
            }));
            Lane {
                name: lane.thread_name().to_owned(),
                depth_count: bars[first..]
                    .iter()
                    .map(|bar| bar.depth + 1)
                    .max()
                    .unwrap_or(1),
                bars: first..bars.len(),
            }
        });
        Self {
            number: frame.number(),
            duration: frame.duration(),
            dropped_spans: frame.dropped_spans(),
            lanes: lanes.collect(),
            bars,
        }
    }
}

/// Finds the depths of one thread's spans, given from the last to end to the first.
#[derive(Default)]
struct Nesting {
    open_starts: Vec<Duration>,
}

impl Nesting {
    fn depth_of(&mut self, start: Duration, end: Duration) -> usize {
        while self
            .open_starts
            .pop_if(|outer_start| *outer_start >= end)
            .is_some()
        {}
        self.open_starts.push(start);
        self.open_starts.len() - 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_share_a_depth_and_nested_spans_go_deeper() {
        let mut nesting = Nesting::default();
        let spans = [(10, 20), (15, 20), (10, 15), (11, 12), (0, 10), (0, 1)];
        let depths = spans.map(|(start, end)| {
            nesting.depth_of(Duration::from_nanos(start), Duration::from_nanos(end))
        });
        assert_eq!(depths, [0, 1, 1, 2, 0, 1]);
    }
}
