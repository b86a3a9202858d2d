//! The history as CSV.

use std::fmt::Display;

use super::Entry;
use crate::spreadsheet::{Column, to_csv};

pub(super) fn scores_csv<'a>(entries: impl Iterator<Item = Entry<'a>>) -> String {
    let columns: [Column<Entry>; _] = [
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
    ];
    to_csv(&columns, entries)
}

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
