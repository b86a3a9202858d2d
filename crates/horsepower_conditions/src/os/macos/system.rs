//! The version, the memory and the power settings.

use std::ffi::CStr;
use std::ptr;

use horsepower_records::{Conditions, PowerSource};
use horsepower_topology::CpuSet;
use objc2_foundation::NSProcessInfo;

#[link(name = "IOKit", kind = "framework")]
unsafe extern "C" {
    safe fn IOPSGetTimeRemainingEstimate() -> f64;
}

/// `kIOPSTimeRemainingUnlimited`, the estimate while the Mac is plugged in.
const UNLIMITED_TIME: f64 = -2.0;

/// Asking an earlier version about Low Power Mode would raise an exception.
const FIRST_VERSION_WITH_LOW_POWER_MODE: isize = 12;

pub(crate) fn conditions(_cpus: &CpuSet) -> Conditions {
    let process = NSProcessInfo::processInfo();
    let version = process.operatingSystemVersion();
    let (major, minor, patch) = (
        version.majorVersion,
        version.minorVersion,
        version.patchVersion,
    );

    let mut conditions = Conditions::default();
    conditions.os_version = Some(format!("macOS {major}.{minor}.{patch}"));
    conditions.memory_bytes = Some(process.physicalMemory());
    conditions.max_clock_mhz = max_clock_mhz();
    conditions.power_source = Some(if IOPSGetTimeRemainingEstimate() == UNLIMITED_TIME {
        PowerSource::Mains
    } else {
        PowerSource::Battery
    });
    conditions.power_mode = (major >= FIRST_VERSION_WITH_LOW_POWER_MODE).then(|| {
        let is_low = process.isLowPowerModeEnabled();
        if is_low { "Low Power" } else { "Normal" }.to_owned()
    });
    conditions.virtual_machine = sysctl_number(c"kern.hv_vmm_present").map(|present| present != 0);
    conditions
}

/// Only an Intel Mac lists its clock. Rosetta makes one up.
fn max_clock_mhz() -> Option<u32> {
    if sysctl_number(c"sysctl.proc_translated") == Some(1) {
        return None;
    }
    let hertz = sysctl_number(c"hw.cpufrequency_max").filter(|&hertz| hertz > 0)?;
    (hertz / 1_000_000).try_into().ok()
}

/// A number of 32 or 64 bits. Every Mac is little-endian, so either can be read into a `u64`.
fn sysctl_number(name: &CStr) -> Option<u64> {
    let mut number = 0u64;
    let mut bytes = size_of_val(&number);
    let start = ptr::from_mut(&mut number).cast();
    // SAFETY: `name` ends in a NUL, and the call writes at most `bytes` bytes, which `number` has.
    let status =
        unsafe { libc::sysctlbyname(name.as_ptr(), start, &mut bytes, ptr::null_mut(), 0) };
    (status == 0).then_some(number)
}
