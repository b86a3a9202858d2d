//! Each CPU's time, and this process's.

use std::ffi::c_void;
use std::ptr;
use std::sync::LazyLock;
use std::time::Duration;

use horsepower_topology::CpuSet;
use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SYSTEM_INFORMATION_CLASS, SystemProcessorPerformanceInformation,
};
use windows_sys::Win32::Foundation::{FILETIME, NTSTATUS, STATUS_SUCCESS};
use windows_sys::Win32::System::Threading::{
    GetActiveProcessorGroupCount, GetCurrentProcess, GetProcessTimes,
};
use windows_sys::Win32::System::WindowsProgramming::SYSTEM_PROCESSOR_PERFORMANCE_INFORMATION as Times;

use super::library::system_function;
use crate::counters::CpuCounters;
use crate::os::windows_values::{GROUP_CPUS, counters, group_cpus};

type QueryGroup = unsafe extern "system" fn(
    class: SYSTEM_INFORMATION_CLASS,
    group: *const u16,
    group_bytes: u32,
    buffer: *mut c_void,
    buffer_bytes: u32,
    written_bytes: *mut u32,
) -> NTSTATUS;

static QUERY_GROUP: LazyLock<Option<QueryGroup>> = LazyLock::new(|| {
    // SAFETY: that is the function's type.
    unsafe { system_function("ntdll.dll", "NtQuerySystemInformationEx") }
});

pub(crate) fn cpu_counters(cpus: &CpuSet) -> Option<CpuCounters> {
    // SAFETY: the call takes no pointer.
    let groups = unsafe { GetActiveProcessorGroupCount() };
    let mut all = CpuCounters::new();
    for group in 0..groups {
        let times = group_times((groups > 1).then_some(group))?;
        for (cpu, times) in group_cpus(group, times.len()).zip(times) {
            let [idle, kernel, user] =
                [times.IdleTime, times.KernelTime, times.UserTime].map(i64::cast_unsigned);
            all.insert(cpu, counters(idle, kernel, user));
        }
    }
    all.retain(|&cpu, _| cpus.contains(cpu));
    Some(all)
}

/// The times of a processor group's CPUs, or else of the calling thread's group.
fn group_times(group: Option<u16>) -> Option<Vec<Times>> {
    let class = SystemProcessorPerformanceInformation;
    let mut times = vec![Times::default(); GROUP_CPUS.into()];
    let (bytes, mut written) = (size_of_val(&times[..]) as u32, 0);
    let start = times.as_mut_ptr().cast();
    let status = match group {
        // SAFETY: the call writes at most `bytes` bytes, which `times` has.
        None => unsafe { NtQuerySystemInformation(class, start, bytes, &mut written) },
        Some(group) => {
            let (query, group_bytes) = ((*QUERY_GROUP)?, size_of_val(&group) as u32);
            // SAFETY: as above, and the call reads one group number.
            unsafe {
                query(
                    class,
                    ptr::from_ref(&group),
                    group_bytes,
                    start,
                    bytes,
                    &mut written,
                )
            }
        }
    };
    times.truncate(written as usize / size_of::<Times>());
    (status == STATUS_SUCCESS).then_some(times)
}

pub(crate) fn own_cpu_time() -> Option<Duration> {
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    // SAFETY: the call writes the four times.
    let succeeded = unsafe {
        GetProcessTimes(
            GetCurrentProcess(),
            &mut created,
            &mut exited,
            &mut kernel,
            &mut user,
        )
    };
    let count =
        |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    (succeeded != 0).then(|| Duration::from_nanos(100 * (count(kernel) + count(user))))
}
