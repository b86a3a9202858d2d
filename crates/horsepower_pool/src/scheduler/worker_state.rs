//! What the pool keeps for each thread.

use std::sync::atomic::{AtomicU16, AtomicU32, Ordering::Relaxed};

use crossbeam_utils::CachePadded;
use horsepower_topology::CpuId;

use super::sleep::Parker;
use crate::stats::{Counters, ThreadStats};

/// The state of one thread index. Index 0 is shared by all callers from outside the pool.
#[derive(Default)]
pub(super) struct WorkerState {
    pub(super) parker: CachePadded<Parker>,
    /// The CPU that it last ran on, plus one; zero if unknown. Thieves read it to choose a victim.
    cpu: CachePadded<AtomicU16>,
    pub(super) counters: Counters,
    /// Counts jobs while slowness is injected, to choose the ones that are spiked.
    jobs_started: AtomicU32,
}

impl WorkerState {
    pub(super) fn cpu(&self) -> Option<CpuId> {
        self.cpu.load(Relaxed).checked_sub(1).map(CpuId)
    }

    pub(super) fn set_cpu(&self, cpu: Option<CpuId>) {
        // Storing only on a change keeps the cache line valid in every thief's cache.
        if self.cpu() != cpu {
            self.cpu.store(cpu.map_or(0, |cpu| cpu.0 + 1), Relaxed);
        }
    }

    pub(super) fn next_job_number(&self) -> u32 {
        self.jobs_started.fetch_add(1, Relaxed)
    }

    pub(super) fn stats(&self) -> ThreadStats {
        self.counters.snapshot(self.cpu())
    }
}
