//! Whom to steal from.

use std::cmp::Reverse;

use crossbeam_utils::CachePadded;
use horsepower_topology::{CpuId, Distance, Topology};

use super::lane::Lane;

/// The lane for a thief on `cpu` to take from: that of the thread with the nearest cache, and of
/// those the fullest. `cpu_of` says where a lane's thread was last seen.
pub(super) fn nearest(
    lanes: &[CachePadded<Lane>],
    home: usize,
    topology: &Topology,
    cpu: Option<CpuId>,
    cpu_of: impl Fn(usize) -> Option<CpuId>,
) -> Option<usize> {
    // Starting after `home` sends thieves to different lanes when all else is equal.
    (home + 1..lanes.len())
        .chain(0..home)
        .map(|owner| (owner, lanes[owner].len()))
        .filter(|&(_, len)| len > 0)
        .min_by_key(|&(owner, len)| {
            let cpus = cpu.zip(cpu_of(owner));
            let distance = cpus.map_or(Distance::Far, |(a, b)| topology.distance(a, b));
            (distance, Reverse(len))
        })
        .map(|(owner, _)| owner)
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::test_machines::nested_caches;

    /// The lanes that thread `home` empties, in order, when thread `n` is on `cpu_of(n)`.
    fn raid(lens: &[u32], home: usize, cpu_of: impl Fn(usize) -> Option<CpuId>) -> Vec<usize> {
        let topology = nested_caches();
        let lanes: Vec<CachePadded<Lane>> = lens.iter().map(|_| CachePadded::default()).collect();
        iter::zip(&lanes, lens).for_each(|(lane, &len)| lane.fill(0..len));
        iter::from_fn(|| nearest(&lanes, home, &topology, cpu_of(home), &cpu_of))
            .inspect(|&victim| lanes[victim].fill(0..0))
            .collect()
    }

    #[test]
    fn goes_to_the_sibling_then_the_l2_then_the_l3_then_the_rest() {
        // The farther a lane, the fuller, so fullness cannot explain the order.
        let cpus = [0, 8, 4, 2, 1];
        let order = raid(&[0, 40, 30, 20, 10], 0, |thread| Some(CpuId(cpus[thread])));
        assert_eq!(order, [4, 3, 2, 1]);
    }

    #[test]
    fn takes_the_fullest_of_equally_near_lanes_and_skips_empty_ones() {
        assert_eq!(raid(&[0, 5, 0, 9, 7], 0, |_| None), [3, 4, 1]);
    }

    #[test]
    fn thieves_spread_out_over_equal_lanes() {
        assert_eq!(raid(&[0, 5, 0, 5], 0, |_| None), [1, 3]);
        assert_eq!(raid(&[0, 5, 0, 5], 2, |_| None), [3, 1]);
    }
}
