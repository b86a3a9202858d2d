//! Runs batches on the pool's threads. `README.md`, beside this file, explains how.

mod batch;
mod batch_run;
mod batch_slots;
mod context;
mod job_size;
mod registry;
mod shared_settings;
mod sleep;
mod slot_set;
mod victim;
mod work_range;
mod worker_state;

use std::ops::Range;
use std::slice;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_utils::CachePadded;
use horsepower_topology::Topology;

use self::batch::{Batch, BatchKind, BatchResult, Body};
use self::batch_slots::{BatchSlots, OpenBatch, Reservation};
pub(crate) use self::context::Context;
use self::job_size::JobTiming;
use self::registry::Registry;
use self::sleep::{Parker, wake_fence};
use self::slot_set::SlotSet;
use self::worker_state::WorkerState;
use crate::clock::{now_ns, spin_until};
use crate::stats::Stopwatch;
use crate::{MAX_THREADS, Settings, Stage, ThreadStats, background};

/// What a pool's callers and workers share.
pub(crate) struct Scheduler {
    slots: BatchSlots,
    registry: Registry,
    parallel_time: CachePadded<Stopwatch>,
}

impl Scheduler {
    /// A scheduler whose only thread is the caller.
    pub(crate) fn new(topology: Arc<Topology>) -> Self {
        Self {
            slots: BatchSlots::new(topology.logical_cpus().clamp(1, MAX_THREADS)),
            registry: Registry::new(topology),
            parallel_time: CachePadded::default(),
        }
    }

    pub(crate) fn topology(&self) -> &Topology {
        &self.registry.topology
    }

    pub(crate) fn threads(&self) -> usize {
        self.registry.active()
    }

    pub(crate) fn parallel_time(&self) -> Duration {
        self.parallel_time.elapsed()
    }

    pub(crate) fn thread_stats(&self) -> impl Iterator<Item = ThreadStats> {
        (0..self.threads()).map(|thread| self.registry.worker(thread).stats())
    }

    /// Applies `settings`, and wakes the `started` threads to see them. At least `settings.threads`
    /// must have been started.
    pub(crate) fn configure(&self, settings: &Settings, started: usize) {
        self.registry
            .settings
            .set(settings, self.topology().threads_for(settings.placement));
        self.registry.set_active(settings.threads, started);
    }

    /// Makes each of the `started` threads return from [`Self::run_worker`].
    pub(crate) fn shut_down(&self, started: usize) {
        self.registry.set_active(0, started);
    }

    /// Allocates a worker's state, before its thread starts.
    pub(crate) fn add_worker(&self, thread: usize) {
        self.registry.worker(thread);
    }

    /// A worker's main loop. It calls `place` at the start, and again after each change of
    /// settings.
    pub(crate) fn run_worker(&self, thread: usize, place: impl Fn()) {
        let worker = self.registry.worker(thread);
        loop {
            let revision = self.registry.revision();
            let active = self.registry.active();
            if active == 0 {
                return;
            }
            place();
            let settings_changed = || self.registry.revision() != revision;
            let work = || (thread < active).then(|| self.slots.find_open(SlotSet::default()))?;
            while !settings_changed() {
                if let Some(slot) = work() {
                    // A batch that began after a change is never run under the old settings.
                    self.help(slot, SlotSet::default(), thread, || !settings_changed());
                } else if self.idle(worker, &worker.parker, || {
                    settings_changed() || work().is_some()
                }) {
                    self.wake_more_workers();
                }
            }
        }
    }

    /// Runs `body` on disjoint ranges that cover `0..count`. Each range is one job.
    pub(crate) fn run_loop(&self, stage: &Stage, count: usize, body: Body<'_>) {
        self.run(count, body, |_| {
            let timing = JobTiming {
                job_ns: self.registry.settings.job_ns(),
                item_ns: stage.item_ns(),
            };
            BatchKind::Loop(stage, timing)
        });
    }

    /// Runs `body` on disjoint ranges that cover the indices of `stages`. Each index is one job.
    pub(crate) fn run_scope(&self, stages: &[&Stage], body: Body<'_>) {
        self.run(stages.len(), body, |first| {
            BatchKind::Scope(&stages[first..])
        });
    }

