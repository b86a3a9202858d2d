//! Runs batches on the pool's threads. `README.md`, beside this file, explains how.

#[cfg(test)]
mod atomic_counts;
mod batch;
mod batch_run;
mod batch_slots;
mod bit_set;
mod context;
mod cost;
mod job_size;
mod job_source;
mod loop_plan;
mod registry;
mod shared_settings;
#[cfg(test)]
mod simulation;
mod sleep;
mod slot_set;
mod split;
mod victim;
mod work_range;
mod worker_state;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_utils::CachePadded;
use horsepower_topology::Topology;

use self::batch::{Batch, BatchKind, Body, CaughtPanic};
use self::batch_slots::{BatchSlots, OpenBatch, Reservation};
pub(crate) use self::context::Context;
use self::cost::Cost;
use self::loop_plan::{ALONE_LIMIT_NS, LoopPlan};
use self::registry::Registry;
use self::sleep::wake_fence;
use self::slot_set::SlotSet;
use self::split::Split;
use crate::clock::{now_ns, spin_until};
use crate::stats::{Stopwatch, StopwatchGuard};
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
        let max_ranges = topology.logical_cpus().clamp(1, MAX_THREADS);
        Self {
            slots: BatchSlots::new(max_ranges),
            registry: Registry::new(topology, max_ranges),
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
                    continue;
                }
                let ready = || settings_changed() || work().is_some();
                let sleep = || self.registry.sleepers.sleep_unless(thread, ready);
                if self.idle(thread, ready, sleep) {
                    self.wake_more_workers(thread);
                }
            }
        }
    }

    /// Runs `body` on disjoint ranges that cover `0..count`. Each range is one job.
    pub(crate) fn run_loop(&self, stage: &Stage, count: usize, body: Body<'_>) {
        self.run(count, body, |_| {
            BatchKind::Loop(LoopPlan::new(stage, self.registry.settings.job_ns()))
        });
    }

    /// Runs `body` on disjoint ranges that cover the indices of `stages`. Each index is one job.
    pub(crate) fn run_scope(&self, stages: &[&Stage], body: Body<'_>) {
        self.run(stages.len(), body, |first| {
            BatchKind::Scope(&stages[first..])
        });
    }

    fn run<'a>(&self, count: usize, body: Body<'_>, kind: impl Fn(usize) -> BatchKind<'a>) {
        let mut first = 0;
        while first < count {
            // A work range holds 32-bit indices, so a longer loop runs as several batches.
            let items = u32::try_from(count - first).unwrap_or(u32::MAX);
            let body = |range: Range<usize>| body(first + range.start..first + range.end);
            let done = if background::is_current_thread() {
                body(0..items as usize);
                items
            } else {
                self.run_batch(kind(first), items, &body)
            };
            first += done as usize;
        }
    }

    /// Runs the first items of `count`, and returns how many. That is all of them, unless a loop
    /// that seemed too short to share turns out to be long.
    fn run_batch(&self, kind: BatchKind<'_>, count: u32, body: Body<'_>) -> u32 {
        let caller = Some(Context::current())
            .filter(|context| context.registry == self.registry.address())
            .unwrap_or_default();
        let plan = kind.loop_plan();
        let outermost_loop = plan.filter(|_| count > 1 && !caller.in_loop);
        let parallel = outermost_loop.map(|_| self.parallel_time.start());
        let started_ns = (parallel.as_ref()).map_or_else(now_ns, |guard| guard.started_ns);
        let nested_ns = context::nested_ns();

        let most_threads = self.threads().min(count as usize);
        let threads = plan.map_or(most_threads, |plan| {
            plan.useful_threads(count).min(most_threads)
        });
        let slot = (threads > 1)
            .then(|| self.slots.reserve(caller.enclosing_slots))
            .flatten();
        let private_range = CachePadded::default();
        let panic = CachePadded::new(CaughtPanic::default());
        // Helpers read it for every job, so it shares no cache line with what this thread writes.
        let batch = CachePadded::new(Batch {
            kind,
            split: match &slot {
                Some(slot) => slot.split(count, threads),
                None => Split::whole(count, &private_range),
            },
            enclosing_slots: slot
                .as_ref()
                .map_or(caller.enclosing_slots, Reservation::enclosing_slots),
            in_loop: caller.in_loop || outermost_loop.is_some(),
            body,
            panic: &panic,
        });
        let (done, cost) = if let Some(slot) = slot {
            let helpers = threads - 1;
            (count, self.run_with_helpers(slot, &batch, caller, helpers))
        } else {
            let seems_short = threads == 1 && most_threads > 1;
            let limit_ns = seems_short.then_some(ALONE_LIMIT_NS);
            let cost =
                batch_run::drain_for(limit_ns, started_ns, &self.registry, &batch, caller.thread);
            (count - batch.split.len(0), cost)
        };

        let wall_ns = parallel.map_or_else(now_ns, StopwatchGuard::stop) - started_ns;
        context::set_nested_ns(nested_ns + wall_ns);
        if let Some(plan) = outermost_loop {
            plan.stage.add_wall_ns(wall_ns);
        }
        panic.into_inner().resume();
        if let Some(plan) = plan {
            plan.learn(done, cost);
        }
        done
    }

    /// Works through `batch` together with up to `helpers` other threads.
    fn run_with_helpers(
        &self,
        mut slot: Reservation<'_>,
        batch: &Batch<'_>,
        caller: Context,
        helpers: usize,
    ) -> Cost {
        let work = || {
            let fenced = wake_fence();
            self.registry.wake_workers(caller.thread, helpers, fenced);
            self.slots.wake_owners(caller.enclosing_slots, fenced);
            batch_run::drain(&self.registry, batch, caller.thread)
        };
        // Only batches nested in this one may be joined: other work could delay the return without
        // bound, or need a lock that the caller holds.
        let nested = || self.slots.find_open(batch.enclosing_slots);
        let wait = |open_batch: &OpenBatch<'_>| match nested() {
            Some(slot) => self.help(slot, batch.enclosing_slots, caller.thread, || true),
            None => {
                let ready = || open_batch.has_no_helpers() || nested().is_some();
                self.idle(caller.thread, ready, || open_batch.sleep_unless(ready));
            }
        };
        slot.publish(batch, work, wait)
    }

    fn help(&self, slot: usize, within: SlotSet, thread: usize, may_join: impl FnOnce() -> bool) {
        let drain = |batch: &Batch<'_>| batch_run::drain(&self.registry, batch, thread);
        self.slots.join(slot, within, thread, may_join, drain);
    }

    /// Waits until `ready` or woken: first by spinning, then in `sleep`. Returns whether it slept.
    fn idle(&self, thread: usize, ready: impl Fn() -> bool, sleep: impl FnOnce()) -> bool {
        let worker = self.registry.worker(thread);
        let started_ns = now_ns();
        let was_ready = spin_until(started_ns + self.registry.settings.spin_ns(), ready);
        worker.counters.add_spinning(now_ns() - started_ns);
        if !was_ready {
            let _parked = worker.counters.parked();
            sleep();
        }
        !was_ready
    }

    /// Passes a wake-up on. It is called outside any batch, because a woken thread may take the
    /// waker's CPU.
    fn wake_more_workers(&self, thread: usize) {
        let fenced = wake_fence();
        if self.slots.find_open(SlotSet::default()).is_some() {
            self.registry.wake_workers(thread, self.threads(), fenced);
        }
    }
}
