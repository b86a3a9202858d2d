//! Chooses how many items go into each job of a loop.

/// A shorter job would spend several percent of its time being claimed and timed.
const MIN_JOB_NS: f32 = 2_000.0;
/// The first job in a range is a full job divided by this, in case items have become slower.
const FIRST_JOB_DIVISOR: u32 = 64;
/// Each job is at most this many times as large as the last, so the third can be a full job.
const MAX_JOB_GROWTH: u32 = 8;
/// Until a stage's cost is known, a job is at most the range's length divided by this.
const FIRST_BATCH_DIVISOR: u32 = 64;
/// A stage's expected item cost is at most this many times its mean.
const MAX_ESTIMATE_OVER_MEAN: f32 = 8.0;
/// The most that the expected cost grows in one batch. Its slowest job may just have been
/// interrupted.
const MAX_ESTIMATE_GROWTH: f32 = 2.0;
/// Replaces a cost that is too small for the clock, so that a measured cost is never zero.
const MIN_ITEM_NS: f32 = 0.001;

/// The target length of a loop's jobs, and the expected cost of an item.
#[derive(Clone, Copy)]
pub(super) struct JobTiming {
    pub(super) job_ns: f32,
    /// The stage's expected item cost.
    pub(super) item_ns: Option<f32>,
}

/// Sizes the jobs that one thread takes from one range.
pub(super) struct JobSizer {
    job_ns: f32,
    stage_item_ns: f32,
    /// The higher of the stage's item cost and the cost in this thread's last job.
    item_ns: f32,
    /// The most items in the next job, given the size of the last.
    growth_limit: u32,
    max_items: u32,
}

impl JobSizer {
    pub(super) fn new(timing: JobTiming, range_len: u32) -> Self {
        let item_ns = timing.item_ns.unwrap_or(MIN_ITEM_NS);
        let (growth_limit, max_items) = match timing.item_ns {
            // So short a range is two jobs: a third would cost more than it could save.
            Some(_) if item_ns * range_len as f32 <= MIN_JOB_NS => {
                (range_len.div_ceil(MAX_JOB_GROWTH), u32::MAX)
            }
            Some(_) => {
                let full_job = range_len.min((timing.job_ns / item_ns) as u32);
                (full_job / FIRST_JOB_DIVISOR, u32::MAX)
            }
            None => (1, range_len / FIRST_BATCH_DIVISOR),
        };
        Self {
            job_ns: timing.job_ns,
            stage_item_ns: item_ns,
            item_ns,
            growth_limit,
            max_items,
        }
    }

    /// The size of the next job, from 1 to `remaining`.
    pub(super) fn job_items(&self, remaining: u32) -> u32 {
        let items_in = |ns: f32| (ns / self.item_ns) as u32;
        // Leaving half for others makes jobs shrink toward the end of a batch.
        let fair_share = (remaining / 2).max(items_in(MIN_JOB_NS));
        fair_share
            .min(items_in(self.job_ns))
            .min(self.growth_limit)
            .min(self.max_items)
            .clamp(1, remaining)
    }

    pub(super) fn record(&mut self, items: u32, ns: u64) {
        self.item_ns = self.stage_item_ns.max(ns as f32 / items as f32);
        self.growth_limit = items.saturating_mul(MAX_JOB_GROWTH);
    }
}

impl JobTiming {
    /// A job's cost per item, if the job was long enough for that to be reliable.
    pub(super) fn reliable_item_ns(self, items: u32, ns: u64) -> Option<f32> {
        (ns as f32 >= self.job_ns / 2.0).then(|| ns as f32 / items as f32)
    }

