//! Summaries of frame times.

use std::time::Duration;

/// Counts within this share of each other have frame times that are hard to tell apart.
const SMALL_COUNT_CHANGE: f64 = 0.02;

/// The mean, median and 99th percentile of some frame times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FrameStats {
    /// The arithmetic mean.
    pub mean: Duration,
    /// The median, by nearest rank.
    pub p50: Duration,
    /// The 99th percentile, by nearest rank.
    pub p99: Duration,
}

impl FrameStats {
    /// Summarises frame times in any order. No frames give zeros.
    pub fn of(times: &[Duration]) -> Self {
        if times.is_empty() {
            return Self::default();
        }
        let mut sorted = times.to_vec();
        sorted.sort_unstable();
        let percentile = |percent: usize| sorted[(sorted.len() * percent).div_ceil(100) - 1];
        let sum = times
            .iter()
            .copied()
            .fold(Duration::ZERO, Duration::saturating_add);
        let frames = u32::try_from(times.len()).unwrap_or(u32::MAX);
        Self {
            mean: sum / frames,
            p50: percentile(50),
            p99: percentile(99),
        }
    }
}

/// Whether `to` is at most slightly below `from`, so that timings at one hold for the other.
pub(crate) fn is_small_drop(from: u32, to: u32) -> bool {
    f64::from(to) >= f64::from(from) * (1.0 - SMALL_COUNT_CHANGE)
}

/// The median of at least one value. Reorders them.
pub(crate) fn median(values: &mut [f64]) -> f64 {
    let len = values.len();
    let (below, &mut upper, _) = values.select_nth_unstable_by(len / 2, f64::total_cmp);
    match below.iter().copied().reduce(f64::max) {
        Some(lower) if len.is_multiple_of(2) => lower.midpoint(upper),
        _ => upper,
    }
}

/// The mean of at least one value.
pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let len = values.len();
    values.sum::<f64>() / len as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stats_ms(times: impl IntoIterator<Item = u64>) -> [f64; 3] {
        let times: Vec<_> = times.into_iter().map(Duration::from_millis).collect();
        let stats = FrameStats::of(&times);
        [stats.mean, stats.p50, stats.p99].map(|time| time.as_micros() as f64 / 1e3)
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        assert_eq!(stats_ms([]), [0.0; 3]);
        assert_eq!(stats_ms([7]), [7.0; 3]);
        assert_eq!(stats_ms([30, 10]), [20.0, 10.0, 30.0]);
        assert_eq!(stats_ms((1..=200).rev()), [100.5, 100.0, 198.0]);
    }

    #[test]
    fn an_even_median_is_between_the_middle_two() {
        assert_eq!(median(&mut [9.0, 1.0, 2.0, 4.0]), 3.0);
        assert_eq!(median(&mut [9.0, 1.0, 2.0]), 2.0);
    }
}
