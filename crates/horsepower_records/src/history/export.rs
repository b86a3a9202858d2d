//! The history as CSV and JSON.

use std::fmt::Display;

use serde::Serialize;

use crate::{Conditions, RunResult, Skipped, format::FORMAT, spreadsheet::Column};

/// What `scores --json` writes.
#[derive(Serialize)]
pub(super) struct Report<'a, Entries> {
    format: u64,
    scores: Entries,
    skipped: Option<&'a Skipped>,
}

impl<'a, Entries> Report<'a, Entries> {
    pub fn new(scores: Entries, skipped: Option<&'a Skipped>) -> Self {
        Self {
            format: FORMAT,
            scores,
            skipped,
        }
    }
}

/// A result, with its place in the history.
#[derive(Serialize)]
pub(super) struct Entry {
    #[serde(flatten)]
    pub result: RunResult,
    /// Counted from 1.
    pub setup: usize,
    pub best: bool,
    pub number: usize,
}

impl Entry {
    /// The fields that are not the result's own.
    pub const ADDED_FIELDS: [&str; 3] = ["setup", "best", "number"];

    fn condition<T: Display>(&self, field: fn(&Conditions) -> Option<T>) -> String {
        text(optional(self.result.conditions.as_ref().and_then(field)))
    }
}

/// New columns go at the end, so that scripts which count them go on working.
pub(super) const COLUMNS: &[Column<Entry>] = &[
    ("date", |entry| optional(entry.result.date)),
    ("label", |entry| text(optional(entry.result.label.as_ref()))),
    ("workload", |entry| entry.result.setup.workload.to_string()),
    ("method", |entry| entry.result.method.to_string()),
    ("outcome", |entry| entry.result.outcome.to_string()),
    ("horses", |entry| optional(entry.result.horses)),
    ("interval_low", |entry| {
        optional(entry.result.interval.map(|[low, _]| low))
    }),
    ("interval_high", |entry| {
        optional(entry.result.interval.map(|[_, high]| high))
    }),
    ("drift", |entry| optional(entry.result.drift)),
    ("setup", |entry| entry.setup.to_string()),
    ("best", |entry| entry.best.to_string()),
    ("target_fps", |entry| {
        entry.result.setup.target_fps.to_string()
    }),
    ("threads", |entry| entry.result.setup.threads.to_string()),
    ("kernel", |entry| text(&entry.result.setup.kernel)),
    ("limited_by", |entry| {
        entry.result.limited_by.to_string().to_lowercase()
    }),
    ("mean_ms", |entry| entry.result.frame_ms.mean.to_string()),
    ("p50_ms", |entry| entry.result.frame_ms.p50.to_string()),
    ("p99_ms", |entry| entry.result.frame_ms.p99.to_string()),
    ("model", |entry| text(&entry.result.setup.model.name)),
    ("vertices", |entry| {
        entry.result.setup.model.vertices.to_string()
    }),
    ("joints", |entry| {
        entry.result.setup.model.joints.to_string()
    }),
    ("settings", |entry| text(&entry.result.setup.settings)),
    ("render_size", |entry| optional(entry.result.render_size())),
    ("machine", |entry| text(&entry.result.setup.machine)),
    ("adapter", |entry| {
        text(optional(entry.result.setup.adapter.as_ref()))
    }),
    ("version", |entry| text(&entry.result.version)),
    ("number", |entry| entry.number.to_string()),
    ("cause", |entry| {
        optional(entry.result.cause.map(|cause| cause.name()))
    }),
    ("interference", |entry| {
        optional(entry.result.interference())
    }),
    ("repeated_rounds", |entry| {
        optional(entry.result.repeated_rounds)
    }),
    ("single_horses", |entry| {
        optional(entry.result.single.as_ref().map(|one| one.horses))
    }),
    ("single_low", |entry| {
        optional(entry.result.single.as_ref().map(|one| one.interval[0]))
    }),
    ("single_high", |entry| {
        optional(entry.result.single.as_ref().map(|one| one.interval[1]))
    }),
    ("single_outcome", |entry| {
        optional(entry.result.single.as_ref().map(|one| one.outcome))
    }),
    ("speedup", |entry| {
        optional(entry.result.single.as_ref().and_then(|one| one.speedup))
    }),
    ("passes", |entry| {
        optional(Some(entry.result.passes.len()).filter(|&count| count > 0))
    }),
    ("stability", |entry| optional(entry.result.stability)),
    ("os_version", |entry| {
        entry.condition(|known| known.os_version.clone())
    }),
    ("memory_bytes", |entry| {
        entry.condition(|known| known.memory_bytes)
    }),
    ("clock_mhz", |entry| {
        entry.condition(|known| known.clock_mhz)
    }),
    ("max_clock_mhz", |entry| {
        entry.condition(|known| known.max_clock_mhz)
    }),
    ("power_source", |entry| {
        entry.condition(|known| known.power_source)
    }),
    ("power_mode", |entry| {
        entry.condition(|known| known.power_mode.clone())
    }),
    ("virtual_machine", |entry| {
        entry.condition(|known| known.virtual_machine)
    }),
];

fn optional(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Escapes text that a spreadsheet would run as a formula. Quotes do not stop that, but `'` does.
fn text(value: impl Display) -> String {
    let value = value.to_string();
    let is_formula =
        value.starts_with(['\t', '\r']) || value.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula {
        format!("'{value}")
    } else {
        value
    }
}