    fn run<'a>(&self, count: usize, body: Body<'_>, kind: impl Fn(usize) -> BatchKind<'a>) {
        // A work range holds 32-bit indices, so a longer loop runs as several batches.
        for first in (0..count).step_by(u32::MAX as usize) {
            let items = u32::try_from(count - first).unwrap_or(u32::MAX);
            let body = |range: Range<usize>| body(first + range.start..first + range.end);
            if background::is_current_thread() {
                body(0..items as usize);
            } else {
                self.run_batch(kind(first), items, &body);
            }
        }
    }

    fn run_batch(&self, kind: BatchKind<'_>, count: u32, body: Body<'_>) {
        let caller = Some(Context::current())
            .filter(|context| context.registry == self.registry.address())
            .unwrap_or_default();
        let outermost_loop = match kind {
            BatchKind::Loop(stage, _) if count > 1 && !caller.in_loop => Some(stage),
            _ => None,
        };
        let _parallel = outermost_loop.map(|_| self.parallel_time.start());
        let (started_ns, nested_ns) = (now_ns(), context::nested_ns());

        let threads = self.threads().min(count as usize);
        let slot = (threads > 1)
            .then(|| self.slots.reserve(caller.enclosing_slots))
            .flatten();
        let private_range = CachePadded::default();
        let result = BatchResult::default();
        let batch = Batch {
            kind,
            ranges: (slot.as_ref())
                .map_or(slice::from_ref(&private_range), |slot| slot.ranges(threads)),
            enclosing_slots: slot
                .as_ref()
                .map_or(caller.enclosing_slots, Reservation::enclosing_slots),
            in_loop: caller.in_loop || outermost_loop.is_some(),
            body,
            result: &result,
        };
        batch.split_evenly(count);
        match slot {
            Some(slot) => self.run_with_helpers(slot, &batch, caller, threads - 1),
            None => batch_run::drain(&self.registry, &batch, caller.thread),
        }

        let wall_ns = now_ns() - started_ns;
        context::set_nested_ns(nested_ns + wall_ns);
        if let Some(stage) = outermost_loop {
            stage.add_wall_ns(wall_ns);
        }
        result.finish(kind, count);
    }

    /// Works through `batch` together with up to `helpers` other threads.
    fn run_with_helpers(
        &self,
        mut slot: Reservation<'_>,
        batch: &Batch<'_>,
        caller: Context,
        helpers: usize,
    ) {
        let work = || {
            let fenced = wake_fence();
            self.registry.wake_workers(helpers, fenced);
            self.slots.wake_owners(caller.enclosing_slots, fenced);
            batch_run::drain(&self.registry, batch, caller.thread);
        };
        // Only batches nested in this one may be joined: other work could delay the return without
        // bound, or need a lock that the caller holds.
        let nested = || self.slots.find_open(batch.enclosing_slots);
        let wait = |open_batch: &OpenBatch<'_>| match nested() {
            Some(slot) => self.help(slot, batch.enclosing_slots, caller.thread, || true),
            None => {
                let ready = || open_batch.has_no_helpers() || nested().is_some();
                self.idle(
                    self.registry.worker(caller.thread),
                    open_batch.parker(),
                    ready,
                );
            }
        };
        slot.publish(batch, work, wait);
    }

    fn help(&self, slot: usize, within: SlotSet, thread: usize, may_join: impl FnOnce() -> bool) {
        let drain = |batch: &Batch<'_>| batch_run::drain(&self.registry, batch, thread);
        self.slots.join(slot, within, may_join, drain);
    }

    /// Waits until `ready` or woken: first by spinning, then by sleeping. Returns whether it slept.
    fn idle(&self, worker: &WorkerState, parker: &Parker, ready: impl Fn() -> bool) -> bool {
        let started_ns = now_ns();
        let was_ready = spin_until(started_ns + self.registry.settings.spin_ns(), &ready);
        worker.counters.add_spinning(now_ns() - started_ns);
        if !was_ready {
            let _parked = worker.counters.parked();
            parker.sleep_unless(ready);
        }
        !was_ready
    }

    /// Passes a wake-up on. It is called outside any batch, because a woken thread may take the
    /// waker's CPU.
    fn wake_more_workers(&self) {
        let fenced = wake_fence();
        if self.slots.find_open(SlotSet::default()).is_some() {
            self.registry.wake_workers(self.threads(), fenced);
        }
    }
}
