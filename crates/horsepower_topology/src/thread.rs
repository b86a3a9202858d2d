//! Places the calling thread on CPUs.

use crate::cpu_set::{CpuId, CpuSet};
use crate::os;
use crate::refusal::Refusal;
use crate::topology::Topology;
use crate::urgency::Urgency;

/// Moves the calling thread to `cpus` and tells the OS how urgent its work is. A later call
/// replaces both. It allocates and enters the kernel: call it on a change, not every frame.
///
/// | | `cpus` | [`Urgency::Frame`] | [`Urgency::Background`] |
/// |---|---|---|---|
/// | Linux | affinity mask | its normal priority | nice 19 |
/// | Windows | CPU sets, or else an affinity mask | power throttling off | EcoQoS, lowest priority |
/// | macOS | only whole classes, through QoS | user-interactive QoS | utility QoS |
///
/// [`Urgency::Critical`] is `Frame` with, on Windows, a priority above normal.
///
/// # Errors
///
/// If the OS declines one part, the other is still applied. Linux lets only a privileged
/// thread return from `Background` to `Frame`, so give background work its own threads.
pub fn place_current_thread(cpus: &CpuSet, urgency: Urgency) -> Result<(), Refusal> {
    if cpus.is_empty() {
        return Err(Refusal::new("place a thread", "the set of CPUs is empty"));
    }
    // Detection must see the process's own CPUs, so it comes before the first narrowing.
    os::place(Topology::this_machine(), cpus, urgency)
}

/// The CPU that the calling thread is on, which can change at any moment. It takes nanoseconds.
pub fn current_cpu() -> Option<CpuId> {
    os::current_cpu()
}