    /// The item cost to expect in the next batch. It follows the slowest job, so that jobs do not
    /// overrun where the items are slowest.
    pub(super) fn next_item_ns(self, mean_ns: f32, max_ns: f32) -> f32 {
        let mean_ns = mean_ns.max(MIN_ITEM_NS);
        let capped_ns = self.item_ns.map_or(max_ns, |expected_ns| {
            max_ns.min(expected_ns * MAX_ESTIMATE_GROWTH)
        });
        capped_ns.clamp(mean_ns, mean_ns * MAX_ESTIMATE_OVER_MEAN)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;

    const TWO_PERCENT_OF_A_FRAME_NS: u64 = 1_000_000_000 / 30 / 50;

    /// A stage on one thread, with item costs in place of a clock.
    struct Simulation(JobTiming);

    impl Simulation {
        fn new() -> Self {
            Self(JobTiming {
                job_ns: Settings::with_threads(1).job_time.as_nanos() as f32,
                item_ns: None,
            })
        }

        /// The length of each job of a batch.
        fn batch(&mut self, count: u32, cost_ns: impl Fn(u32) -> u64) -> Vec<u64> {
            let mut sizer = JobSizer::new(self.0, count);
            let (mut next, mut max_ns, mut jobs) = (0, 0.0_f32, Vec::new());
            while next < count {
                let items = sizer.job_items(count - next);
                let ns = (next..next + items).map(&cost_ns).sum();
                sizer.record(items, ns);
                max_ns = max_ns.max(self.0.reliable_item_ns(items, ns).unwrap_or(0.0));
                jobs.push(ns);
                next += items;
            }
            let mean_ns = jobs.iter().sum::<u64>() as f32 / count as f32;
            self.0.item_ns = Some(self.0.next_item_ns(mean_ns, max_ns));
            jobs
        }
    }

    fn overruns(jobs: &[u64]) -> usize {
        (jobs.iter().filter(|&&ns| ns > TWO_PERCENT_OF_A_FRAME_NS)).count()
    }

    #[test]
    fn no_job_of_even_items_overruns_from_the_first_batch_on() {
        for (count, ns) in [
            (1, 100),
            (2, 600_000),
            (1_000_000, 3),
            (20_000, 1_500),
            (300, 90_000),
        ] {
            let mut stage = Simulation::new();
            for _ in 0..3 {
                assert_eq!(
                    overruns(&stage.batch(count, |_| ns)),
                    0,
                    "{count} of {ns} ns"
                );
            }
        }
    }

    #[test]
    fn under_one_job_in_a_hundred_overruns_on_uneven_items() {
        let shapes: [(&str, fn(u32) -> u64); _] = [
            ("ramp", |item| u64::from(item) / 5),
            ("step", |item| if item < 18_000 { 300 } else { 9_000 }),
            (
                "stripes",
                |item| if item / 500 % 4 == 0 { 6_000 } else { 200 },
            ),
            ("rare long items", |item| {
                if item % 997 == 0 { 200_000 } else { 1_000 }
            }),
        ];
        for (name, shape) in shapes {
            let mut stage = Simulation::new();
            let jobs: Vec<u64> = (0..10).flat_map(|_| stage.batch(20_000, shape)).collect();
            assert!(overruns(&jobs) * 100 < jobs.len(), "{name}");
        }
    }

    #[test]
    fn no_job_overruns_when_a_stage_becomes_a_hundred_times_slower() {
        let mut stage = Simulation::new();
        stage.batch(20_000, |_| 20);
        assert_eq!(overruns(&stage.batch(20_000, |_| 2_000)), 0);
    }

    #[test]
    fn a_stage_that_becomes_cheaper_returns_to_full_jobs() {
        let mut stage = Simulation::new();
        stage.batch(20_000, |_| 100_000);
        stage.batch(20_000, |_| 1_000);
        let jobs = stage.batch(20_000, |_| 1_000);
        assert_eq!(jobs[jobs.len() / 2], 166_000);
    }

    #[test]
    fn jobs_shrink_toward_the_end() {
        let mut stage = Simulation::new();
        stage.batch(20_000, |_| 1_000);
        let jobs = stage.batch(20_000, |_| 1_000);
        let full_jobs = &jobs[3..];
        assert!(full_jobs.is_sorted_by(|a, b| a >= b), "{jobs:?}");
        assert_eq!(full_jobs[0], 166_000);
        assert!(jobs[jobs.len() - 2] <= MIN_JOB_NS as u64);
    }

    #[test]
    fn trivial_items_are_not_timed_one_by_one() {
        let mut stage = Simulation::new();
        stage.batch(64, |_| 1);
        assert_eq!(stage.batch(64, |_| 1), [8, 56]);
    }
}
