//! Any other OS, of which nothing is known.

use std::time::Duration;

use horsepower_records::Conditions;
use horsepower_topology::{CpuId, CpuSet};

use crate::counters::{Accounting, CpuCounters};

/// There are no counters for this to apply to.
pub(crate) const ACCOUNTING: Accounting = Accounting {
    unit: Duration::ZERO,
    tick: Duration::ZERO,
    max_count: 0,
    only_idle_is_exact: false,
};

pub(crate) fn conditions(_cpus: &CpuSet) -> Conditions {
    Conditions::default()
}

pub(crate) fn cpu_counters(_cpus: &CpuSet) -> Option<CpuCounters> {
    None
}

pub(crate) fn own_cpu_time() -> Option<Duration> {
    None
}

pub(crate) enum Clocks {}

impl Clocks {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn read_mhz(&mut self, _cpus: &[CpuId]) -> Option<Vec<f64>> {
        match *self {}
    }
}

pub(crate) enum WakeRequest {}

impl WakeRequest {
    pub fn new(_keeps_display_on: bool) -> Option<Self> {
        None
    }
}
