//! macOS: sysctls and quality-of-service classes.

#![expect(unsafe_code, reason = "sysctl and the pthread extensions")]

use std::ffi::{CStr, CString};
use std::mem::offset_of;
use std::{io, mem, ptr};

use libc::qos_class_t;

use super::qos::{Qos, qos_for};
use crate::cpu_set::{CpuId, CpuSet, cpu_id};
use crate::refusal::Refusal;
use crate::topology::Topology;
use crate::urgency::Urgency;

const MACHINE_NUMBERS: &[&str] = &[
    "logicalcpu",
    "physicalcpu",
    "packages",
    "nperflevels",
    "cacheconfig",
    "l2cachesize",
    "l3cachesize",
];

const LEVEL_NUMBERS: &[&str] = &[
    "logicalcpu",
    "physicalcpu",
    "cpusperl2",
    "l2cachesize",
    "cpusperl3",
    "l3cachesize",
];

/// Room for the longest value that is read: a processor's name, or ten 64-bit numbers.
const MAX_VALUE_BYTES: usize = 256;

pub(crate) fn record() -> io::Result<String> {
    sysctl("hw.logicalcpu")?;
    let mut lines = Vec::from_iter(text_line("machdep.cpu.brand_string"));
    lines.extend(number_lines("hw", MACHINE_NUMBERS));
    // Before macOS 12 there are no levels.
    let levels = (0..).map(|level| format!("hw.perflevel{level}"));
    for level in levels.take_while(|level| sysctl(&format!("{level}.logicalcpu")).is_ok()) {
        lines.extend(text_line(&format!("{level}.name")));
        lines.extend(number_lines(&level, LEVEL_NUMBERS));
    }
    Ok(lines.concat())
}

fn text_line(name: &str) -> Option<String> {
    let bytes = sysctl(name).ok()?;
    let text = CStr::from_bytes_until_nul(&bytes).ok()?.to_string_lossy();
    Some(format!("{name}: {text}\n"))
}

/// A line for each of the sysctls that exists. Each is one 32-bit number or some 64-bit ones.
fn number_lines(prefix: &str, names: &[&str]) -> impl Iterator<Item = String> {
    names.iter().filter_map(move |name| {
        let name = format!("{prefix}.{name}");
        let bytes = sysctl(&name).ok()?;
        let numbers: Vec<String> = match bytes[..].try_into() {
            Ok(word) => vec![u32::from_ne_bytes(word).to_string()],
            Err(_) => {
                let words = bytes.as_chunks().0.iter();
                words
                    .map(|&word| u64::from_ne_bytes(word).to_string())
                    .collect()
            }
        };
        Some(format!("{name}: {}\n", numbers.join(" ")))
    })
}

fn sysctl(name: &str) -> io::Result<Vec<u8>> {
    let name = CString::new(name)?;
    let mut bytes = vec![0; MAX_VALUE_BYTES];
    let mut length = bytes.len();
    let value = bytes.as_mut_ptr().cast();
    // SAFETY: `name` ends in a NUL, and the call writes at most `length` bytes, which `bytes` has.
    if unsafe { libc::sysctlbyname(name.as_ptr(), value, &mut length, ptr::null_mut(), 0) } != 0 {
        return Err(io::Error::last_os_error());
    }
    bytes.truncate(length);
    Ok(bytes)
}

pub(crate) fn place(machine: &Topology, cpus: &CpuSet, urgency: Urgency) -> Result<(), Refusal> {
    let exact = qos_for(machine, cpus, urgency);
    let class = match exact.unwrap_or(urgency.into()) {
        Qos::UserInteractive => qos_class_t::QOS_CLASS_USER_INTERACTIVE,
        Qos::Utility => qos_class_t::QOS_CLASS_UTILITY,
        Qos::Background => qos_class_t::QOS_CLASS_BACKGROUND,
    };
    // SAFETY: the call takes no pointer.
    let status = unsafe { libc::pthread_set_qos_class_self_np(class, 0) };
    if status != 0 {
        // This call returns its error rather than setting `errno`.
        let error = io::Error::from_raw_os_error(status);
        return Err(Refusal::new("set a thread's quality of service", error));
    }
    let reason = "macOS places threads only on whole classes of cores";
    exact
        .map(drop)
        .ok_or_else(|| Refusal::new("keep a thread on chosen CPUs", reason))
}

pub(crate) fn current_cpu() -> Option<CpuId> {
    let mut number = 0;
    // SAFETY: the call writes one `usize`.
    let status = unsafe { libc::pthread_cpu_number_np(&mut number) };
    cpu_id(number).filter(|_| status == 0)
}

/// macOS keeps few pages free, and makes room by compressing others. So this counts every page
/// that is neither wired nor already compressed, as the kernel's own memory pressure does.
pub(crate) fn available_physical_bytes() -> Option<u64> {
    let total = u64::from_ne_bytes(sysctl_field("hw.memsize", 0)?);
    let available_percent = u32::from_ne_bytes(sysctl_field("kern.memorystatus_level", 0)?);
    let free_swap = sysctl_field("vm.swapusage", offset_of!(libc::xsw_usage, xsu_avail));
    Some(total * u64::from(available_percent) / 100 + free_swap.map_or(0, u64::from_ne_bytes))
}

/// The `N` bytes at `offset` in a sysctl's value.
fn sysctl_field<const N: usize>(name: &str, offset: usize) -> Option<[u8; N]> {
    sysctl(name).ok()?.get(offset..)?.first_chunk().copied()
}

pub(crate) fn available_address_space_bytes() -> Option<u64> {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: the call writes one `rlimit`.
    let status = unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    if status != 0 || limit.rlim_cur == libc::RLIM_INFINITY {
        return None;
    }
    // SAFETY: the structure holds only integers.
    let mut task: libc::proc_taskinfo = unsafe { mem::zeroed() };
    let (start, bytes) = (ptr::from_mut(&mut task).cast(), size_of_val(&task) as i32);
    let pid = std::process::id().cast_signed();
    // SAFETY: the call writes at most `bytes` bytes, which `task` has.
    let written = unsafe { libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, start, bytes) };
    (written == bytes).then(|| limit.rlim_cur.saturating_sub(task.pti_virtual_size))
}
