//! Each CPU's time, from the Mach host.

use std::sync::LazyLock;
use std::{ptr, slice};

use horsepower_topology::{CpuId, CpuSet};
use mach2::{mach_init::mach_host_self, traps::mach_task_self};

use crate::counters::{Counters, CpuCounters};

/// Each call would add a reference to the port.
static HOST: LazyLock<libc::mach_port_t> = LazyLock::new(|| {
    // SAFETY: the call takes no pointer.
    unsafe { mach_host_self() }
});

/// The counters of every CPU, since a thread may run on any of them.
pub(crate) fn cpu_counters(_cpus: &CpuSet) -> Option<CpuCounters> {
    let flavour = libc::PROCESSOR_CPU_LOAD_INFO;
    let (mut cpus, mut start, mut length) = (0, ptr::null_mut(), 0);
    // SAFETY: the call writes two counts and a pointer.
    let status =
        unsafe { libc::host_processor_info(*HOST, flavour, &mut cpus, &mut start, &mut length) };
    if status != libc::KERN_SUCCESS || start.is_null() {
        return None;
    }
    // SAFETY: the kernel has mapped `length` 32-bit numbers there.
    let ticks = unsafe { slice::from_raw_parts(start.cast::<u32>(), length as usize) };
    let counters = ticks
        .as_chunks()
        .0
        .iter()
        .map(|&[user, system, idle, nice]| Counters {
            busy: user.wrapping_add(system).wrapping_add(nice).into(),
            idle: idle.into(),
            stolen: 0,
        });
    let counters = (0..).map(CpuId).zip(counters).collect();
    // SAFETY: the mapping is ours to free, and is not read again.
    unsafe { libc::vm_deallocate(mach_task_self(), start.addr(), size_of_val(ticks)) };
    Some(counters)
}
