//! One thread's work on one batch: it empties its own range, then steals from the nearest others.

use std::ops::Range;
use std::{mem, ptr};

use horsepower_topology::current_cpu;

use super::batch::{Batch, BatchKind};
use super::context::{self, Context};
use super::job_size::JobSizer;
use super::registry::Registry;
use super::shared_settings::Slowness;
use super::victim;
use super::work_range::{End, WorkRange};
use super::worker_state::WorkerState;
use crate::Stage;
use crate::clock::{now_ns, spin_until};

/// Runs jobs of `batch` as `thread` until every range is empty.
pub(super) fn drain(registry: &Registry, batch: &Batch<'_>, thread: usize) {
    let _context = Context {
        registry: registry.address(),
        thread,
        enclosing_slots: batch.enclosing_slots,
        in_loop: batch.in_loop,
    }
    .enter();
    let worker = registry.worker(thread);
    // A loom model must be repeatable, wherever the OS moves it.
    let cpu = current_cpu().filter(|_| !cfg!(loom));
    worker.set_cpu(cpu);

    let mut run = BatchRun {
        batch,
        worker,
        slowness: registry.settings.slowness(thread),
        last_job_end_ns: now_ns(),
        total_ns: 0,
        max_item_ns: 0.0,
        pending: PendingStats::default(),
    };
    // Threads share a range when they outnumber the CPUs or the items.
    let own = thread % batch.ranges.len();
    run.drain_range(&batch.ranges[own], End::Front);
    let cpu_of = |index| registry.worker(index).cpu();
    while let Some(victim) = victim::nearest(batch.ranges, own, &registry.topology, cpu, cpu_of) {
        run.drain_range(&batch.ranges[victim], End::Back);
    }
    run.flush_stats();
    batch.result.add_cost(run.total_ns, run.max_item_ns);
}

struct BatchRun<'a> {
    batch: &'a Batch<'a>,
    worker: &'a WorkerState,
    slowness: Option<Slowness>,
    /// Also used as the start of the next job, which saves reading the clock.
    last_job_end_ns: u64,
    total_ns: u64,
    max_item_ns: f32,
    pending: PendingStats<'a>,
}

/// Consecutive jobs of one stage that are yet to be added to the statistics.
#[derive(Default)]
struct PendingStats<'a> {
    stage: Option<&'a Stage>,
    jobs: u64,
    steals: u64,
    busy_ns: u64,
}

impl<'a> BatchRun<'a> {
    fn drain_range(&mut self, range: &WorkRange, end: End) {
        match self.batch.kind {
            BatchKind::Loop(stage, timing) => {
                let mut sizer = JobSizer::new(timing, range.len());
                while let Some(items) = self.claim(range, end, |len| sizer.job_items(len)) {
                    let count = items.end - items.start;
                    let ns = self.run_job(stage, items, end);
                    sizer.record(count, ns);
                    if let Some(item_ns) = timing.reliable_item_ns(count, ns) {
                        self.max_item_ns = self.max_item_ns.max(item_ns);
                    }
                }
            }
            BatchKind::Scope(stages) => {
                while let Some(item) = self.claim(range, end, |_| 1) {
                    self.run_job(stages[item.start as usize], item, end);
                }
            }
        }
    }

    /// Claims the next job in `range`. After a panic it discards the remaining items instead.
    fn claim(
        &self,
        range: &WorkRange,
        end: End,
        amount: impl Fn(u32) -> u32,
    ) -> Option<Range<u32>> {
        if self.batch.result.has_panicked() {
            range.claim(end, |len| len);
            return None;
        }
        range.claim(end, amount)
    }

    /// Runs a job and returns how long it took, in nanoseconds.
    fn run_job(&mut self, stage: &'a Stage, items: Range<u32>, end: End) -> u64 {
        let started_ns = self.last_job_end_ns;
        let nested_before_ns = context::nested_ns();
        let _profiled = horsepower_profile::job_scope(stage.name());
        self.batch.run(items.start as usize..items.end as usize);
        self.last_job_end_ns = now_ns();

        // A nested batch's jobs are slowed and counted on their own.
        let nested_ns = context::nested_ns() - nested_before_ns;
        let own_ns = |end_ns: u64| (end_ns - started_ns).saturating_sub(nested_ns);
        if let Some(slowness) = self.slowness {
            let delay_ns =
                slowness.delay_ns(own_ns(self.last_job_end_ns), self.worker.next_job_number());
            spin_until(self.last_job_end_ns + delay_ns, || false);
            self.last_job_end_ns = now_ns();
        }

        let same_stage = self.pending.stage.is_some_and(|last| ptr::eq(last, stage));
        if !same_stage {
            self.flush_stats();
            self.pending.stage = Some(stage);
        }
        self.pending.jobs += 1;
        self.pending.steals += u64::from(end == End::Back);
        self.pending.busy_ns += own_ns(self.last_job_end_ns);
        self.total_ns += self.last_job_end_ns - started_ns;
        self.last_job_end_ns - started_ns
    }

    fn flush_stats(&mut self) {
        let pending = mem::take(&mut self.pending);
        let Some(stage) = pending.stage else { return };
        (self.worker.counters).add_jobs(
            stage.name(),
            pending.jobs,
            pending.steals,
            pending.busy_ns,
        );
        if !self.batch.in_loop {
            stage.add_wall_ns(pending.busy_ns);
        }
    }
}
