//! Scores one after another, for `--minutes`.

use std::time::Duration;

use horsepower_budget::{Estimate, ScoreSearch};
use horsepower_records::Pass;

/// The passes that have ended.
pub struct Passes {
    length: Duration,
    /// The time in frames so far.
    elapsed: Duration,
    estimates: Vec<Estimate>,
    /// Those that gave a score.
    pub scored: Vec<Pass>,
    is_done: bool,
}

impl Passes {
    pub fn new(length: Duration) -> Self {
        Self {
            length,
            elapsed: Duration::ZERO,
            estimates: Vec::new(),
            scored: Vec::new(),
            is_done: false,
        }
    }

    /// Call it after `search` has observed the frame. It starts the next pass when one ends.
    pub fn observe(&mut self, frame_time: Duration, search: &mut ScoreSearch) {
        self.elapsed += frame_time;
        let Some(estimate) = search.finish() else {
            return;
        };
        if estimate.complete && estimate.count > 0 {
            let mut pass = Pass::new(self.elapsed.as_millis() as f64 / 1e3, estimate.count);
            pass.interference = estimate.cpus.interference;
            pass.clock_mhz = estimate.cpus.clock_mhz.map(|mhz| mhz.round() as u32);
            self.scored.push(pass);
        }
        self.estimates.push(estimate);
        // It ends with the pass that ends nearest to the time asked for.
        let mean_pass = self.elapsed / self.estimates.len() as u32;
        self.is_done = self.scored.is_empty() || self.elapsed + mean_pass / 2 >= self.length;
        if !self.is_done {
            *search = search.next_pass();
        }
    }

    pub fn progress(&self) -> f64 {
        self.elapsed.div_duration_f64(self.length).min(1.0)
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// The sustained score or, if there is none, the last pass. `None` until one has ended.
    pub fn estimate(&self) -> Option<Estimate> {
        Estimate::sustained(&self.estimates).or_else(|| self.estimates.last().cloned())
    }
}

#[cfg(test)]
mod tests {
    use horsepower_budget::Effort;

    use super::*;

    fn run(seconds: u64, fixed_cost: Duration) -> Passes {
        let mut passes = Passes::new(Duration::from_secs(seconds));
        let mut search = ScoreSearch::new(50.0, Effort::Pass, 1_000_000);
        while !passes.is_done() {
            let time = fixed_cost + Duration::from_micros(2) * search.count();
            search.observe(time);
            passes.observe(time, &mut search);
        }
        passes
    }

    #[test]
    fn the_passes_fill_the_time_asked_for_and_there_is_at_least_one() {
        let counts = [1, 14, 16, 30, 120].map(|seconds| run(seconds, Duration::ZERO).scored.len());
        assert_eq!(counts, [1, 1, 2, 3, 12]);
        assert_eq!(run(30, Duration::ZERO).estimate().unwrap().count, 10_000);
    }

    #[test]
    fn an_unreachable_target_ends_the_run_at_once() {
        let passes = run(600, Duration::from_millis(30));
        assert_eq!((passes.estimates.len(), passes.scored.len()), (1, 0));
        assert_eq!(passes.estimate().unwrap().count, 0);
    }
}
