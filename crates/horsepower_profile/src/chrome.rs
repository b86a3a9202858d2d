//! The Chrome trace event format, which Perfetto and `chrome://tracing` open.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use serde::Serialize;

use crate::Trace;

/// A trace holds one process.
const PROCESS_ID: u32 = 1;

/// Times are in microseconds.
#[derive(Serialize)]
#[serde(tag = "ph")]
enum Event<'a> {
    #[serde(rename = "M")]
    Metadata {
        name: &'a str,
        pid: u32,
        tid: u64,
        args: Arguments<'a>,
    },
    #[serde(rename = "X")]
    Complete {
        name: &'a str,
        cat: &'a str,
        pid: u32,
        tid: u64,
        ts: f64,
        dur: f64,
    },
    #[serde(rename = "i")]
    Instant {
        name: &'a str,
        cat: &'a str,
        pid: u32,
        s: &'a str,
        ts: f64,
        args: Arguments<'a>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum Arguments<'a> {
    Thread { name: &'a str },
    Frame { number: u64, dropped_spans: u64 },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct File<'a> {
    display_time_unit: &'a str,
    #[serde(serialize_with = "serialize_events")]
    trace_events: &'a Trace,
}

fn microseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1000.0
}

fn serialize_events<S: serde::Serializer>(
    trace: &&Trace,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let lanes = || trace.frames().flat_map(|frame| frame.lanes());
    let mut named = HashSet::new();
    let names = lanes()
        .filter(|lane| named.insert(lane.thread_id()))
        .map(|lane| Event::Metadata {
            name: "thread_name",
            pid: PROCESS_ID,
            tid: lane.thread_id(),
            args: Arguments::Thread {
                name: lane.thread_name(),
            },
        });
    let frames = trace.frames().map(|frame| Event::Instant {
        name: "frame",
        cat: "frame",
        pid: PROCESS_ID,
        s: "p",
        ts: microseconds(frame.start()),
        args: Arguments::Frame {
            number: frame.number(),
            dropped_spans: frame.dropped_spans(),
        },
    });
    let spans = lanes().flat_map(|lane| {
        lane.spans().map(move |span| Event::Complete {
            name: span.name(),
            cat: span.category().name(),
            pid: PROCESS_ID,
            tid: lane.thread_id(),
            ts: microseconds(span.start()),
            dur: microseconds(span.duration()),
        })
    });
    serializer.collect_seq(names.chain(frames).chain(spans))
}

impl Trace {
    /// Writes Chrome trace JSON: a named track for each thread, a complete event for each span,
    /// and an instant event at the start of each frame. It buffers the writer.
    pub fn write_chrome_json(&self, writer: impl Write) -> io::Result<()> {
        let mut writer = BufWriter::new(writer);
        serde_json::to_writer(
            &mut writer,
            &File {
                display_time_unit: "ms",
                trace_events: self,
            },
        )?;
        writer.write_all(b"\n")?;
        writer.flush()
    }
}
