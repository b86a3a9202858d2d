//! Formats numbers and names for display.

use std::time::Duration;

use horsepower_budget::Limit;
pub(crate) use horsepower_settings::format::{count, plural};
use horsepower_topology::Topology;

/// `950`, `12.5k`, `2M`: for axes, where there is little room.
pub(crate) fn short_count(value: f64) -> String {
    let (scaled, suffix) = match value {
        1e6.. => (value / 1e6, "M"),
        1e3.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    format!("{}{suffix}", (scaled * 100.0).round() / 100.0)
}

/// `0.048 ms`, `33.3 ms`, `1.25 s`. Parts of a frame share one unit, so they compare at a glance.
pub(crate) fn time(duration: Duration) -> String {
    match milliseconds(duration) {
        0.0 => "0 ms".to_owned(),
        ..0.001 => "<0.001 ms".to_owned(),
        ms @ ..0.0995 => format!("{ms:.3} ms"),
        ms @ ..999.5 => three_digits(ms, "ms"),
        ms => three_digits(ms / 1e3, "s"),
    }
}

/// Three digits in the unit that suits: `96 B`, `1.50 MiB`.
pub(crate) fn bytes(value: u64) -> String {
    if value < 1024 {
        return format!("{value} B");
    }
    let mut scaled = value as f64 / 1024.0;
    for unit in ["KiB", "MiB", "GiB"] {
        if scaled.round() < 1024.0 {
            return three_digits(scaled, unit);
        }
        scaled /= 1024.0;
    }
    three_digits(scaled, "TiB")
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}

/// A mean count, with a decimal only where that matters.
pub(crate) fn rate(value: f64) -> String {
    if value < 9.95 {
        format!("{}", (value * 10.0).round() / 10.0)
    } else {
        count(value.round() as u64)
    }
}

/// A setting: `12,500`, `59.94`.
pub(crate) fn number(value: f64) -> String {
    if !value.is_finite() {
        "–".to_owned()
    } else if value >= 1000.0 {
        count(value.round() as u64)
    } else {
        format!("{}", (value * 100.0).round() / 100.0)
    }
}

/// The least of 1, 2, 5, 10, 20… (or 0.5, 0.2…) that reaches `least`.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    power
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|times| times * power >= least)
            .unwrap_or(10.0)
}

/// `the GPU`, `memory`
pub(crate) fn limit(limit: Limit) -> String {
    match limit {
        Limit::Cpu | Limit::Gpu | Limit::Display | Limit::Cap => format!("the {limit}"),
        _ => limit.to_string(),
    }
}

/// A job thread, named as in the timeline.
pub(crate) fn thread(index: usize) -> String {
    if index == 0 {
        "main".to_owned()
    } else {
        format!("worker {index}")
    }
}

/// The index of the worker that [`thread`] gives this name.
pub(crate) fn worker_index(name: &str) -> Option<usize> {
    name.strip_prefix("worker ")?.parse().ok()
}

/// A core class. On a machine with only one, “performance” would mislead.
pub(crate) fn class(topology: &Topology, index: usize) -> String {
    let class = &topology.classes()[index];
    if topology.is_hybrid() || class.rank > 0 {
        class.name.replace('_', " ")
    } else {
        "all alike".to_owned()
    }
}

fn three_digits(value: f64, unit: &str) -> String {
    let decimals = match value {
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{value:.decimals$} {unit}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_in_threes() {
        let texts = [0, 999, 1000, 123_456, 1_234_567].map(count);
        assert_eq!(texts, ["0", "999", "1,000", "123,456", "1,234,567"]);
        assert_eq!(
            [950.0, 12_500.0, 2e6].map(short_count),
            ["950", "12.5k", "2M"]
        );
        assert_eq!(
            [0.0, 0.26, 3.0, 9.99, 1234.4].map(rate),
            ["0", "0.3", "3", "10", "1,234"]
        );
    }

    #[test]
    fn rounding_up_moves_to_the_next_unit() {
        let texts = [0, 48, 48_000, 99_960, 999_700, 92_668_000, 999_700_000]
            .map(|ns| time(Duration::from_nanos(ns)));
        assert_eq!(
            texts,
            [
                "0 ms",
                "<0.001 ms",
                "0.048 ms",
                "0.10 ms",
                "1.00 ms",
                "92.7 ms",
                "1.00 s"
            ]
        );
        assert_eq!(
            [96, 1023, 1024, 3 << 19].map(bytes),
            ["96 B", "1023 B", "1.00 KiB", "1.50 MiB"]
        );
    }
}
