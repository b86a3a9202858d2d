//! The system calls of each OS.
//!
//! Logic that needs no system call has its own files, so that it is tested on every OS.

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod process_clock;
#[cfg(any(windows, test))]
mod windows_values;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(
    not(any(target_os = "linux", target_os = "macos", windows)),
    path = "unknown.rs"
)]
mod native;

pub(crate) use native::{ACCOUNTING, Clocks, WakeRequest, conditions, cpu_counters, own_cpu_time};

/// Why the machine is kept awake, for the OS to show.
const WAKE_REASON: &str = "A benchmark is running";
