//! Fits the rounds' measurements, and solves them for the count that meets the target.
//!
//! "Elasticity" is the slope of log time against log count: 1 if all the time is per horse.

use super::bracket::Sample;
use crate::stats::{mean, median};

/// Below this elasticity, time hardly depends on the count (as under vsync) and cannot be fitted.
const MIN_ELASTICITY: f64 = 0.05;
/// Above this, a slope is noise or a step rather than a cost.
const MAX_ELASTICITY: f64 = 2.0;
/// A round's answer stays within this factor of the counts that it measured.
const MAX_EXTRAPOLATION: f64 = 2.0;
/// A round whose frame time is off the target by more than this factor gives only a guess.
const MAX_TARGET_RATIO: f64 = 1.25;

/// A line through one round's points, in log time against log count.
#[derive(Clone, Copy, Debug)]
pub(super) struct Round {
    log_count: f64,
    log_time: f64,
    /// `None` if the round had only one count.
    elasticity: Option<f64>,
}

impl Round {
    /// Fits at least one point by least squares.
    pub fn fit(samples: &[Sample]) -> Self {
        let logs = || {
            samples
                .iter()
                .map(|sample| (sample.count.ln(), sample.time_s.ln()))
        };
        let (log_count, log_time) = (mean(logs().map(|log| log.0)), mean(logs().map(|log| log.1)));
        let covariance = mean(logs().map(|(count, time)| (count - log_count) * (time - log_time)));
        let variance = mean(logs().map(|(count, _)| (count - log_count).powi(2)));
        let varied = samples
            .iter()
            .any(|sample| sample.count != samples[0].count);
        Self {
            log_count,
            log_time,
            elasticity: varied.then(|| covariance / variance),
        }
    }

    /// Whether it was measured near the target time, or as near as `max_count` allows.
    pub fn is_on_target(&self, target_s: f64, max_count: u32) -> bool {
        let tolerance = MAX_TARGET_RATIO.ln();
        let error = self.log_time - target_s.ln();
        let near_max = self.log_count >= f64::from(max_count).ln() - tolerance;
        error <= tolerance && (error >= -tolerance || near_max)
    }
}

/// The count at which each round meets the target.
#[derive(Debug)]
pub(super) struct Fit {
    /// In the order measured; at least one.
    pub counts: Vec<f64>,
    /// Whether frame time depends on the count at all.
    pub responsive: bool,
}

impl Fit {
    /// Solves each round along the median slope of all: one round's own slope is too noisy.
    pub fn solve(rounds: &[Round], target_s: f64, bracket_elasticity: f64) -> Self {
        let mut slopes: Vec<f64> = rounds.iter().filter_map(|round| round.elasticity).collect();
        let measured = if slopes.is_empty() {
            bracket_elasticity
        } else {
            median(&mut slopes)
        };
        // Noise in the slope must not be allowed to multiply the noise in the times.
        let least = (bracket_elasticity / 2.0).clamp(MIN_ELASTICITY, 0.5);
        let elasticity = measured.clamp(least, MAX_ELASTICITY);
        let solve = |round: &Round| {
            let factor = ((target_s.ln() - round.log_time) / elasticity).exp();
            round.log_count.exp() * factor.clamp(MAX_EXTRAPOLATION.recip(), MAX_EXTRAPOLATION)
        };
        Self {
            counts: rounds.iter().map(solve).collect(),
            responsive: measured >= MIN_ELASTICITY,
        }
    }

    pub fn median(&self) -> f64 {
        median(&mut self.counts.clone())
    }

    /// The narrowest pair of order statistics that holds the median with 95% confidence.
    pub fn interval(&self) -> [f64; 2] {
        let mut sorted = self.counts.clone();
        sorted.sort_unstable_by(f64::total_cmp);
        let outside = rounds_outside_interval(sorted.len());
        [sorted[outside], sorted[sorted.len() - 1 - outside]]
    }

    /// The last round's count less the first's, as a share of the median.
    pub fn drift(&self) -> f64 {
        (self.counts[self.counts.len() - 1] - self.counts[0]) / self.median()
    }
}

/// How many rounds to leave out at each end (the sign test). Each round is below the true median with
/// probability 1/2, so this is the largest `k` for which `k` or fewer has a chance of at most 2.5%.
fn rounds_outside_interval(rounds: usize) -> usize {
    let mut exactly = 0.5_f64.powi(rounds as i32);
    let mut at_most = exactly;
    let mut outside = 0;
    loop {
        exactly *= (rounds - outside) as f64 / (outside + 1) as f64;
        at_most += exactly;
        if at_most > 0.025 {
            return outside;
        }
        outside += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_uses_the_sign_test_ranks() {
        let outside = [1, 2, 6, 8, 9, 11, 12, 20].map(rounds_outside_interval);
        assert_eq!(outside, [0, 0, 0, 0, 1, 1, 2, 5]);
    }

    #[test]
    fn a_power_law_is_solved_exactly() {
        let samples = [80.0, 100.0, 125.0].map(|count: f64| Sample {
            count,
            time_s: count.sqrt(),
        });
        let fit = Fit::solve(&[Round::fit(&samples)], 11.0, 0.5);
        assert!((fit.median() - 121.0).abs() < 1e-9);
    }
}
