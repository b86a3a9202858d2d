//! Chooses the victim: the thread whose range is stolen from.

use std::sync::Arc;

use horsepower_topology::{CpuId, Topology};

use super::bit_set::AtomicBitSet;
use super::split::Split;

/// The threads that last ran on each core, L2 cache, L3 cache and NUMA node.
///
/// It is only a hint. A wrong entry costs a steal from farther away, and loses no item.
pub(super) struct ThreadLocations {
    topology: Arc<Topology>,
    /// The cores, the L2 caches, the L3 caches and the nodes.
    levels: [Box<[AtomicBitSet]>; 4],
    /// The threads from this index on have no range of their own.
    max_ranges: usize,
}

impl ThreadLocations {
    pub(super) fn new(topology: Arc<Topology>, max_ranges: usize) -> Self {
        let levels = [
            topology.cores().len(),
            topology.l2_groups().len(),
            topology.l3_groups().len(),
            topology.numa_nodes().len(),
        ]
        .map(|groups| (0..groups).map(|_| AtomicBitSet::new(max_ranges)).collect());
        Self {
            topology,
            levels,
            max_ranges,
        }
    }

    pub(super) fn move_thread(&self, thread: usize, from: Option<CpuId>, to: Option<CpuId>) {
        if thread >= self.max_ranges {
            return;
        }
        let moves = self.groups(from).into_iter().zip(self.groups(to));
        for (level, (from, to)) in self.levels.iter().zip(moves) {
            if from != to {
                from.inspect(|&group| _ = level[group].remove(thread));
                to.inspect(|&group| level[group].insert(thread));
            }
        }
    }

    /// The range that `thief`, on `cpu`, should steal from: one whose thread shares the nearest
    /// cache with it, or else its node. `None` once every range is empty.
    pub(super) fn nearest_victim(
        &self,
        split: &Split<'_>,
        thief: usize,
        cpu: Option<CpuId>,
    ) -> Option<usize> {
        let anywhere = split.pick_unfinished(None, thief)?;
        for (level, group) in self.levels.iter().zip(&self.groups(cpu)) {
            if let &Some(group) = group
                && let Some(near) = split.pick_unfinished(Some(&level[group]), thief)
            {
                return Some(near);
            }
        }
        Some(anywhere)
    }

    /// The group that `cpu` is in, at each level.
    fn groups(&self, cpu: Option<CpuId>) -> [Option<usize>; 4] {
        let cpu = cpu.and_then(|cpu| self.topology.cpu(cpu));
        cpu.map_or([None; 4], |cpu| {
            [Some(cpu.core), cpu.l2, cpu.l3, Some(cpu.node)]
        })
    }
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::scheduler::split::RangeTable;
    use crate::scheduler::work_range::End;
    use crate::test_machines::server;

    /// Thread `n` is on `cpus[n]`, of a machine with two nodes of 16 CPUs.
    fn locations(cpus: &[u16]) -> ThreadLocations {
        let locations = ThreadLocations::new(Arc::new(server(32)), cpus.len());
        for (thread, &cpu) in cpus.iter().enumerate() {
            locations.move_thread(thread, None, Some(CpuId(cpu)));
        }
        locations
    }

    /// The ranges that thread 0 empties, in order, after its own.
    fn steal_order(locations: &ThreadLocations, cpu: Option<CpuId>) -> Vec<usize> {
        let table = RangeTable::new(locations.max_ranges);
        let split = table.split(100, locations.max_ranges);
        let empty = |&range: &usize| _ = split.claim(range, End::Back, |len| len);
        empty(&0);
        let victims = iter::from_fn(|| locations.nearest_victim(&split, 0, cpu));
        victims.inspect(empty).collect()
    }

    #[test]
    fn goes_to_the_sibling_then_the_l2_then_the_l3_then_the_node_then_the_rest() {
        let locations = locations(&[0, 16, 8, 4, 2, 1]);
        assert_eq!(steal_order(&locations, Some(CpuId(0))), [5, 4, 3, 2, 1]);
    }

    #[test]
    fn follows_a_thread_that_moves() {
        let locations = locations(&[0, 1, 16]);
        locations.move_thread(1, Some(CpuId(1)), Some(CpuId(17)));
        locations.move_thread(2, Some(CpuId(16)), Some(CpuId(15)));
        assert_eq!(steal_order(&locations, Some(CpuId(0))), [2, 1]);
    }

    #[test]
    fn a_thief_on_an_unknown_cpu_finds_every_range() {
        for cpu in [None, Some(CpuId(99))] {
            assert_eq!(steal_order(&locations(&[0, 1, 16]), cpu), [1, 2]);
        }
    }

    #[test]
    fn thieves_spread_out_over_equally_near_ranges() {
        let (locations, table) = (locations(&[0; 8]), RangeTable::new(8));
        let split = table.split(100, 8);
        for thief in 0..4 {
            split.claim(thief, End::Front, |len| len);
        }
        let victims = (0..4).map(|thief| locations.nearest_victim(&split, thief, None));
        assert!(victims.eq((4..8).map(Some)));
    }
}
