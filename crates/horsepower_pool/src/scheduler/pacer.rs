//! How many items make a job.

/// A shorter job would spend several percent of its time on being claimed and timed.
const SHORTEST_JOB_NS: f32 = 2_000.0;
/// The first job in a lane is this fraction of a full one, in case items have become dearer.
const PROBE_DIVISOR: u32 = 64;
/// Each job is at most this many times the one before, so two probes lead to a full job.
const GROWTH: u32 = 8;
/// Until a stage's cost is known, a job is at most this fraction of a lane.
const FIRST_BATCH_DIVISOR: u32 = 64;
/// A stage's expected item cost is at most this many times its mean.
const MAX_CAUTION: f32 = 8.0;
/// How fast the expected cost follows a batch's dearest job, which may just have been interrupted.
const CAUTION_GROWTH: f32 = 2.0;
/// Stands in for a cost too small for the clock, so that a measured cost is never zero.
const CHEAPEST_ITEM_NS: f32 = 0.001;

/// What the jobs of one loop are cut by.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) job_ns: f32,
    /// The stage's expected item cost.
    pub(super) item_ns: Option<f32>,
}

/// Sizes the jobs that one thread takes from one lane.
pub(super) struct Pacer {
    job_ns: f32,
    stage_item_ns: f32,
    /// The stage's cost or this thread's last, whichever is dearer.
    item_ns: f32,
    /// The most items that the jobs so far justify.
    proven_items: u32,
    max_items: u32,
}

impl Pacer {
    pub(super) fn new(pace: Pace, lane_len: u32) -> Self {
        let item_ns = pace.item_ns.unwrap_or(CHEAPEST_ITEM_NS);
        let (proven_items, max_items) = match pace.item_ns {
            Some(_) => {
                let full_job = lane_len.min((pace.job_ns / item_ns) as u32);
                (full_job / PROBE_DIVISOR, u32::MAX)
            }
            None => (1, lane_len / FIRST_BATCH_DIVISOR),
        };
        Self {
            job_ns: pace.job_ns,
            stage_item_ns: item_ns,
            item_ns,
            proven_items,
            max_items,
        }
    }

    /// The size of the next job, from 1 to `remaining`.
    pub(super) fn job_items(&self, remaining: u32) -> u32 {
        let items_in = |ns: f32| (ns / self.item_ns) as u32;
        // Leaving half for others makes jobs shrink toward the end of a batch.
        let fair_share = (remaining / 2).max(items_in(SHORTEST_JOB_NS));
        fair_share
            .min(items_in(self.job_ns))
            .min(self.proven_items)
            .min(self.max_items)
            .clamp(1, remaining)
    }

    pub(super) fn record(&mut self, items: u32, ns: u64) {
        self.item_ns = self.stage_item_ns.max(ns as f32 / items as f32);
        self.proven_items = items.saturating_mul(GROWTH);
    }
}

impl Pace {
    /// A job's cost per item, if the job was long enough to say anything about the dearest items.
    pub(super) fn telling_item_ns(self, items: u32, ns: u64) -> Option<f32> {
        (ns as f32 >= self.job_ns / 2.0).then(|| ns as f32 / items as f32)
    }

    /// The item cost to expect next time: that of the dearest stretch, so that no job overruns there.
    pub(super) fn next_item_ns(self, mean_ns: f32, dearest_ns: f32) -> f32 {
        let mean_ns = mean_ns.max(CHEAPEST_ITEM_NS);
        let believed_ns = self.item_ns.map_or(dearest_ns, |expected_ns| {
            dearest_ns.min(expected_ns * CAUTION_GROWTH)
        });
        believed_ns.clamp(mean_ns, mean_ns * MAX_CAUTION)
    }
}
