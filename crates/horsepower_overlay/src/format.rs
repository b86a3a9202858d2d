//! Formats numbers and names for display.

use std::time::Duration;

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

/// Three digits in the unit that suits: `48 ns`, `1.25 µs`, `33.3 ms`.
pub(crate) fn time(duration: Duration) -> String {
    scaled(duration.as_nanos() as f64, 1000.0, &["ns", "µs", "ms", "s"])
}

/// Three digits in the unit that suits: `96 B`, `1.50 MiB`.
pub(crate) fn bytes(value: u64) -> String {
    scaled(value as f64, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"])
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

/// Always in milliseconds, so that a column can be compared at a glance.
pub(crate) fn fixed_time(duration: Duration) -> String {
    format!("{:.1} ms", milliseconds(duration))
}

/// `12,500 µs`
pub(crate) fn microseconds(duration: Duration) -> String {
    format!("{} µs", count(duration.as_micros() as u64))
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

/// A job thread, named as in the timeline.
pub(crate) fn thread(index: usize) -> String {
    if index == 0 {
        "main".to_owned()
    } else {
        format!("worker {index}")
    }
}

/// A core class. On a machine with only one, “performance” would mislead.
pub(crate) fn class(topology: &Topology, index: usize) -> String {
    let class = &topology.classes()[index];
    if topology.is_hybrid() || class.rank > 0 {
        class.name.replace('_', " ")
    } else {
        "uniform".to_owned()
    }
}

fn scaled(mut value: f64, step: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value.round() >= step && unit + 1 < units.len() {
        value /= step;
        unit += 1;
    }
    let decimals = match value {
        _ if unit == 0 => 0,
        ..9.995 => 2,
        ..99.95 => 1,
        _ => 0,
    };
    format!("{value:.decimals$} {}", units[unit])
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
        let texts =
            [0, 48, 1250, 99_960, 999_700, 33_333_333].map(|ns| time(Duration::from_nanos(ns)));
        assert_eq!(
            texts,
            ["0 ns", "48 ns", "1.25 µs", "100 µs", "1.00 ms", "33.3 ms"]
        );
        assert_eq!(
            [96, 1023, 1024, 3 << 19].map(bytes),
            ["96 B", "1023 B", "1.00 KiB", "1.50 MiB"]
        );
    }
}
