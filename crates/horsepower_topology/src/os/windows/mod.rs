//! Windows: CPU sets, processor groups and power throttling.

#![expect(unsafe_code, reason = "the Win32 calls")]

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{ERROR_INSUFFICIENT_BUFFER, ERROR_SUCCESS};
use windows_sys::Win32::System::Kernel::PROCESSOR_NUMBER;
use windows_sys::Win32::System::Registry::{HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW};
use windows_sys::Win32::System::SystemInformation::{
    GROUP_AFFINITY, GetLogicalProcessorInformationEx, GetSystemCpuSetInformation,
    GlobalMemoryStatusEx, MEMORYSTATUSEX, RelationAll,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentProcessorNumberEx, GetCurrentThread, GetProcessAffinityMask,
    GetProcessDefaultCpuSets, GetProcessGroupAffinity, GetThreadGroupAffinity, GetThreadPriority,
    SetThreadGroupAffinity, SetThreadInformation, SetThreadPriority, SetThreadSelectedCpuSets,
    THREAD_POWER_THROTTLING_CURRENT_VERSION, THREAD_POWER_THROTTLING_EXECUTION_SPEED,
    THREAD_POWER_THROTTLING_STATE, THREAD_PRIORITY, THREAD_PRIORITY_LOWEST, ThreadPowerThrottling,
};
use windows_sys::core::{BOOL, w};

use super::processor_groups::{cpus_of, group_for_thread, group_of, mask_of};
use super::windows_buffers::{SystemCpuSet, cpu_sets, relation_lines};
use crate::cpu_set::{CpuId, CpuSet};
use crate::refusal::Refusal;
use crate::topology::Topology;
use crate::urgency::Urgency;

static CPU_SET_IDS: LazyLock<HashMap<CpuId, u32>> = LazyLock::new(|| {
    let sets = system_cpu_sets().unwrap_or_default().into_iter();
    sets.filter_map(|set| Some((CpuId::in_group(set.group, set.index)?, set.id)))
        .collect()
});

/// Whether the process started out in several groups, as it does from Windows 11 on. It is read
/// before any thread is moved, since that would add groups too.
static THREADS_SPAN_GROUPS: LazyLock<bool> = LazyLock::new(|| {
    let (mut count, mut group) = (1, 0);
    // SAFETY: the call writes at most `count` groups. With more it fails, and sets `count`.
    unsafe { GetProcessGroupAffinity(GetCurrentProcess(), &mut count, &mut group) };
    count > 1
});

thread_local! {
    /// How many threads were given a group before this one.
    static SERIAL: usize = {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        NEXT.fetch_add(1, Relaxed)
    };

    /// The priority to return to, while this thread is in the background.
    static FRAME_PRIORITY: Cell<Option<THREAD_PRIORITY>> = const { Cell::new(None) };
}

pub(crate) fn record() -> io::Result<String> {
    let mut lines = Vec::from_iter(processor_name().map(|name| format!("processor {name}\n")));
    lines.extend(system_cpu_sets()?.iter().map(SystemCpuSet::line));

    let relations = read_bytes(|buffer, bytes| {
        // SAFETY: the call writes at most `*bytes` bytes, which `buffer` has.
        unsafe { GetLogicalProcessorInformationEx(RelationAll, buffer.cast(), bytes) }
    });
    lines.extend(relation_lines(&relations.unwrap_or_default()));

    lines.extend(narrowed_affinity().map(|cpus| format!("affinity cpus={cpus}\n")));
    let default_sets = read_array(|ids, count| {
        // SAFETY: the call writes at most `*count` ids, which `ids` has room for.
        unsafe { GetProcessDefaultCpuSets(GetCurrentProcess(), ids, *count, count) }
    });
    lines.extend(
        default_sets
            .iter()
            .flatten()
            .map(|id| format!("default id={id}\n")),
    );
    Ok(lines.concat())
}

