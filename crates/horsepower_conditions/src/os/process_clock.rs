//! This process's CPU time, on Linux and macOS.

#![expect(unsafe_code, reason = "clock_gettime")]

use std::mem;
use std::time::Duration;

pub(crate) fn own_cpu_time() -> Option<Duration> {
    // SAFETY: the structure holds only integers.
    let mut time: libc::timespec = unsafe { mem::zeroed() };
    // SAFETY: the call writes one `timespec`.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
