//! Runs batches on the pool's threads. `README.md`, beside this file, is its design note.

mod batch;
mod board;
mod context;
mod lane;
mod pacer;
mod roster;
mod shift;
mod signal;
mod tuning;
mod victim;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use std::{ptr, slice};

use crossbeam_utils::CachePadded;
use horsepower_topology::Topology;

use self::batch::{Batch, Body, Kind, Outcome};
use self::board::{Board, Posting, Reservation, SlotSet};
pub(crate) use self::context::Context;
use self::pacer::Pace;
use self::roster::{Roster, Seat};
use self::signal::{Signal, announce};
use self::tuning::Tuning;
use crate::clock::{now_ns, spin_until};
use crate::stats::Stopwatch;
use crate::{MAX_THREADS, Settings, Stage, ThreadStats, background};

/// What a pool's callers and workers share.
pub(crate) struct Scheduler {
    topology: Arc<Topology>,
    board: Board,
    roster: Roster,
    tuning: Tuning,
    parallel: CachePadded<Stopwatch>,
}

impl Scheduler {
    /// A scheduler whose only thread is the caller.
    pub(crate) fn new(topology: Arc<Topology>) -> Self {
        Self {
            board: Board::new(topology.logical_cpus().clamp(1, MAX_THREADS)),
            topology,
            roster: Roster::new(),
            tuning: Tuning::default(),
            parallel: CachePadded::default(),
        }
    }

    pub(crate) fn topology(&self) -> &Topology {
        &self.topology
    }

    pub(crate) fn threads(&self) -> usize {
        self.roster.active()
    }

    pub(crate) fn parallel_time(&self) -> Duration {
        self.parallel.elapsed()
    }

    pub(crate) fn thread_stats(&self) -> impl Iterator<Item = ThreadStats> {
        (0..self.threads()).map(|thread| self.roster.seat(thread).stats())
    }

    /// Puts `settings` in force, waking the `started` threads, which must be enough for them.
    pub(crate) fn configure(&self, settings: &Settings, started: usize) {
        self.tuning
            .set(settings, self.topology.threads_for(settings.placement));
        self.roster.set_active(settings.threads, started);
    }

    /// Makes each of the `started` threads return from [`Self::serve`].
    pub(crate) fn dismiss(&self, started: usize) {
        self.roster.set_active(0, started);
    }

    /// Makes room for a worker, before its thread starts.
    pub(crate) fn add_seat(&self, thread: usize) {
        self.roster.seat(thread);
    }

    /// A worker's life. `place` is called first, and again after each change of settings.
    pub(crate) fn serve(&self, thread: usize, place: impl Fn()) {
        let seat = self.roster.seat(thread);
        loop {
            let revision = self.roster.revision();
            let active = self.roster.active();
            if active == 0 {
                return;
            }
            place();
            let revised = || self.roster.revision() != revision;
            let work = || (thread < active).then(|| self.board.find_open(SlotSet::default()))?;
            while !revised() {
                if let Some(slot) = work() {
                    // A batch that began after a change is never run under the old settings.
                    self.help(slot, SlotSet::default(), thread, || !revised());
                } else if self.idle(seat, &seat.signal, || revised() || work().is_some()) {
                    self.pass_on_wake_up();
                }
            }
        }
    }

    /// Runs `body` on disjoint ranges that cover `0..count`, each about a job long.
    pub(crate) fn run_loop(&self, stage: &Stage, count: usize, body: Body<'_>) {
        self.run(count, body, |_| {
            let pace = Pace {
                job_ns: self.tuning.job_ns(),
                item_ns: stage.item_ns(),
            };
            Kind::Loop(stage, pace)
        });
    }

    /// Runs `body` on disjoint ranges that cover the indices of `stages`, an item to a job.
    pub(crate) fn run_unlike(&self, stages: &[&Stage], body: Body<'_>) {
        self.run(stages.len(), body, |first| Kind::Unlike(&stages[first..]));
    }

    fn run<'a>(&self, count: usize, body: Body<'_>, kind: impl Fn(usize) -> Kind<'a>) {
        // A lane counts in 32 bits, so a longer loop is several batches.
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

    fn run_batch(&self, kind: Kind<'_>, count: u32, body: Body<'_>) {
        let caller = Some(Context::current())
            .filter(|context| context.scheduler == self.address())
            .unwrap_or_default();
        let outermost_loop = match kind {
            Kind::Loop(stage, _) if count > 1 && !caller.in_loop => Some(stage),
            _ => None,
        };
        let _parallel = outermost_loop.map(|_| self.parallel.start());
        let (started_ns, nested_ns) = (now_ns(), context::nested_ns());

        let width = self.threads().min(count as usize);
        let slot = (width > 1)
            .then(|| self.board.reserve(caller.lineage))
            .flatten();
        let private_lane = CachePadded::default();
        let outcome = Outcome::default();
        let batch = Batch {
            kind,
            lanes: (slot.as_ref()).map_or(slice::from_ref(&private_lane), |slot| slot.lanes(width)),
            lineage: slot.as_ref().map_or(caller.lineage, Reservation::lineage),
            in_loop: caller.in_loop || outermost_loop.is_some(),
            body,
            outcome: &outcome,
        };
        batch.deal(count);
        match slot {
            Some(slot) => self.share(slot, &batch, caller, width - 1),
            None => shift::drain(self, &batch, caller.thread),
        }

        let wall_ns = now_ns() - started_ns;
        context::set_nested_ns(nested_ns + wall_ns);
        if let Some(stage) = outermost_loop {
            stage.add_wall_ns(wall_ns);
        }
        outcome.conclude(kind, count);
    }

    /// Works through `batch` together with up to `helpers` other threads.
    fn share(&self, mut slot: Reservation<'_>, batch: &Batch<'_>, caller: Context, helpers: usize) {
        let work = || {
            let announced = announce();
            self.roster.wake_workers(helpers, announced);
            self.board.wake_owners(caller.lineage, announced);
            shift::drain(self, batch, caller.thread);
        };
        // Only batches nested in this one may be joined: other work could delay the return without
        // bound, or need a lock that the caller holds.
        let nested = || self.board.find_open(batch.lineage);
        let wait = |posting: &Posting<'_>| match nested() {
            Some(slot) => self.help(slot, batch.lineage, caller.thread, || true),
            None => {
                let ready = || posting.is_deserted() || nested().is_some();
                self.idle(self.roster.seat(caller.thread), posting.signal(), ready);
            }
        };
        slot.post(batch, work, wait);
    }

    fn help(&self, slot: usize, within: SlotSet, thread: usize, willing: impl FnOnce() -> bool) {
        let drain = |batch: &Batch<'_>| shift::drain(self, batch, thread);
        self.board.join(slot, within, willing, drain);
    }

    /// Spins for a bounded time and then sleeps, until `ready` or woken. Says whether it slept.
    fn idle(&self, seat: &Seat, signal: &Signal, ready: impl Fn() -> bool) -> bool {
        let started_ns = now_ns();
        let was_ready = spin_until(started_ns + self.tuning.spin_ns(), &ready);
        seat.counters.add_spinning(now_ns() - started_ns);
        if !was_ready {
            let _parked = seat.counters.parked();
            signal.sleep_unless(ready);
        }
        !was_ready
    }

    /// Called outside any batch, since a woken thread may take the waker's CPU.
    fn pass_on_wake_up(&self) {
        let announced = announce();
        if self.board.find_open(SlotSet::default()).is_some() {
            self.roster.wake_workers(self.threads(), announced);
        }
    }

    fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }
}
