//! What a benchmark ran under, on Linux, Windows and macOS.
//!
//! [`CpuMonitor`] measures how much CPU time went to other programs, [`detect`] describes the OS
//! and its power settings, and [`KeepAwake`] stops the machine from sleeping. Nothing here fails:
//! what the OS does not say is `None`.
//!
//! ```no_run
//! use horsepower_conditions::{CpuMonitor, KeepAwake, detect};
//! use horsepower_topology::Topology;
//!
//! let cpus = Topology::detect().all_cpus();
//! println!("{}", detect(&cpus));
//!
//! let _awake = KeepAwake::new(false);
//! let mut monitor = CpuMonitor::new(cpus);
//! // Work for a second or so here.
//! if let Some(share) = monitor.read().interference {
//!     println!("Other programs took {:.0}% of the CPU", 100.0 * share);
//! }
//! ```

#![cfg_attr(
    not(any(target_os = "linux", target_os = "macos", windows)),
    allow(dead_code, reason = "an unknown OS gives nothing to interpret")
)]

mod counters;
#[cfg(any(not(target_os = "macos"), test))]
mod hypervisor;
mod keep_awake;
mod monitor;
mod os;
mod usage;

use horsepower_records::Conditions;
use horsepower_topology::CpuSet;
pub use keep_awake::KeepAwake;
pub use monitor::CpuMonitor;

/// The state of this machine, with nothing that identifies it or its user.
///
/// The highest clock and the governor are those of `cpus`. `clock_mhz` is left empty, because it
/// has to be measured under load, with a [`CpuMonitor`].
pub fn detect(cpus: &CpuSet) -> Conditions {
    os::conditions(cpus)
}
