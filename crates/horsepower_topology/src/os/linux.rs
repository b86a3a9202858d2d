//! Linux: sysfs, affinity masks and nice values.

#![expect(unsafe_code, reason = "the scheduler's system calls")]

use std::cell::Cell;
use std::ffi::{c_int, c_ulong};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::linux_memory;
use crate::cpu_set::{CpuId, CpuSet, MAX_CPUS, cpu_id};
use crate::refusal::Refusal;
use crate::topology::Topology;
use crate::urgency::Urgency;

/// The lowest priority: about 1.5% of a CPU that a normal thread wants too.
const BACKGROUND_NICE: c_int = 19;

const MACHINE_FILES: &[&str] = &[
    "system/cpu/online",
    "system/cpu/present",
    "cpu_core/cpus",
    "cpu_atom/cpus",
    "cpu_lowpower/cpus",
];

const CPU_FILES: &[&str] = &[
    "online",
    "cpu_capacity",
    "acpi_cppc/highest_perf",
    "acpi_cppc/nominal_perf",
    "cpufreq/base_frequency",
    "cpufreq/cpuinfo_max_freq",
    "regs/identification/midr_el1",
    "topology/physical_package_id",
    "topology/die_id",
    "topology/cluster_id",
    "topology/core_id",
    "topology/core_cpus_list",
    "topology/thread_siblings_list",
];

const CACHE_FILES: &[&str] = &["level", "type", "size", "shared_cpu_list"];

const MASK_WORD_BITS: usize = c_ulong::BITS as usize;

/// Laid out as `cpu_set_t`, which itself stops at 1,024 CPUs.
type Mask = [c_ulong; MAX_CPUS / MASK_WORD_BITS];

thread_local! {
    /// The nice value to return to, while this thread is in the background.
    static FRAME_NICE: Cell<Option<c_int>> = const { Cell::new(None) };
}

pub(crate) fn record() -> io::Result<String> {
    let devices = Path::new("/sys/devices");
    let mut lines = Vec::from_iter(read_files(devices, MACHINE_FILES));
    for node in numbered_directories(&devices.join("system/node"), "node") {
        lines.extend(read_files(&node, &["cpulist"]));
    }
    for cpu in numbered_directories(&devices.join("system/cpu"), "cpu") {
        lines.extend(read_files(&cpu, CPU_FILES));
        for cache in numbered_directories(&cpu.join("cache"), "index") {
            lines.extend(read_files(&cache, CACHE_FILES));
        }
    }

    let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name_keys = ["model name", "Hardware", "cpu\t"];
    let name = cpuinfo
        .lines()
        .find(|line| name_keys.iter().any(|key| line.starts_with(key)));
    lines.extend(name.map(|line| format!("/proc/cpuinfo:{line}\n")));

    if let Some(allowed) = allowed_cpus() {
        lines.push(format!("/proc/self/status:Cpus_allowed_list:\t{allowed}\n"));
        // The standard library finds the tightest quota among the process's cgroups, v1 or v2.
        // A cgroup's real path is left out, as it can name the user.
        let threads = std::thread::available_parallelism().map_or(usize::MAX, usize::from);
        if threads < allowed.len() {
            lines.push(format!(
                "/sys/fs/cgroup/cpu.max:{} 100000\n",
                threads * 100_000
            ));
        }
    }
    if lines.is_empty() {
        return Err(io::Error::other(
            "neither /sys nor the scheduler describes the CPUs",
        ));
    }
    Ok(lines.concat())
}

/// A line for each of the files that exists. Which do depends on the kernel and the firmware.
fn read_files(directory: &Path, names: &[&str]) -> impl Iterator<Item = String> {
    names.iter().filter_map(move |name| {
        let path = directory.join(name);
        Some(format!(
            "{}:{}\n",
            path.display(),
            fs::read_to_string(&path).ok()?.trim()
        ))
    })
}

/// The entries of `parent` named `prefix` and a number, in numerical order.
fn numbered_directories(parent: &Path, prefix: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    let mut found: Vec<(u32, PathBuf)> = entries
        .filter_map(|entry| {
            let number = entry
                .file_name()
                .to_str()?
                .strip_prefix(prefix)?
                .parse()
                .ok()?;
            Some((number, entry.path()))
        })
        .collect();
    found.sort_unstable();
    found.into_iter().map(|(_, path)| path)
}

fn allowed_cpus() -> Option<CpuSet> {
    let mut mask: Mask = [0; _];
    // SAFETY: the call writes at most the given number of bytes, which `mask` has.
    check(unsafe { libc::sched_getaffinity(0, size_of::<Mask>(), mask.as_mut_ptr().cast()) })
        .ok()?;
    let is_set = |bit: &usize| mask[bit / MASK_WORD_BITS] >> (bit % MASK_WORD_BITS) & 1 == 1;
    (0..MAX_CPUS).filter(is_set).map(cpu_id).collect()
}

pub(crate) fn place(_: &Topology, cpus: &CpuSet, urgency: Urgency) -> Result<(), Refusal> {
    let moved = set_affinity(cpus).map_err(|error| Refusal::of_cpus(cpus, error));
    let prioritised =
        set_urgency(urgency).map_err(|error| Refusal::new("change a thread's priority", error));
    moved.and(prioritised)
}

pub(super) fn set_affinity(cpus: &CpuSet) -> io::Result<()> {
    let mut mask: Mask = [0; _];
    for bit in cpus
        .iter()
        .map(|cpu| usize::from(cpu.0))
        .filter(|&bit| bit < MAX_CPUS)
    {
        mask[bit / MASK_WORD_BITS] |= 1 << (bit % MASK_WORD_BITS);
    }
    // SAFETY: the call reads at most the given number of bytes, which `mask` has.
    check(unsafe { libc::sched_setaffinity(0, size_of::<Mask>(), mask.as_ptr().cast()) })
}

/// On Linux, unlike POSIX, a nice value belongs to a thread, and id 0 is the calling one.
fn set_urgency(urgency: Urgency) -> io::Result<()> {
    let (nice, return_to) = match (urgency, FRAME_NICE.get()) {
        (Urgency::Critical | Urgency::Frame, None) | (Urgency::Background, Some(_)) => {
            return Ok(());
        }
        (Urgency::Critical | Urgency::Frame, Some(frame_nice)) => (frame_nice, None),
        (Urgency::Background, None) => {
            // SAFETY: the call takes no pointer. It cannot fail for the calling thread.
            let frame_nice = unsafe { libc::getpriority(libc::PRIO_PROCESS, 0) };
            (BACKGROUND_NICE, Some(frame_nice))
        }
    };
    // SAFETY: the call takes no pointer.
    check(unsafe { libc::setpriority(libc::PRIO_PROCESS, 0, nice) })?;
    FRAME_NICE.set(return_to);
    Ok(())
}

pub(crate) fn current_cpu() -> Option<CpuId> {
    // SAFETY: the call takes no argument.
    cpu_id(unsafe { libc::sched_getcpu() }.try_into().ok()?)
}

pub(crate) fn available_physical_bytes() -> Option<u64> {
    linux_memory::physical_bytes(&read_lossy)
}

pub(crate) fn available_address_space_bytes() -> Option<u64> {
    linux_memory::address_space_bytes(&read_lossy)
}

/// `/proc/self/status` holds the program's name, cut at 15 bytes, which may not be valid UTF-8.
fn read_lossy(path: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&fs::read(path).ok()?).into_owned())
}

fn check(status: c_int) -> io::Result<()> {
    if status == 0 {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}
