//! Describes this machine as a recording.

use std::{io, ptr};

use windows_sys::Win32::Foundation::ERROR_SUCCESS;
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
use windows_sys::Win32::System::SystemInformation::{
    GROUP_AFFINITY, GetLogicalProcessorInformationEx, RelationAll,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentThread, GetProcessAffinityMask, GetThreadGroupAffinity,
};
use windows_sys::core::w;

use super::calls::{check, read_bytes};
use super::cpu_sets;
use crate::cpu_set::CpuSet;
use crate::os::processor_groups::cpus_of;
use crate::os::windows_buffers::{SystemCpuSet, relation_lines};

pub(crate) fn record() -> io::Result<String> {
    let mut lines = Vec::from_iter(processor_name().map(|name| format!("processor {name}\n")));
    lines.extend(cpu_sets::of_system()?.iter().map(SystemCpuSet::line));

    let relations = read_bytes(|buffer, bytes| {
        // SAFETY: the call writes at most `*bytes` bytes, which `buffer` has.
        unsafe { GetLogicalProcessorInformationEx(RelationAll, buffer.cast(), bytes) }
    });
    lines.extend(relation_lines(&relations.unwrap_or_default()));

    lines.extend(narrowed_affinity().map(|cpus| format!("affinity cpus={cpus}\n")));
    let default_sets = cpu_sets::process_defaults().unwrap_or_default();
    lines.extend(default_sets.iter().map(|id| format!("default id={id}\n")));
    Ok(lines.concat())
}

fn processor_name() -> Option<String> {
    let mut name = [0u16; 256];
    let mut bytes = size_of_val(&name) as u32;
    // SAFETY: both names end in a NUL, and the call writes at most `bytes` bytes, which `name` has.
    let status = unsafe {
        RegGetValueW(
            HKEY_LOCAL_MACHINE,
            w!("HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0"),
            w!("ProcessorNameString"),
            RRF_RT_REG_SZ,
            ptr::null_mut(),
            name.as_mut_ptr().cast(),
            &mut bytes,
        )
    };
    let name = name.split(|&unit| unit == 0).next()?;
    (status == ERROR_SUCCESS).then(|| String::from_utf16_lossy(name))
}

/// The process's affinity mask, if something such as `start /affinity` has set one. A mask
/// covers one group, so a whole group is not taken for a restriction: before Windows 11, every
/// process starts with that.
fn narrowed_affinity() -> Option<CpuSet> {
    let (mut process, mut system) = (0, 0);
    // SAFETY: the call writes the two masks.
    check(unsafe { GetProcessAffinityMask(GetCurrentProcess(), &mut process, &mut system) })
        .ok()?;
    let mut thread = GROUP_AFFINITY::default();
    // SAFETY: the call writes one `GROUP_AFFINITY`.
    check(unsafe { GetThreadGroupAffinity(GetCurrentThread(), &mut thread) }).ok()?;
    (process != system).then(|| cpus_of(thread.Group, process).collect())
}
