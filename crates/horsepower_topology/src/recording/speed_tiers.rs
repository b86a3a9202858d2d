//! Classes from a figure for each CPU's speed.

use std::collections::BTreeMap;

use crate::cpu_set::CpuId;

/// A number for each CPU.
pub(super) type PerCpu<T> = BTreeMap<CpuId, T>;

/// Sorts CPUs into tiers, 0 the fastest, with a new tier wherever a figure is at least `gap`
/// times the next one down. `None` if that makes a single tier.
///
/// Only neighbours are compared. The ratio to the fastest would not do: the ranks of equal cores
/// can span as much as a hybrid's classes, but they do it in small steps.
pub(super) fn split_at_gaps(speeds: &PerCpu<u64>, gap: f64) -> Option<PerCpu<usize>> {
    let mut sorted: Vec<u64> = speeds.values().copied().collect();
    sorted.sort_unstable();
    let tier_floors: Vec<u64> = sorted
        .windows(2)
        .filter(|pair| pair[1] as f64 >= pair[0] as f64 * gap)
        .map(|pair| pair[1])
        .collect();
    let tier = |speed| tier_floors.iter().filter(|&&floor| speed < floor).count();
    (!tier_floors.is_empty()).then(|| speeds.iter().map(|(&cpu, &s)| (cpu, tier(s))).collect())
}
