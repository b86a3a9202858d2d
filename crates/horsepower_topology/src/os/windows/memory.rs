//! The memory that is left.

use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

use super::calls::check;

/// Windows backs all that a process commits with RAM or the page file, so what it can still
/// commit is the measure of RAM plus swap. That can be less than the free RAM, when other
/// programs have committed memory without writing to it.
pub(crate) fn available_physical_bytes() -> Option<u64> {
    memory_status().map(|memory| memory.ullAvailPhys.max(memory.ullAvailPageFile))
}

/// Despite its name, `ullAvailPageFile` is how much more this process may commit.
pub(crate) fn available_address_space_bytes() -> Option<u64> {
    memory_status().map(|memory| memory.ullAvailPageFile.min(memory.ullAvailVirtual))
}

fn memory_status() -> Option<MEMORYSTATUSEX> {
    let mut memory = MEMORYSTATUSEX {
        dwLength: size_of::<MEMORYSTATUSEX>() as u32,
        ..MEMORYSTATUSEX::default()
    };
    // SAFETY: the call writes one `MEMORYSTATUSEX`, whose length is set.
    check(unsafe { GlobalMemoryStatusEx(&mut memory) }).ok()?;
    // Wine gives all zeros to a thread that asks during another's first call.
    (memory.ullTotalPhys > 0).then_some(memory)
}
