//! Any other OS: equal cores, on which threads float.

use std::io;

use crate::cpu_set::{CpuId, CpuSet};
use crate::refusal::Refusal;
use crate::topology::Topology;
use crate::urgency::Urgency;

const REASON: &str = "that needs Linux, Windows or macOS";

pub(crate) fn record() -> io::Result<String> {
    Err(io::Error::new(io::ErrorKind::Unsupported, REASON))
}

pub(crate) fn place(machine: &Topology, cpus: &CpuSet, urgency: Urgency) -> Result<(), Refusal> {
    if urgency != Urgency::Background && *cpus == machine.all_cpus() {
        Ok(())
    } else {
        Err(Refusal::new("place a thread", REASON))
    }
}

pub(crate) fn current_cpu() -> Option<CpuId> {
    None
}

pub(crate) fn available_physical_bytes() -> Option<u64> {
    None
}

pub(crate) fn available_address_space_bytes() -> Option<u64> {
    None
}
