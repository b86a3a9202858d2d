//! Reads real job lengths from a Chrome trace of a run on one thread. Each job becomes an item.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;

use super::workload::{Pass, Workload};

/// A trace does not mark where a loop ends, but the jobs of one loop follow each other closely.
const MAX_GAP_IN_A_LOOP_NS: u64 = 1_500;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    trace_events: Vec<Event>,
}

/// Times are in microseconds.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Event {
    name: String,
    cat: String,
    ts: f64,
    dur: f64,
    args: Arguments,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    dropped_spans: u64,
}

/// The frames that have all of their spans, and the commonest sequence of loops.
pub(super) fn parse(json: &[u8]) -> Workload {
    let mut events = serde_json::from_slice::<File>(json).unwrap().trace_events;
    events.retain(|event| event.cat == "job" || event.cat == "frame");
    events.sort_by(|a, b| a.ts.total_cmp(&b.ts));

    let (mut by_loops, mut last_end_ns) = (BTreeMap::<_, Vec<_>>::new(), 0);
    for events in events.chunk_by(|_, next| next.cat == "job") {
        let mut frame: Vec<Pass> = Vec::new();
        for job in &events[1..] {
            let [start_ns, ns] = [job.ts, job.dur].map(|micros| (micros * 1e3).round() as u64);
            let gap_ns = start_ns.saturating_sub(last_end_ns);
            last_end_ns = start_ns + ns;
            match frame.last_mut() {
                Some(pass) if pass.stage == job.name && gap_ns <= MAX_GAP_IN_A_LOOP_NS => {
                    pass.item_ns.push(ns);
                }
                _ => frame.push(Pass {
                    stage: job.name.clone(),
                    serial_ns: gap_ns,
                    item_ns: vec![ns],
                }),
            }
        }
        let stages: Vec<_> = frame.iter().map(|pass| pass.stage.clone()).collect();
        if !stages.is_empty() && events[0].args.dropped_spans == 0 {
            by_loops.entry(stages).or_default().push(frame);
        }
    }
    let commonest = by_loops.into_values().max_by_key(Vec::len);
    Workload(commonest.expect("the trace has jobs"))
}

#[test]
fn jobs_are_grouped_into_loops_and_odd_or_incomplete_frames_are_left_out() {
    let mut events = Vec::new();
    for (ts, last_stage, dropped) in [(0, "b", 0), (100, "c", 0), (200, "b", 1), (300, "b", 0)] {
        events.push(json!({"cat": "frame", "ts": ts, "args": {"dropped_spans": dropped}}));
        for (name, start) in [("a", 10), ("a", 13), ("a", 20), (last_stage, 22)] {
            events.push(json!({"cat": "job", "name": name, "ts": ts + start, "dur": 2}));
        }
    }
    let Workload(frames) = parse(json!({"traceEvents": events}).to_string().as_bytes());
    assert_eq!(frames.len(), 2);
    let loops =
        (frames[0].iter()).map(|pass| (&pass.stage[..], pass.serial_ns, pass.item_ns.len()));
    assert!(loops.eq([("a", 10_000, 2), ("a", 5_000, 1), ("b", 0, 1)]));
}