fn system_cpu_sets() -> io::Result<Vec<SystemCpuSet>> {
    let buffer = read_bytes(|buffer, bytes| {
        // SAFETY: the call writes at most `*bytes` bytes, which `buffer` has.
        unsafe { GetSystemCpuSetInformation(buffer.cast(), *bytes, bytes, GetCurrentProcess(), 0) }
    })?;
    Ok(cpu_sets(&buffer).collect())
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

pub(crate) fn place(machine: &Topology, cpus: &CpuSet, urgency: Urgency) -> Result<(), Refusal> {
    let usable: CpuSet = cpus
        .iter()
        .filter(|&id| machine.cpu(id).is_some())
        .collect();
    let moved =
        move_to(&usable, &machine.all_cpus()).map_err(|error| Refusal::of_cpus(cpus, error));
    let throttled = set_throttling(urgency)
        .map_err(|error| Refusal::new("set a thread's power throttling", error));
    let prioritised =
        set_priority(urgency).map_err(|error| Refusal::new("change a thread's priority", error));
    moved.and(throttled).and(prioritised)
}

fn move_to(cpus: &CpuSet, all: &CpuSet) -> io::Result<()> {
    let group = group_for_thread(cpus, SERIAL.with(|&serial| serial))
        .ok_or_else(|| io::Error::other("the process may use none of them"))?;
    if all.iter().any(|cpu| group_of(cpu) != group) && !*THREADS_SPAN_GROUPS {
        // The mask is the whole group, so that the choice within it stays a soft one.
        let affinity = GROUP_AFFINITY {
            Mask: mask_of(group, all),
            Group: group,
            Reserved: [0; 3],
        };
        // SAFETY: the call reads one `GROUP_AFFINITY`, and may be given no place for the old one.
        check(unsafe { SetThreadGroupAffinity(GetCurrentThread(), &affinity, ptr::null_mut()) })?;
    }

    // Selecting nothing hands the thread back to the scheduler.
    let selected = cpus.iter().filter(|_| cpus != all);
    let ids: Vec<u32> = selected
        .filter_map(|cpu| CPU_SET_IDS.get(&cpu).copied())
        .collect();
    let first = if ids.is_empty() {
        ptr::null()
    } else {
        ids.as_ptr()
    };
    // SAFETY: the call reads the given number of ids.
    check(unsafe { SetThreadSelectedCpuSets(GetCurrentThread(), first, ids.len() as u32) })
}

/// Throttling the execution speed is EcoQoS. Turning it off also stops Windows from throttling
/// the thread when its window is not in front.
fn set_throttling(urgency: Urgency) -> io::Result<()> {
    let state = THREAD_POWER_THROTTLING_STATE {
        Version: THREAD_POWER_THROTTLING_CURRENT_VERSION,
        ControlMask: THREAD_POWER_THROTTLING_EXECUTION_SPEED,
        StateMask: match urgency {
            Urgency::Frame => 0,
            Urgency::Background => THREAD_POWER_THROTTLING_EXECUTION_SPEED,
        },
    };
    let (start, bytes) = (ptr::from_ref(&state).cast(), size_of_val(&state) as u32);
    // SAFETY: the call reads `bytes` bytes, and `state` is the structure that this class takes.
    check(unsafe { SetThreadInformation(GetCurrentThread(), ThreadPowerThrottling, start, bytes) })
}

fn set_priority(urgency: Urgency) -> io::Result<()> {
    let (priority, return_to) = match (urgency, FRAME_PRIORITY.get()) {
        (Urgency::Frame, None) | (Urgency::Background, Some(_)) => return Ok(()),
        (Urgency::Frame, Some(frame_priority)) => (frame_priority, None),
        (Urgency::Background, None) => {
            // SAFETY: the calls take no pointer.
            let frame_priority = unsafe { GetThreadPriority(GetCurrentThread()) };
            (THREAD_PRIORITY_LOWEST, Some(frame_priority))
        }
    };
    // SAFETY: the calls take no pointer.
    check(unsafe { SetThreadPriority(GetCurrentThread(), priority) })?;
    FRAME_PRIORITY.set(return_to);
    Ok(())
}

pub(crate) fn current_cpu() -> Option<CpuId> {
    let mut processor = PROCESSOR_NUMBER::default();
    // SAFETY: the call writes one `PROCESSOR_NUMBER`.
    unsafe { GetCurrentProcessorNumberEx(&mut processor) };
    CpuId::in_group(processor.Group, processor.Number)
}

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
    Some(memory)
}

/// Calls `fill` with a buffer and its length in `T`s, growing it to the length that `fill` sets
/// for as long as it is too small.
fn read_array<T: Copy + Default>(fill: impl Fn(*mut T, &mut u32) -> BOOL) -> io::Result<Vec<T>> {
    let mut buffer = Vec::new();
    loop {
        let mut length = buffer.len() as u32;
        let start = if buffer.is_empty() {
            ptr::null_mut()
        } else {
            buffer.as_mut_ptr()
        };
        match check(fill(start, &mut length)) {
            Ok(()) => {
                buffer.truncate(length as usize);
                return Ok(buffer);
            }
            Err(error) if is_too_small(&error) && length as usize > buffer.len() => {
                buffer.resize(length as usize, T::default());
            }
            Err(error) => return Err(error),
        }
    }
}

/// As [`read_array`] for a length in bytes, in a buffer that is aligned for any structure.
fn read_bytes(fill: impl Fn(*mut u64, &mut u32) -> BOOL) -> io::Result<Vec<u8>> {
    let words = read_array(|buffer, words| {
        let mut bytes = *words * size_of::<u64>() as u32;
        let result = fill(buffer, &mut bytes);
        *words = bytes.div_ceil(size_of::<u64>() as u32);
        result
    })?;
    Ok(words.into_iter().flat_map(u64::to_ne_bytes).collect())
}

fn is_too_small(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_INSUFFICIENT_BUFFER as i32)
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
