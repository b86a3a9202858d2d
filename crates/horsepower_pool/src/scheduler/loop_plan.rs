//! Plans a loop from its stage's estimates, and updates them from the loop's measured cost.

use super::cost::Cost;
use super::job_size::JobTiming;
use crate::Stage;

/// The least work that is worth a thread. Passing work to another core and back costs about this.
const MIN_SHARE_NS: f32 = 2_000.0;
/// An owner that began a loop alone shares the rest once it has worked for this long.
pub(super) const ALONE_LIMIT_NS: u64 = 4 * MIN_SHARE_NS as u64;
/// How much of a long batch a stage still remembers one batch later. A stage that has both short
/// and long loops must go on sharing them.
const PEAK_DECAY: f32 = 0.75;

#[derive(Clone, Copy)]
pub(super) struct LoopPlan<'a> {
    pub(super) stage: &'a Stage,
    pub(super) timing: JobTiming,
}

impl<'a> LoopPlan<'a> {
    pub(super) fn new(stage: &'a Stage, job_ns: f32) -> Self {
        let item_ns = stage.item_ns();
        let timing = JobTiming { job_ns, item_ns };
        Self { stage, timing }
    }

    /// How many threads a loop of `items` can keep busy; at least one.
    pub(super) fn useful_threads(&self, items: u32) -> usize {
        let Some(item_ns) = self.timing.item_ns else {
            return usize::MAX;
        };
        let expected_ns = (item_ns * items as f32).max(self.stage.peak_batch_ns());
        ((expected_ns / MIN_SHARE_NS) as usize).max(1)
    }

    /// Updates the stage's estimates, after `items` have run at `cost`.
    pub(super) fn learn(&self, items: u32, cost: Cost) {
        let (stage, total_ns) = (self.stage, cost.total_ns as f32);
        let mean_ns = total_ns / items as f32;
        stage.set_item_ns(self.timing.next_item_ns(mean_ns, cost.max_item_ns));
        stage.set_peak_batch_ns(total_ns.max(stage.peak_batch_ns() * PEAK_DECAY));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(stage: &Stage) -> LoopPlan<'_> {
        LoopPlan::new(stage, 166_000.0)
    }

    fn run(stage: &Stage, items: u32, total_ns: u64) {
        let max_item_ns = 0.0;
        let cost = Cost {
            total_ns,
            max_item_ns,
        };
        plan(stage).learn(items, cost);
    }

    #[test]
    fn a_loop_gets_a_thread_for_each_two_microseconds() {
        let stage = Stage::new("loop");
        assert_eq!(plan(&stage).useful_threads(1), usize::MAX);
        run(&stage, 100, 1_000);
        let threads = [1, 399, 400, 20_000].map(|items| plan(&stage).useful_threads(items));
        assert_eq!(threads, [1, 1, 2, 100]);
    }

    #[test]
    fn a_short_loop_does_not_hide_a_long_one_of_the_same_stage() {
        let stage = Stage::new("mixed");
        run(&stage, 64, 1_000_000);
        run(&stage, 64, 100);
        assert!(plan(&stage).useful_threads(64) >= 64);
        (0..20).for_each(|_| run(&stage, 64, 100));
        assert_eq!(plan(&stage).useful_threads(64), 1);
    }
}
