//! The pool's threads: which of them are in use, and how to wake them.

use std::iter;
use std::sync::OnceLock;
use std::sync::atomic as plain;

use crossbeam_utils::CachePadded;
use horsepower_topology::CpuId;

use super::signal::{Announced, Signal, announce};
use crate::MAX_THREADS;
use crate::stats::{Counters, ThreadStats};
use crate::sync::atomic::AtomicUsize;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Sleepers that one thread wakes. Each of them wakes as many, so no thread pays for a large pool.
const WAKE_FAN_OUT: usize = if cfg!(loom) { 1 } else { 4 };

/// What the pool keeps for one thread index.
#[derive(Default)]
pub(super) struct Seat {
    pub(super) signal: CachePadded<Signal>,
    /// One more than the CPU it was last seen on; zero if unknown. Thieves read it.
    cpu: CachePadded<plain::AtomicU16>,
    pub(super) counters: Counters,
    /// Numbers the jobs that may be spiked.
    draws: plain::AtomicU32,
}

impl Seat {
    pub(super) fn cpu(&self) -> Option<CpuId> {
        self.cpu.load(Relaxed).checked_sub(1).map(CpuId)
    }

    pub(super) fn note_cpu(&self, cpu: Option<CpuId>) {
        // Writing only a change leaves the line in every thief's cache.
        if self.cpu() != cpu {
            self.cpu.store(cpu.map_or(0, |cpu| cpu.0 + 1), Relaxed);
        }
    }

    pub(super) fn next_draw(&self) -> u32 {
        self.draws.fetch_add(1, Relaxed)
    }

    pub(super) fn stats(&self) -> ThreadStats {
        self.counters.snapshot(self.cpu())
    }
}

pub(super) struct Roster {
    /// Made on first use and kept, so that a reference to one outlives any resize.
    seats: Box<[OnceLock<Box<Seat>>]>,
    /// Threads below this index take work; the others sleep. Zero dismisses them all.
    active: AtomicUsize,
    /// Goes up with every change, which tells workers to place themselves again.
    revision: AtomicUsize,
}

impl Roster {
    pub(super) fn new() -> Self {
        Self {
            seats: iter::repeat_with(OnceLock::new).take(MAX_THREADS).collect(),
            active: AtomicUsize::new(1),
            revision: AtomicUsize::new(0),
        }
    }

    pub(super) fn seat(&self, thread: usize) -> &Seat {
        self.seats[thread].get_or_init(Box::default)
    }

    pub(super) fn active(&self) -> usize {
        // Acquire: the seats below it exist.
        self.active.load(Acquire)
    }

    pub(super) fn revision(&self) -> usize {
        // Acquire: `active` is at least as new.
        self.revision.load(Acquire)
    }

    /// Changes the thread count, and wakes the first `started` threads to notice.
    pub(super) fn set_active(&self, active: usize, started: usize) {
        self.active.store(active, Release);
        self.revision.fetch_add(1, Release);
        let announced = announce();
        for thread in 1..started {
            self.seat(thread).signal.wake(announced);
        }
    }

    /// Wakes up to `wanted` of the active workers that sleep.
    pub(super) fn wake_workers(&self, wanted: usize, announced: Announced) {
        (1..self.active())
            .filter(|&thread| self.seat(thread).signal.wake(announced))
            .take(wanted.min(WAKE_FAN_OUT))
            .for_each(drop);
    }
}
