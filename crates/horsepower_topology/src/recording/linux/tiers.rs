//! Sorts cores into tiers of speed. No single file gives the answer on every machine.

use std::collections::BTreeMap;

use super::files::{Design, Files, PerCpu};
use crate::cpu_set::CpuSet;

/// The smallest step in speed between two classes of one design. Favoured cores, and the two dies
/// of a part with stacked cache, are up to about 15% apart; compact cores are 30% or more behind.
const CLASS_GAP: f64 = 1.2;

/// The smallest step in `highest_perf` when all cores have one top frequency. The value may then be
/// only an order of preference, from 166 to 236, in which offline cores leave gaps.
const RANKING_GAP: f64 = 1.43;

/// The smallest step between two classes of different designs. Two generations of mid-sized core
/// that are closer than this count as one class.
const DESIGN_GAP: f64 = 1.05;

/// Intel's core types in CPUID, fastest first: Core and Atom.
const CPUID_TYPES: [u8; 2] = [0x40, 0x20];

/// Each CPU's tier, 0 the fastest, from the best source that covers every online CPU and tells
/// some apart. `None` if there is no such source.
pub(super) fn classify(files: &Files, online: &CpuSet) -> Option<PerCpu<usize>> {
    let speeds = |file| {
        let cpus = files.described_cpus();
        let known = cpus.filter_map(|id| Some((id, files.cpu(id).speed(file)?)));
        if_covers(online, known.collect())
    };
    let designs = files
        .described_cpus()
        .filter_map(|id| Some((id, files.cpu(id).design()?)));
    let designs = if_covers(online, designs.collect()).unwrap_or_default();
    let split = |file, gap| split_at_gaps(&speeds(file)?, &designs, gap);

    let one_top_frequency = speeds("cpufreq/cpuinfo_max_freq")
        .is_some_and(|khz| khz.values().min() == khz.values().max());
    let perf_gap = if one_top_frequency {
        RANKING_GAP
    } else {
        CLASS_GAP
    };

    if_covers(online, by_core_type(files))
        .or_else(|| split("cpu_capacity", CLASS_GAP))
        .or_else(|| split("acpi_cppc/highest_perf", perf_gap))
        .or_else(|| split("cpufreq/cpuinfo_max_freq", CLASS_GAP))
        // A server can give some of its equal cores a higher base frequency.
        .or_else(|| split("cpufreq/base_frequency", CLASS_GAP).filter(|_| !one_top_frequency))
}

/// Intel's hybrid parts have a performance-counter device for each type of core.
fn by_core_type(files: &Files) -> PerCpu<usize> {
    let mut tiers = PerCpu::new();
    for (tier, device) in ["cpu_core", "cpu_atom", "cpu_lowpower"]
        .into_iter()
        .enumerate()
    {
        let cpus = files.list(&format!("/sys/devices/{device}/cpus"));
        tiers.extend(cpus.iter().flat_map(CpuSet::iter).map(|cpu| (cpu, tier)));
    }
    tiers
}

/// The tier of each of `cpus` from CPUID's core types, for machines such as WSL whose files tell
/// no cores apart.
///
/// `None` if a CPU changed its answer or SMT siblings disagree. Either shows that a hypervisor
/// moves its virtual CPUs between cores, so that none of them has a class.
pub(super) fn by_cpuid(files: &Files, cpus: &CpuSet) -> Option<PerCpu<usize>> {
    let tier = |id| {
        let core_type = files.stable_core_type(id)?;
        let sibling = files.cpu(id).first_sibling();
        let sibling_type = sibling.and_then(|sibling| files.stable_core_type(sibling));
        if sibling_type.is_some_and(|other| other != core_type) {
            return None;
        }
        Some((
            id,
            CPUID_TYPES.iter().position(|&known| known == core_type)?,
        ))
    };
    cpus.iter().map(tier).collect()
}

fn if_covers<T>(cpus: &CpuSet, values: PerCpu<T>) -> Option<PerCpu<T>> {
    cpus.iter()
        .all(|cpu| values.contains_key(&cpu))
        .then_some(values)
}

/// Starts a new tier wherever a speed is at least `gap` times the next one down, or
/// [`DESIGN_GAP`] times with no design on both sides. `None` if that makes a single tier.
///
/// Only neighbours are compared. The ratio to the fastest would not do: the ranks of equal cores
/// can span as much as a hybrid's classes, but they do it in small steps.
fn split_at_gaps(
    speeds: &PerCpu<u64>,
    designs: &PerCpu<Design>,
    gap: f64,
) -> Option<PerCpu<usize>> {
    // The slowest and fastest core of each design. Unknown designs count as one.
    let mut spans = BTreeMap::new();
    for (cpu, &speed) in speeds {
        let (low, high) = spans.entry(designs.get(cpu)).or_insert((speed, speed));
        (*low, *high) = (speed.min(*low), speed.max(*high));
    }
    let is_boundary = |slower: u64, faster: u64| {
        let step = faster as f64 / slower as f64;
        let separates_designs = || {
            spans
                .values()
                .all(|&(low, high)| high <= slower || low >= faster)
        };
        step >= gap || (step >= DESIGN_GAP && separates_designs())
    };

    let mut sorted: Vec<u64> = speeds.values().copied().collect();
    sorted.sort_unstable();
    let boundaries = sorted
        .windows(2)
        .filter(|pair| is_boundary(pair[0], pair[1]));
    let tier_floors: Vec<u64> = boundaries.map(|pair| pair[1]).collect();
    let tier = |speed| tier_floors.iter().filter(|&&floor| speed < floor).count();
    let tiers = speeds.iter().map(|(&cpu, &speed)| (cpu, tier(speed)));
    (!tier_floors.is_empty()).then(|| tiers.collect())
}
