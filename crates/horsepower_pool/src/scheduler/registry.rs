//! The state that a pool's threads share: the settings, which threads are active, and how to wake
//! them.

use std::sync::{Arc, OnceLock};
use std::{iter, ptr};

use crossbeam_utils::CachePadded;
use horsepower_topology::Topology;

use super::shared_settings::SharedSettings;
use super::sleep::{Sleepers, WakeFence, wake_fence};
use super::victim::ThreadLocations;
use super::worker_state::WorkerState;
use crate::MAX_THREADS;
use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::{Acquire, Release};

/// How many sleeping workers one thread wakes. Each of them wakes as many again, so no single
/// thread has to wake a large pool.
pub(super) const WAKE_FAN_OUT: usize = if cfg!(loom) { 1 } else { 4 };
/// A loom model makes every lock anew for each schedule, and has at most four threads.
const SLEEPERS: usize = if cfg!(loom) { 4 } else { MAX_THREADS };

pub(super) struct Registry {
    pub(super) topology: Arc<Topology>,
    pub(super) settings: SharedSettings,
    pub(super) locations: ThreadLocations,
    /// Where idle workers sleep, by thread index.
    pub(super) sleepers: Sleepers,
    /// Each is allocated on first use and never freed, so a reference to one survives any resize.
    workers: Box<[OnceLock<Box<CachePadded<WorkerState>>>]>,
    /// Threads below this index take work, and the others sleep. Zero ends them all.
    active: AtomicUsize,
    /// Increases with every change of settings, which tells workers to place themselves again.
    revision: AtomicUsize,
}

impl Registry {
    pub(super) fn new(topology: Arc<Topology>, max_ranges: usize) -> Self {
        Self {
            locations: ThreadLocations::new(Arc::clone(&topology), max_ranges),
            sleepers: Sleepers::new(SLEEPERS),
            topology,
            settings: SharedSettings::default(),
            workers: iter::repeat_with(OnceLock::new).take(MAX_THREADS).collect(),
            active: AtomicUsize::new(1),
            revision: AtomicUsize::new(0),
        }
    }

    /// Tells this pool from others, for a job that calls another pool.
    pub(super) fn address(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    pub(super) fn worker(&self, thread: usize) -> &WorkerState {
        self.workers[thread].get_or_init(Box::default)
    }

    pub(super) fn active(&self) -> usize {
        // Acquire: the workers below it exist.
        self.active.load(Acquire)
    }

    pub(super) fn revision(&self) -> usize {
        // Acquire: `active` is at least as new.
        self.revision.load(Acquire)
    }

    /// Changes the thread count, and wakes the first `started` threads so that they see it.
    pub(super) fn set_active(&self, active: usize, started: usize) {
        self.active.store(active, Release);
        self.revision.fetch_add(1, Release);
        let fenced = wake_fence();
        for thread in 1..started {
            self.sleepers.wake(thread, fenced);
        }
    }

    /// Has the thread `waker` wake up to `wanted` of the active workers that sleep.
    pub(super) fn wake_workers(&self, waker: usize, wanted: usize, fenced: WakeFence) {
        (self.sleepers).wake_some(wanted.min(WAKE_FAN_OUT), self.active(), waker, fenced);
    }
}
