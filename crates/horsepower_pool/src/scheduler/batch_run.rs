//! One thread's work on one batch: it runs jobs, times them and keeps its statistics.

use std::{mem, ptr};

use horsepower_topology::current_cpu;

use super::batch::{Batch, BatchKind};
use super::context::{self, Context};
use super::cost::Cost;
use super::job_source::{Job, JobSource};
use super::registry::Registry;
use super::shared_settings::Slowness;
use super::worker_state::WorkerState;
use crate::Stage;
use crate::clock::{now_ns, spin_until};

/// Runs jobs of `batch` as `thread` until every range is empty.
pub(super) fn drain(registry: &Registry, batch: &Batch<'_>, thread: usize) -> Cost {
    drain_for(None, now_ns(), registry, batch, thread)
}

/// As [`drain`], but it starts no job once its jobs have taken `limit_ns`. The first job is timed
/// from `started_ns`.
pub(super) fn drain_for(
    limit_ns: Option<u64>,
    started_ns: u64,
    registry: &Registry,
    batch: &Batch<'_>,
    thread: usize,
) -> Cost {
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
    let last_cpu = worker.replace_cpu(cpu);
    if last_cpu != cpu {
        registry.locations.move_thread(thread, last_cpu, cpu);
    }

    let timing = batch.kind.loop_plan().map(|plan| plan.timing);
    let mut jobs = JobSource::new(batch.split, timing, &registry.locations, thread, cpu);
    let mut run = BatchRun {
        batch,
        worker,
        slowness: registry.settings.slowness(thread),
        last_job_end_ns: started_ns,
        pending: PendingStats::default(),
    };
    while limit_ns.is_none_or(|limit_ns| jobs.cost().total_ns < limit_ns) {
        if batch.panic.has_happened() {
            batch.split.discard();
            break;
        }
        let Some(job) = jobs.claim() else { break };
        jobs.record(&job, run.run_job(&job));
    }
    run.flush_stats();
    jobs.cost()
}

struct BatchRun<'a> {
    batch: &'a Batch<'a>,
    worker: &'a WorkerState,
    slowness: Option<Slowness>,
    /// Also used as the start of the next job, which saves reading the clock.
    last_job_end_ns: u64,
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

impl BatchRun<'_> {
    /// Runs a job and returns how long it took, in nanoseconds.
    fn run_job(&mut self, Job { items, is_stolen }: &Job) -> u64 {
        let stage = match self.batch.kind {
            BatchKind::Loop(plan) => plan.stage,
            BatchKind::Scope(stages) => stages[items.start as usize],
        };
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
        self.pending.steals += u64::from(*is_stolen);
        self.pending.busy_ns += own_ns(self.last_job_end_ns);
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
