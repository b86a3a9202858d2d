//! Chooses the victim: the thread whose range is stolen from.

use std::cmp::Reverse;

use crossbeam_utils::CachePadded;
use horsepower_topology::{CpuId, Distance, Topology};

use super::work_range::WorkRange;

/// The index of the range that a thief on `cpu` should steal from. It prefers the thread with the
/// nearest shared cache, then the fullest range. `cpu_of` gives the CPU that a range's thread last
/// ran on.
pub(super) fn nearest(
    ranges: &[CachePadded<WorkRange>],
    own: usize,
    topology: &Topology,
    cpu: Option<CpuId>,
    cpu_of: impl Fn(usize) -> Option<CpuId>,
) -> Option<usize> {
    // Starting after `own` sends thieves to different ranges when all else is equal.
    (own + 1..ranges.len())
        .chain(0..own)
        .map(|index| (index, ranges[index].len()))
        .filter(|&(_, len)| len > 0)
        .min_by_key(|&(index, len)| {
            let cpus = cpu.zip(cpu_of(index));
            let distance = cpus.map_or(Distance::Far, |(a, b)| topology.distance(a, b));
            (distance, Reverse(len))
        })
        .map(|(index, _)| index)
}

#[cfg(test)]
mod tests {
    use std::iter;

    use super::*;
    use crate::test_machines::nested_caches;

    /// The ranges that thread `own` empties, in order, when thread `n` is on `cpu_of(n)`.
    fn steal_order(
        lens: &[u32],
        own: usize,
        cpu_of: impl Fn(usize) -> Option<CpuId>,
    ) -> Vec<usize> {
        let topology = nested_caches();
        let ranges: Vec<CachePadded<WorkRange>> =
            lens.iter().map(|_| CachePadded::default()).collect();
        iter::zip(&ranges, lens).for_each(|(range, &len)| range.set(0..len));
        iter::from_fn(|| nearest(&ranges, own, &topology, cpu_of(own), &cpu_of))
            .inspect(|&victim| ranges[victim].set(0..0))
            .collect()
    }

    #[test]
    fn goes_to_the_sibling_then_the_l2_then_the_l3_then_the_rest() {
        // The farther a range, the fuller, so fullness cannot explain the order.
        let cpus = [0, 8, 4, 2, 1];
        let order = steal_order(&[0, 40, 30, 20, 10], 0, |thread| Some(CpuId(cpus[thread])));
        assert_eq!(order, [4, 3, 2, 1]);
    }

    #[test]
    fn takes_the_fullest_of_equally_near_ranges_and_skips_empty_ones() {
        assert_eq!(steal_order(&[0, 5, 0, 9, 7], 0, |_| None), [3, 4, 1]);
    }

    #[test]
    fn thieves_spread_out_over_equal_ranges() {
        assert_eq!(steal_order(&[0, 5, 0, 5], 0, |_| None), [1, 3]);
        assert_eq!(steal_order(&[0, 5, 0, 5], 2, |_| None), [3, 1]);
    }
}
