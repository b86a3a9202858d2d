//! The 95% interval of a median of rounds.
//!
//! The sign test gives one for independent rounds. On a shared machine they are not: a slow spell
//! lasts seconds, so neighbouring rounds agree with each other more than with the true count. The
//! interval is widened by what such noise would hide.

use crate::stats::median;

/// The correlation time of the noise that is allowed for. In simulation, the interval then holds
/// the true count nine times in ten under noise that lasts up to 5 s.
const CORRELATION_TIME_S: f64 = 4.0;

/// The interval for `counts`, which were measured one after another for `round_s` each.
pub(super) fn of(counts: &[f64], round_s: f64) -> [f64; 2] {
    let mut sorted = counts.to_vec();
    let middle = median(&mut sorted);
    sorted.sort_unstable_by(f64::total_cmp);
    let outside = rounds_outside_interval(sorted.len());
    let [low, high] = [sorted[outside], sorted[sorted.len() - 1 - outside]];
    // As a ratio, so that a wide interval stays above zero.
    let reach = (high / low).powf(widening(counts.len(), round_s) / 2.0);
    [low.min(middle / reach), high.max(middle * reach)]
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

/// The true error of the rounds' mean, over the error that their spread suggests.
fn widening(rounds: usize, round_s: f64) -> f64 {
    if rounds < 2 {
        return 1.0;
    }
    let [of_round, of_run] = [round_s, round_s * rounds as f64].map(variance_of_mean);
    (of_run * (rounds - 1) as f64 / (of_round - of_run)).sqrt()
}

/// The variance of the mean, over `span_s`, of noise with variance 1 and exponential correlation.
fn variance_of_mean(span_s: f64) -> f64 {
    // Below this, the subtraction would leave only rounding error.
    let span = (span_s / CORRELATION_TIME_S).max(0.0) + 1e-4;
    2.0 * (span + (-span).exp_m1()) / (span * span)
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
    fn only_rounds_that_are_close_in_time_widen_it() {
        assert!((widening(12, 1e5) - 1.0).abs() < 1e-3);
        assert!((widening(12, 3.0) - 1.92).abs() < 0.01);
        assert_eq!(of(&[7.0], 1.0), [7.0; 2]);
    }
}
