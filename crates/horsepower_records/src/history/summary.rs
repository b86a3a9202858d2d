//! The little that the table needs of a result, and a fast way to read it.

use horsepower_budget::{Cause, Limit};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_128;

use crate::{
    Conditions, FrameMs, Method, Outcome, Pass, RunResult, SingleThread, StageMs, format::FORMAT,
};

/// One result in the table, apart from its set-up.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Summary {
    pub date: Option<Timestamp>,
    pub horses: Option<u32>,
    pub interval: Option<[u32; 2]>,
    pub frame_interval_ms: Option<[f64; 2]>,
    pub outcome: Outcome,
    pub method: Method,
    pub is_simulated: bool,
    pub label: Option<String>,
}

impl Summary {
    pub fn of(result: &RunResult) -> Self {
        Self {
            date: result.date,
            horses: result.horses,
            interval: result.interval,
            frame_interval_ms: result.frame_interval_ms,
            outcome: result.outcome,
            method: result.method,
            is_simulated: result.simulated_gpu_ms.is_some(),
            label: result.label.clone(),
        }
    }

    /// The summary of a line as Horsepower writes it, and a hash of its set-up's text, which is not
    /// checked. `None` leaves the line to [`RunResult::parse`].
    pub fn parse_fast(line: &str) -> Option<(Self, u128)> {
        let line: Line = serde_json::from_str(line).ok()?;
        let is_sound = line.format == FORMAT
            && (line.horses.is_some() || !line.outcome.has_count())
            && line.interval.is_none_or(|[low, high]| low <= high);
        let drawn = line.horses_drawn.and(line.triangles_drawn);
        let setup = [
            line.workload.get(),
            line.target_fps.get(),
            line.threads.get(),
            line.kernel.get(),
            line.model.get(),
            line.settings.get(),
            line.debug_build.get(),
            line.machine.get(),
            line.adapter.get(),
            drawn.and(line.render_size).map_or("", RawValue::get),
        ];
        let summary = Self {
            date: line.date,
            horses: line.horses,
            interval: line.interval,
            frame_interval_ms: line.frame_interval_ms,
            outcome: line.outcome,
            method: line.method,
            is_simulated: line.simulated_gpu_ms.is_some(),
            label: line.label,
        };
        is_sound.then(|| (summary, xxh3_128(setup.join(",").as_bytes())))
    }
}

/// The fields of a [`RunResult`], with the set-up left as text. Most of the time in parsing a
/// result goes to its set-up, which a history repeats on many lines.
#[derive(Deserialize)]
#[expect(
    dead_code,
    reason = "fields are parsed so that a damaged one is noticed"
)]
struct Line<'a> {
    format: u64,
    outcome: Outcome,
    cause: Option<Cause>,
    horses: Option<u32>,
    interval: Option<[u32; 2]>,
    method: Method,
    #[serde(default)]
    rounds: Vec<u32>,
    drift: Option<f64>,
    repeated_rounds: Option<u32>,
    interference: Option<f64>,
    single: Option<SingleThread>,
    #[serde(default)]
    passes: Vec<Pass>,
    stability: Option<f64>,
    limited_by: Limit,
    frame_ms: FrameMs,
    frame_interval_ms: Option<[f64; 2]>,
    stage_ms: StageMs,
    state_hash: Option<&'a str>,
    horses_drawn: Option<f64>,
    triangles_drawn: Option<f64>,
    render_size: Option<&'a RawValue>,
    far_field: Option<&'a str>,
    horses_far: Option<f64>,
    upload_bytes: Option<f64>,
    simulated_gpu_ms: Option<f64>,
    workload: &'a RawValue,
    target_fps: &'a RawValue,
    threads: &'a RawValue,
    kernel: &'a RawValue,
    model: &'a RawValue,
    settings: &'a RawValue,
    debug_build: &'a RawValue,
    machine: &'a RawValue,
    adapter: &'a RawValue,
    conditions: Option<Conditions>,
    label: Option<String>,
    date: Option<Timestamp>,
    version: &'a str,
}
