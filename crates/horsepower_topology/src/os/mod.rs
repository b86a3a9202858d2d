//! The system calls of each OS. They collect raw data, which `recording` interprets, and place
//! threads.
//!
//! Logic that needs no system call has its own files, so that it is tested on every OS.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod core_types;
#[cfg(any(target_os = "linux", test))]
mod linux_memory;
#[cfg(any(windows, test))]
mod processor_groups;
#[cfg(any(target_os = "macos", test))]
mod qos;
#[cfg(any(windows, test))]
mod windows_buffers;

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(
    not(any(target_os = "linux", target_os = "macos", windows)),
    path = "unknown.rs"
)]
mod native;

#[cfg(not(windows))]
#[cfg_attr(target_os = "linux", path = "linux_pages.rs")]
#[cfg_attr(not(target_os = "linux"), path = "no_pages.rs")]
pub(crate) mod pages;
#[cfg(windows)]
pub(crate) use native::pages;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(crate) use core_types::record_core_types;
pub(crate) use native::{
    available_address_space_bytes, available_physical_bytes, current_cpu, place, record,
};
