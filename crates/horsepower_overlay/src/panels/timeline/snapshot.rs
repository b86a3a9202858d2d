//! A frame's spans, arranged for drawing.

use std::ops::Range;
use std::time::Duration;

use egui::Color32;
use horsepower_profile::{Category, Frame};

use super::zoom::TimeWindow;
use crate::averages::Averages;
use crate::core_kind::CoreKind;
use crate::format::{self, milliseconds};
use crate::{Readings, stages};

/// A span, in milliseconds from the start of the frame.
pub(super) struct Bar {
    pub(super) name: &'static str,
    pub(super) category: Category,
    pub(super) color: Color32,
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
    /// For a worker. The lanes of other threads come first.
    kind: Option<CoreKind>,
    /// On the first lane of each kind of core, if the machine has several.
    pub(super) heading: Option<String>,
}

/// A copy of one frame, which stays while the recorder moves on.
#[derive(Default)]
pub(super) struct FrameSnapshot {
    pub(super) number: u64,
    pub(super) duration: Duration,
    pub(super) dropped_spans: u64,
    pub(super) lanes: Vec<Lane>,
    pub(super) bars: Vec<Bar>,
    /// From the start of the first job to the end of the last.
    pub(super) jobs: Option<TimeWindow>,
}

impl FrameSnapshot {
    pub(super) fn of(frame: Frame<'_>, readings: &Readings, averages: &Averages) -> Self {
        let origin_ms = milliseconds(frame.start());
        let mut bars = Vec::with_capacity(frame.spans().len());
        let mut nesting = Nesting::default();
        let lanes = frame.lanes().map(|lane| {
            let first = bars.len();
            nesting.open_starts.clear();
            bars.extend(lane.spans().rev().map(|span| Bar {
                name: span.name(),
                category: span.category(),
                color: stages::span_color(readings, span.name(), span.category()),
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
                kind: format::worker_index(lane.thread_name())
                    .and_then(|index| averages.threads.get(index))
                    .map(|thread| thread.kind),
                heading: None,
            }
        });
        let mut lanes: Vec<_> = lanes.collect();
        lanes.sort_by_key(|lane| lane.kind);
        for group in lanes.chunk_by_mut(|a, b| a.kind == b.kind) {
            let place = group[0]
                .kind
                .and_then(|kind| kind.place(&readings.topology));
            let workers = format::plural(group.len(), "worker");
            group[0].heading = place.map(|place| format!("{workers} {place}"));
        }
        Self {
            number: frame.number(),
            duration: frame.duration(),
            dropped_spans: frame.dropped_spans(),
            lanes,
            jobs: extent_of_jobs(&bars),
            bars,
        }
    }
}

fn extent_of_jobs(bars: &[Bar]) -> Option<TimeWindow> {
    let jobs = bars.iter().filter(|bar| bar.category == Category::Job);
    let (start_ms, end_ms) = jobs
        .map(|bar| (bar.start_ms, bar.end_ms))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(TimeWindow {
        start_ms,
        length_ms: end_ms - start_ms,
    })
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
