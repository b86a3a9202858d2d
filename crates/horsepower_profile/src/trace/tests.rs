use super::*;
use crate::Category;
use crate::ring::{RawSpan, RingWriter};

pub(crate) const LARGE_LIMITS: Limits = Limits {
    frames: 16,
    lanes: 64,
    spans: 256,
};

/// Adds a frame of 1 ms. Each lane lists its spans' names and lengths in nanoseconds.
pub(crate) fn push_frame(trace: &mut Trace, number: u64, lanes: &[&[(&'static str, u64)]]) {
    let start_ns = number * 1_000_000;
    let mut writer = trace.begin_frame();
    for (id, spans) in (1..).zip(lanes) {
        for &(name, length_ns) in *spans {
            let end_ns = start_ns + length_ns;
            writer.push_span(Span {
                name,
                category: Category::Job,
                start_ns,
                end_ns,
            });
        }
        writer.end_lane(&Arc::new(ThreadLabel {
            id,
            name: format!("thread {id}"),
        }));
    }
    writer.finish(FrameHeader {
        number,
        start_ns,
        end_ns: start_ns + 1_000_000,
        dropped_spans: 0,
        scale: TickScale::default(),
    });
}

fn numbers(trace: &Trace) -> Vec<u64> {
    trace.frames().map(Frame::number).collect()
}

fn names(frame: Frame<'_>) -> Vec<Vec<&'static str>> {
    frame
        .lanes()
        .map(|lane| lane.spans().map(|span| span.name()).collect())
        .collect()
}

#[test]
fn whichever_limit_is_reached_the_oldest_frames_leave() {
    for limits in [
        Limits {
            frames: 3,
            ..LARGE_LIMITS
        },
        Limits {
            lanes: 7,
            ..LARGE_LIMITS
        },
        Limits {
            spans: 10,
            ..LARGE_LIMITS
        },
    ] {
        let mut trace = Trace::copying(limits);
        for number in 0..50 {
            push_frame(&mut trace, number, &[&[("a", 1), ("b", 1)], &[("c", 1)]]);
        }
        assert_eq!(numbers(&trace), [47, 48, 49], "{limits:?}");
        assert!(
            trace
                .frames()
                .all(|frame| names(frame) == [vec!["a", "b"], vec!["c"]])
        );
        assert_eq!(trace.frame(48).map(Frame::number), Some(48));
        assert!(trace.frame(46).is_none() && trace.frame(50).is_none());
    }
}

#[test]
fn a_frame_larger_than_the_trace_keeps_what_fits_and_counts_the_rest() {
    for limits in [
        Limits {
            lanes: 1,
            ..LARGE_LIMITS
        },
        Limits {
            spans: 2,
            ..LARGE_LIMITS
        },
    ] {
        let mut trace = Trace::copying(limits);
        push_frame(&mut trace, 0, &[&[("old", 1)]]);
        push_frame(&mut trace, 1, &[&[("a", 1), ("b", 1)], &[("c", 1)]]);
        assert_eq!(numbers(&trace), [1]);
        let frame = trace.latest_frame().unwrap();
        assert_eq!(names(frame), [["a", "b"]]);
        assert_eq!(frame.dropped_spans(), 1);
    }
}

#[test]
fn a_frame_copied_out_is_whole_and_an_idle_thread_has_no_lane() {
    let mut trace = Trace::copying(LARGE_LIMITS);
    push_frame(&mut trace, 7, &[&[("a", 1)], &[], &[("b", 1), ("c", 1)]]);
    let copy = trace.latest_frame().unwrap().to_trace();
    let frame = copy.frame(7).unwrap();
    assert_eq!(names(frame), [vec!["a"], vec!["b", "c"]]);
    assert_eq!(frame.dropped_spans(), 0);
}

#[test]
fn shared_spans_that_do_not_fit_are_dropped_and_the_rest_read_from_either_end() {
    let mut ring = RingWriter::new();
    for index in 0..600 {
        ring.push(RawSpan {
            name: ["a", "b", "c"][index % 3],
            category: Category::Job,
            start_ticks: 0,
            end_ticks: 0,
        });
    }
    let mut trace = Trace::sharing(Limits {
        spans: 302,
        ..LARGE_LIMITS
    });
    push_frame(&mut trace, 0, &[]);
    let header = trace.frames[0].header;
    let mut writer = trace.begin_frame();
    ring.ring().read(&mut 0, |spans| writer.push_shared(spans));
    let name = "main".to_owned();
    writer.end_lane(&Arc::new(ThreadLabel { id: 1, name }));
    writer.finish(header);

    let frame = trace.latest_frame().unwrap();
    assert_eq!((frame.spans().count(), frame.dropped_spans()), (302, 298));
    let mut spans = frame.lanes().next().unwrap().spans();
    let ends = [spans.next(), spans.next_back()].map(|span| span.unwrap().name());
    assert_eq!((ends, spans.len()), (["a", "b"], 300));
}
