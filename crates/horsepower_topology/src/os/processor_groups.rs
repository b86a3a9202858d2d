//! Windows divides a machine into processor groups of up to 64 CPUs. Before Windows 11 a thread
//! runs in one group only, and ignores CPU sets in any other.

use crate::cpu_set::{CpuId, CpuSet, GROUP_CPUS};

pub(super) fn group_of(cpu: CpuId) -> u16 {
    cpu.0 / GROUP_CPUS
}

fn index_of(cpu: CpuId) -> u16 {
    cpu.0 % GROUP_CPUS
}

/// The CPUs of an affinity mask.
pub(super) fn cpus_of(group: u16, mask: usize) -> impl Iterator<Item = CpuId> {
    let indices = (0..usize::BITS as u8).filter(move |index| mask >> index & 1 == 1);
    indices.filter_map(move |index| CpuId::in_group(group, index))
}

/// The affinity mask of those of `cpus` that are in `group`.
pub(super) fn mask_of(group: u16, cpus: &CpuSet) -> usize {
    let cpus = cpus.iter().filter(|&cpu| group_of(cpu) == group);
    cpus.filter_map(|cpu| 1usize.checked_shl(index_of(cpu).into()))
        .sum()
}

/// The group for a thread that may use `cpus`. Threads with consecutive serial numbers take the
/// groups in turn, and as many threads as CPUs fill each group exactly.
pub(super) fn group_for_thread(cpus: &CpuSet, thread_serial: usize) -> Option<u16> {
    let mut turns = Vec::from_iter(cpus.iter().map(|cpu| (index_of(cpu), group_of(cpu))));
    turns.sort_unstable();
    Some(turns[thread_serial.checked_rem(turns.len())?].1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(list: &str) -> CpuSet {
        CpuSet::from_list(list).unwrap()
    }

    #[test]
    fn masks_are_relative_to_their_group() {
        assert_eq!(CpuSet::from_iter(cpus_of(2, 0b1011)), set("128-129,131"));
        assert_eq!(mask_of(2, &set("0-129,131,192")), 0b1011);
        assert_eq!(mask_of(1, &set("0-129")), usize::MAX);
    }

    #[test]
    fn threads_spread_over_groups_by_their_sizes() {
        let cpus = set("0-63,64-95");
        let groups = Vec::from_iter((0..96).map(|serial| group_for_thread(&cpus, serial).unwrap()));
        assert_eq!(groups[..4], [0, 1, 0, 1]);
        assert_eq!(groups.iter().filter(|&&group| group == 1).count(), 32);
    }

    #[test]
    fn a_pinned_thread_goes_to_the_group_of_its_cpu() {
        assert_eq!(group_for_thread(&set("200"), 7), Some(3));
        assert_eq!(group_for_thread(&set(""), 7), None);
    }
}
