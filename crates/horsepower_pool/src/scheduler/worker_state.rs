//! What the pool keeps for each thread.

use std::sync::atomic::{AtomicU16, AtomicU32, Ordering::Relaxed};

use horsepower_topology::CpuId;

use crate::stats::{Counters, ThreadStats};

/// The state of one thread index. Index 0 is shared by all callers from outside the pool.
#[derive(Default)]
pub(super) struct WorkerState {
    /// The CPU that it last ran on, plus one; zero if unknown.
    cpu: AtomicU16,
    pub(super) counters: Counters,
    /// Counts jobs while slowness is injected, to choose the ones that are spiked.
    jobs_started: AtomicU32,
}

impl WorkerState {
    fn cpu(&self) -> Option<CpuId> {
        self.cpu.load(Relaxed).checked_sub(1).map(CpuId)
    }

    /// Returns the CPU that it was on before.
    pub(super) fn replace_cpu(&self, cpu: Option<CpuId>) -> Option<CpuId> {
        let last_cpu = self.cpu();
        self.cpu.store(cpu.map_or(0, |cpu| cpu.0 + 1), Relaxed);
        last_cpu
    }

    pub(super) fn next_job_number(&self) -> u32 {
        self.jobs_started.fetch_add(1, Relaxed)
    }

    pub(super) fn stats(&self) -> ThreadStats {
        self.counters.snapshot(self.cpu())
    }
}
