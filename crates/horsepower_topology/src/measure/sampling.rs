//! How many samples to take, and how to summarise them.

use std::time::Duration;

/// How long to measure for.
#[derive(Clone, Copy)]
pub(super) struct Sampling {
    /// Busy time before the first sample, in which the core's clock rises.
    pub warm_up: Duration,
    /// Samples of each operation, and of the wake-up.
    pub samples: usize,
    /// Passes over the vectors in one sample.
    pub passes: u32,
}

impl Sampling {
    /// A sample takes tens of microseconds: much longer than reading the clock, and short enough
    /// that most are not interrupted.
    pub const FULL: Self = Self {
        warm_up: Duration::from_millis(100),
        samples: 201,
        passes: 256,
    };
}

/// The smallest value that `share` of the samples do not exceed, or NaN if there are none.
pub(super) fn quantile(samples: &mut [f64], share: f64) -> f64 {
    samples.sort_unstable_by(f64::total_cmp);
    let rank = (samples.len() as f64 * share).ceil() as usize;
    samples
        .get(rank.saturating_sub(1))
        .copied()
        .unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_by_nearest_rank() {
        let mut samples = Vec::from_iter((1..=201).rev().map(f64::from));
        assert_eq!(
            [0.5, 0.99].map(|share| quantile(&mut samples, share)),
            [101.0, 199.0]
        );
    }
}
