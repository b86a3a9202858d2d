//! Reading the CPUs' counters and clocks from time to time.

use std::time::Instant;
use std::{fmt, mem};

use horsepower_budget::CpuReading;
use horsepower_topology::CpuSet;

use crate::counters::Snapshot;
use crate::os;
use crate::usage::Usage;

/// Measures how much of some CPUs' time goes elsewhere, and how fast they run.
pub struct CpuMonitor {
    cpus: CpuSet,
    clocks: Option<os::Clocks>,
    last: Option<Snapshot>,
}

impl CpuMonitor {
    /// Starts to watch `cpus`, which must include every CPU that this process keeps busy: the OS
    /// does not say where a process spent its time.
    ///
    /// macOS cannot keep a thread on chosen CPUs, so there all of them are watched.
    pub fn new(cpus: CpuSet) -> Self {
        Self {
            clocks: os::Clocks::open(),
            last: snapshot(&cpus),
            cpus,
        }
    }

    /// What happened since the last call, or since [`new`](Self::new).
    ///
    /// The interference is unknown for less than 40 of the OS's ticks, which is 0.625 s on Windows
    /// and 0.4 s elsewhere. The clock is the mean of the busiest CPUs.
    pub fn read(&mut self) -> CpuReading {
        let before = mem::replace(&mut self.last, snapshot(&self.cpus));
        let (Some(before), Some(after)) = (&before, &self.last) else {
            return CpuReading::default();
        };
        let usage = Usage::between(before, after, os::ACCOUNTING);
        let clocks = self.clocks.as_mut();
        let clocks_mhz = clocks.and_then(|clocks| clocks.read_mhz(&usage.busiest_cpus()));
        CpuReading::new(usage.interference(), clocks_mhz.as_deref().and_then(mean))
    }
}

impl fmt::Debug for CpuMonitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CpuMonitor")
            .field("cpus", &self.cpus)
            .finish_non_exhaustive()
    }
}

fn snapshot(cpus: &CpuSet) -> Option<Snapshot> {
    Some(Snapshot {
        time: Instant::now(),
        own: os::own_cpu_time()?,
        cpus: os::cpu_counters(cpus)?,
    })
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}
