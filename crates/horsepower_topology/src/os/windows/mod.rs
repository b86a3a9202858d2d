//! Windows: CPU sets, processor groups and power throttling.

#![expect(unsafe_code, reason = "the Win32 calls")]

mod affinity;
mod calls;
mod cpu_sets;
mod memory;
pub(crate) mod pages;
mod priority;
mod record;

pub(crate) use self::{
    affinity::current_cpu,
    memory::{available_address_space_bytes, available_physical_bytes},
    record::record,
};
use crate::cpu_set::CpuSet;
use crate::refusal::Refusal;
use crate::topology::Topology;
use crate::urgency::Urgency;

pub(crate) fn place(machine: &Topology, cpus: &CpuSet, urgency: Urgency) -> Result<(), Refusal> {
    let usable: CpuSet = cpus
        .iter()
        .filter(|&id| machine.cpu(id).is_some())
        .collect();
    let moved = affinity::move_to(&usable, &machine.all_cpus())
        .map_err(|error| Refusal::of_cpus(cpus, error));
    let throttled = priority::set_throttling(urgency)
        .map_err(|error| Refusal::new("set a thread's power throttling", error));
    let prioritised = priority::set_priority(urgency)
        .map_err(|error| Refusal::new("change a thread's priority", error));
    moved.and(throttled).and(prioritised)
}
