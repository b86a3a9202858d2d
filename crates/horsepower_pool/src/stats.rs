//! Statistics on how each thread spent its time.

use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use horsepower_topology::CpuId;

use crate::clock::now_ns;
use crate::sync::unpoisoned;

/// How many stage names one thread's statistics keep separately.
const NAMED_STAGES: usize = 32;

/// One thread's totals since it started. Subtract two with [`since`](Self::since).
///
/// Thread 0 stands for whichever threads call the pool, and counts only their time inside its calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ThreadStats {
    /// The logical CPU on which it last joined a batch, where the OS tells.
    pub cpu: Option<CpuId>,
    /// Time in jobs, injected slowness included.
    pub busy: Duration,
    /// Time spent spinning while it waited for work.
    pub spinning: Duration,
    /// Time asleep.
    pub parked: Duration,
    /// Jobs run.
    pub jobs: u64,
    /// Jobs taken from another thread's share of a batch.
    pub steals: u64,
    stages: [Option<(&'static str, Duration)>; NAMED_STAGES],
}

impl ThreadStats {
    /// Busy time by stage name, for the first 32 names that the thread met. Later ones count in
    /// [`busy`](Self::busy) only.
    pub fn stages(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        self.stages.iter().map_while(|&stage| stage)
    }

    /// What the thread did after the `earlier` snapshot of it.
    pub fn since(&self, earlier: &Self) -> Self {
        let mut stages = self.stages;
        for ((_, busy), (_, before)) in stages.iter_mut().flatten().zip(earlier.stages()) {
            *busy = busy.saturating_sub(before);
        }
        Self {
            cpu: self.cpu,
            busy: self.busy.saturating_sub(earlier.busy),
            spinning: self.spinning.saturating_sub(earlier.spinning),
            parked: self.parked.saturating_sub(earlier.parked),
            jobs: self.jobs.saturating_sub(earlier.jobs),
            steals: self.steals.saturating_sub(earlier.steals),
            stages,
        }
    }
}

/// The atomic counters behind [`ThreadStats`].
#[derive(Default)]
pub(crate) struct Counters {
    busy_ns: AtomicU64,
    spinning_ns: AtomicU64,
    parked: Stopwatch,
    jobs: AtomicU64,
    steals: AtomicU64,
    stages: [(OnceLock<&'static str>, AtomicU64); NAMED_STAGES],
}

impl Counters {
    pub(crate) fn add_jobs(&self, stage: &'static str, jobs: u64, steals: u64, busy_ns: u64) {
        self.jobs.fetch_add(jobs, Relaxed);
        if steals > 0 {
            self.steals.fetch_add(steals, Relaxed);
        }
        self.busy_ns.fetch_add(busy_ns, Relaxed);
        let mut entries = self.stages.iter();
        if let Some((_, ns)) = entries.find(|(name, _)| *name.get_or_init(|| stage) == stage) {
            ns.fetch_add(busy_ns, Relaxed);
        }
    }

    pub(crate) fn add_spinning(&self, ns: u64) {
        self.spinning_ns.fetch_add(ns, Relaxed);
    }

    /// Counts as parked until the guard is dropped.
    pub(crate) fn parked(&self) -> StopwatchGuard<'_> {
        self.parked.start()
    }

    pub(crate) fn snapshot(&self, cpu: Option<CpuId>) -> ThreadStats {
        let duration = |ns: &AtomicU64| Duration::from_nanos(ns.load(Relaxed));
        ThreadStats {
            cpu,
            busy: duration(&self.busy_ns),
            spinning: duration(&self.spinning_ns),
            parked: self.parked.elapsed(),
            jobs: self.jobs.load(Relaxed),
            steals: self.steals.load(Relaxed),
            stages: (self.stages.each_ref()).map(|(name, ns)| Some((*name.get()?, duration(ns)))),
        }
    }
}

/// Sums the time during which at least one [`StopwatchGuard`] exists, up to the present.
#[derive(Default)]
pub(crate) struct Stopwatch(Mutex<StopwatchState>);

#[derive(Default)]
struct StopwatchState {
    guards: usize,
    started_ns: u64,
    finished_ns: u64,
}

impl Stopwatch {
    pub(crate) fn start(&self) -> StopwatchGuard<'_> {
        let mut state = unpoisoned(self.0.lock());
        let started_ns = now_ns();
        if state.guards == 0 {
            state.started_ns = started_ns;
        }
        state.guards += 1;
        StopwatchGuard {
            stopwatch: self,
            started_ns,
        }
    }

    /// Counts one guard fewer, and returns the time.
    fn release(&self) -> u64 {
        let mut state = unpoisoned(self.0.lock());
        let now_ns = now_ns();
        state.guards -= 1;
        if state.guards == 0 {
            state.finished_ns += now_ns - state.started_ns;
        }
        now_ns
    }

    pub(crate) fn elapsed(&self) -> Duration {
        let state = unpoisoned(self.0.lock());
        let running_ns = match state.guards {
            0 => 0,
            _ => now_ns() - state.started_ns,
        };
        Duration::from_nanos(state.finished_ns + running_ns)
    }
}

/// Keeps a [`Stopwatch`] running. It passes on its readings of the clock, which are a large part of
/// a short batch's cost.
pub(crate) struct StopwatchGuard<'a> {
    stopwatch: &'a Stopwatch,
    pub(crate) started_ns: u64,
}

impl StopwatchGuard<'_> {
    /// Drops the guard, and returns the time.
    pub(crate) fn stop(self) -> u64 {
        ManuallyDrop::new(self).stopwatch.release()
    }
}

impl Drop for StopwatchGuard<'_> {
    fn drop(&mut self) {
        self.stopwatch.release();
    }
}
