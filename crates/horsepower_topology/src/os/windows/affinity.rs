//! Moves the calling thread: by CPU sets where they work, and otherwise by an affinity mask.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{io, ptr};

use windows_sys::Win32::System::Kernel::PROCESSOR_NUMBER;
use windows_sys::Win32::System::SystemInformation::GROUP_AFFINITY;
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetCurrentProcessorNumberEx, GetCurrentThread, GetProcessGroupAffinity,
    SetThreadGroupAffinity,
};

use super::calls::{check, is_too_small};
use super::cpu_sets;
use crate::cpu_set::{CpuId, CpuSet};
use crate::os::processor_groups::{group_for_thread, group_of, mask_of};

/// Whether the process started out in several groups, as it does from Windows 11 on. It is read
/// before any thread is moved, since that would add groups too.
static THREADS_SPAN_GROUPS: LazyLock<bool> =
    LazyLock::new(|| process_group_count().is_ok_and(|count| count > 1));

thread_local! {
    /// How many threads were given a group before this one.
    static SERIAL: usize = {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        NEXT.fetch_add(1, Relaxed)
    };

    /// Whether this thread has fallen back to a mask, which only another mask can widen.
    static USES_MASK: Cell<bool> = const { Cell::new(false) };
}

/// `all` holds every CPU that the process may use.
pub(super) fn move_to(cpus: &CpuSet, all: &CpuSet) -> io::Result<()> {
    let group = group_for_thread(cpus, SERIAL.with(|&serial| serial))
        .ok_or_else(|| io::Error::other("the process may use none of them"))?;
    if all.iter().any(|cpu| group_of(cpu) != group) && !*THREADS_SPAN_GROUPS {
        // The mask is the whole group, so that the choice within it stays a soft one.
        set_mask(group, all)?;
    }

    let selection = cpus.iter().filter(|_| cpus != all).collect();
    if USES_MASK.get() || cpu_sets::select(&selection).is_err() {
        USES_MASK.set(true);
        set_mask(group, cpus)?;
    }
    Ok(())
}

/// Holds the calling thread to those of `cpus` that are in `group`.
fn set_mask(group: u16, cpus: &CpuSet) -> io::Result<()> {
    let affinity = GROUP_AFFINITY {
        Mask: mask_of(group, cpus),
        Group: group,
        Reserved: [0; 3],
    };
    // SAFETY: the call reads one `GROUP_AFFINITY`, and may be given no place for the old one.
    check(unsafe { SetThreadGroupAffinity(GetCurrentThread(), &affinity, ptr::null_mut()) })
}

fn process_group_count() -> io::Result<u16> {
    // The groups are declared as `u16`s, but Windows refuses an array that is not aligned to 4.
    let (mut count, mut groups) = (1, 0u32);
    let groups = ptr::from_mut(&mut groups).cast();
    // SAFETY: the call writes at most `count` groups. With more it fails, and sets `count`.
    match check(unsafe { GetProcessGroupAffinity(GetCurrentProcess(), &mut count, groups) }) {
        Err(error) if !is_too_small(&error) => Err(error),
        _ => Ok(count),
    }
}

pub(crate) fn current_cpu() -> Option<CpuId> {
    let mut processor = PROCESSOR_NUMBER::default();
    // SAFETY: the call writes one `PROCESSOR_NUMBER`.
    unsafe { GetCurrentProcessorNumberEx(&mut processor) };
    CpuId::in_group(processor.Group, processor.Number)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use windows_sys::Win32::System::Threading::GetThreadGroupAffinity;

    use super::*;
    use crate::Topology;
    use crate::os::processor_groups::cpus_of;

    /// The calling thread's CPU sets if it has any, or else its mask.
    fn own_cpus() -> CpuSet {
        let mut affinity = GROUP_AFFINITY::default();
        // SAFETY: the call writes one `GROUP_AFFINITY`.
        check(unsafe { GetThreadGroupAffinity(GetCurrentThread(), &mut affinity) }).unwrap();
        let selected = cpu_sets::selected().ok().filter(|cpus| !cpus.is_empty());
        selected.unwrap_or_else(|| cpus_of(affinity.Group, affinity.Mask).collect())
    }

    #[test]
    fn a_thread_is_moved_and_let_go_again_by_either_means() {
        let all = Topology::detect().all_cpus();
        let visit_every_cpu = |uses_mask| {
            USES_MASK.set(uses_mask);
            for cpu in all.iter() {
                move_to(&cpu.into(), &all).unwrap();
                assert_eq!(own_cpus(), cpu.into());
            }
            move_to(&all, &all).unwrap();
            let group = group_of(own_cpus().first().unwrap());
            assert_eq!(mask_of(group, &own_cpus()), mask_of(group, &all));
        };
        thread::scope(|scope| {
            scope.spawn(|| visit_every_cpu(false));
            scope.spawn(|| visit_every_cpu(true));
        });
    }

    #[test]
    fn the_buffer_for_the_groups_is_accepted() {
        match process_group_count() {
            Ok(count) => assert!(count >= 1),
            // Wine does not count them.
            Err(error) => assert_eq!(error.kind(), io::ErrorKind::Unsupported),
        }
    }
}
