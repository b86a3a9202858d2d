//! CPU sets, which are a preference for some CPUs that the scheduler may override.
//!
//! Wine and Proton lack some of these functions, so all are looked up at run time.

use std::collections::HashMap;
use std::ffi::c_void;
use std::sync::LazyLock;
use std::{io, ptr};

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetCurrentThread};
use windows_sys::core::BOOL;

use super::calls::{check, kernel32, read_array, read_bytes};
use crate::cpu_set::{CpuId, CpuSet};
use crate::os::windows_buffers::{SystemCpuSet, cpu_sets};

type GetInformation = unsafe extern "system" fn(
    buffer: *mut c_void,
    buffer_bytes: u32,
    needed_bytes: *mut u32,
    process: HANDLE,
    flags: u32,
) -> BOOL;
type GetIds =
    unsafe extern "system" fn(owner: HANDLE, ids: *mut u32, room: u32, needed: *mut u32) -> BOOL;
type SetIds = unsafe extern "system" fn(owner: HANDLE, ids: *const u32, count: u32) -> BOOL;

static IDS: LazyLock<HashMap<CpuId, u32>> = LazyLock::new(|| {
    let sets = of_system().unwrap_or_default().into_iter();
    sets.filter_map(|set| Some((CpuId::in_group(set.group, set.index)?, set.id)))
        .collect()
});

/// One for each logical CPU.
pub(super) fn of_system() -> io::Result<Vec<SystemCpuSet>> {
    // SAFETY: that is the function's type.
    let get: GetInformation = unsafe { kernel32("GetSystemCpuSetInformation") }?;
    let buffer = read_bytes(|buffer, bytes| {
        // SAFETY: the call writes at most `*bytes` bytes, which `buffer` has.
        unsafe { get(buffer.cast(), *bytes, bytes, GetCurrentProcess(), 0) }
    })?;
    Ok(cpu_sets(&buffer).collect())
}

/// The ids of the sets to which this process has been restricted, if it has.
pub(super) fn process_defaults() -> io::Result<Vec<u32>> {
    // SAFETY: that is the function's type.
    let get: GetIds = unsafe { kernel32("GetProcessDefaultCpuSets") }?;
    // SAFETY: the call writes at most `*count` ids, which `ids` has room for.
    read_array(|ids, count| unsafe { get(GetCurrentProcess(), ids, *count, count) })
}

/// Selects `cpus` for the calling thread. Selecting none hands it back to the scheduler.
pub(super) fn select(cpus: &CpuSet) -> io::Result<()> {
    let ids = Vec::from_iter(cpus.iter().filter_map(|cpu| IDS.get(&cpu).copied()));
    let first = ids.first().map_or(ptr::null(), |_| ids.as_ptr());
    // SAFETY: that is the function's type.
    let set: SetIds = unsafe { kernel32("SetThreadSelectedCpuSets") }?;
    // SAFETY: the call reads the given number of ids.
    check(unsafe { set(GetCurrentThread(), first, ids.len() as u32) })?;

    // Wine reports success and does nothing.
    if selected()?.len() == cpus.len() {
        Ok(())
    } else {
        Err(io::ErrorKind::Unsupported.into())
    }
}

/// The CPUs that are selected for the calling thread.
pub(super) fn selected() -> io::Result<CpuSet> {
    // SAFETY: that is the function's type.
    let get: GetIds = unsafe { kernel32("GetThreadSelectedCpuSets") }?;
    // SAFETY: the call writes at most `*count` ids, which `ids` has room for.
    let ids = read_array(|ids, count| unsafe { get(GetCurrentThread(), ids, *count, count) })?;
    let cpus = IDS.iter().filter(|(_, id)| ids.contains(id));
    Ok(cpus.map(|(&cpu, _)| cpu).collect())
}
