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
pub(super) struct Line {
    log_count: f64,
    log_time: f64,
    /// `None` if the round had only one count.
    elasticity: Option<f64>,
}

impl Line {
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
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Fit {
    /// In the order measured; at least one.
    pub counts: Vec<f64>,
    /// Whether frame time depends on the count at all.
    pub responsive: bool,
}

impl Fit {
    /// Solves each round along the median slope of all: one round's own slope is too noisy.
    pub fn solve(rounds: &[Line], target_s: f64, bracket_elasticity: f64) -> Self {
        let mut slopes: Vec<f64> = rounds.iter().filter_map(|round| round.elasticity).collect();
        let measured = if slopes.is_empty() {
            bracket_elasticity
        } else {
            median(&mut slopes)
        };
        // Noise in the slope must not be allowed to multiply the noise in the times.
        let least = (bracket_elasticity / 2.0).clamp(MIN_ELASTICITY, 0.5);
        let elasticity = measured.clamp(least, MAX_ELASTICITY);
        let solve = |round: &Line| {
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

    /// The last round's count less the first's, as a share of the median.
    pub fn drift(&self) -> f64 {
        (self.counts[self.counts.len() - 1] - self.counts[0]) / self.median()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_law_is_solved_exactly() {
        let samples = [80.0, 100.0, 125.0].map(|count: f64| Sample {
            count,
            time_s: count.sqrt(),
        });
        let fit = Fit::solve(&[Line::fit(&samples)], 11.0, 0.5);
        assert!((fit.median() - 121.0).abs() < 1e-9);
    }
}
