//! What the numbers and names that Windows gives mean.

use std::collections::BTreeMap;

use horsepower_topology::CpuId;

use crate::counters::Counters;

/// The most CPUs in a processor group.
pub(super) const GROUP_CPUS: u16 = 64;

const FIRST_WINDOWS_11_BUILD: u32 = 22_000;

/// The CPUs of a processor group that has `count` of them.
pub(super) fn group_cpus(group: u16, count: usize) -> impl Iterator<Item = CpuId> {
    (0..GROUP_CPUS)
        .take(count)
        .map(move |index| CpuId(group * GROUP_CPUS + index))
}

/// Kernel time includes idle time, and interrupts.
pub(super) fn counters(idle: u64, kernel: u64, user: u64) -> Counters {
    Counters {
        busy: kernel.wrapping_add(user).wrapping_sub(idle),
        idle,
        stolen: 0,
    }
}

/// `base_mhz` covers one processor group. A machine with more is taken to have equal cores.
pub(super) fn base_clock_mhz(base_mhz: &[u32], cpu: CpuId) -> Option<u32> {
    base_mhz
        .get(usize::from(cpu.0))
        .or(base_mhz.first())
        .copied()
}

/// Each CPU's clock, from the instances of a counter that gives it as a percentage of the base.
///
/// An instance is named `node,index`, and a node need not be a processor group, so they are matched
/// to `cpus` by their order.
pub(super) fn clocks_mhz(
    instances: &[(String, f64)],
    cpus: &[CpuId],
    base_mhz: &[u32],
) -> BTreeMap<CpuId, f64> {
    let percentages: BTreeMap<(u16, u16), f64> = (instances.iter())
        .filter_map(|(name, percent)| {
            let (node, index) = name.split_once(',')?;
            Some(((node.parse().ok()?, index.parse().ok()?), *percent))
        })
        .collect();
    if percentages.len() != cpus.len() {
        return BTreeMap::new();
    }
    let clocks = cpus
        .iter()
        .zip(percentages.into_values())
        .filter_map(|(&cpu, percent)| {
            Some((
                cpu,
                f64::from(base_clock_mhz(base_mhz, cpu)?) * percent / 100.0,
            ))
        });
    clocks.filter(|&(_, mhz)| mhz > 0.0).collect()
}

/// The registry still calls Windows 11 `Windows 10`.
pub(super) fn os_version(product: &str, build: u32) -> String {
    match product.strip_prefix("Windows 10") {
        Some(edition) if build >= FIRST_WINDOWS_11_BUILD => {
            format!("Windows 11{edition} ({build})")
        }
        _ => format!("{product} ({build})"),
    }
}

/// Names a power plan and the mode that overlays it, from their GUIDs. The names that Windows
/// stores are translated, and a custom plan's could identify its user.
pub(super) fn power_mode(plan: u128, overlay: Option<u128>) -> &'static str {
    match (plan, overlay) {
        (0x8c5e7fda_e8bf_4a96_9a85_a6e23a8c635c, _) => "High performance",
        (0xe9a42b02_d5df_448d_aa00_03f14749eb61, _) => "Ultimate Performance",
        (0xa1841308_3541_4fab_bc81_f71556f20b4a, _) => "Power saver",
        // A mode applies only to the balanced plan and to those made from it.
        (_, Some(0xded574b5_45a0_4f42_8737_46345c09c238)) => "Best performance",
        (_, Some(0x3af9b8d9_7c97_431d_ad78_34a8bfea439f)) => "Better performance",
        (_, Some(0x961cc777_2547_4f9d_8174_7d86181b8a7a)) => "Best power efficiency",
        (0x381b4222_f694_41f0_9685_ff5bb260df2e, _) => "Balanced",
        _ => "Custom",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn instances(values: &[(&str, f64)]) -> Vec<(String, f64)> {
        values
            .iter()
            .map(|&(name, value)| (name.to_owned(), value))
            .collect()
    }

    #[test]
    fn idle_time_is_taken_out_of_kernel_time() {
        let (busy, idle, stolen) = (350, 650, 0);
        assert_eq!(counters(650, 700, 300), Counters { busy, idle, stolen });
    }

    #[test]
    fn each_group_starts_at_a_multiple_of_64() {
        assert!(group_cpus(2, 2).eq([CpuId(128), CpuId(129)]));
    }

    #[test]
    fn each_core_has_its_own_base_clock() {
        let values = [
            ("_Total", 9.0),
            ("0,_Total", 9.0),
            ("0,1", 120.0),
            ("0,0", 150.0),
        ];
        let clocks = clocks_mhz(&instances(&values), &[CpuId(0), CpuId(1)], &[3000, 2000]);
        assert_eq!(clocks, [(CpuId(0), 4500.0), (CpuId(1), 2400.0)].into());
    }

    #[test]
    fn instances_are_matched_to_cpus_in_numerical_order() {
        let values = instances(&[("0,10", 110.0), ("0,9", 0.0), ("1,0", 120.0)]);
        let cpus = [CpuId(9), CpuId(10), CpuId(64)];
        let clocks = clocks_mhz(&values, &cpus, &[2000; 11]);
        assert_eq!(clocks, [(CpuId(10), 2200.0), (CpuId(64), 2400.0)].into());

        assert!(clocks_mhz(&values, &cpus[..2], &[2000; 11]).is_empty());
        assert!(clocks_mhz(&values, &cpus, &[]).is_empty());
    }

    #[test]
    fn windows_11_is_known_by_its_build() {
        assert_eq!(
            os_version("Windows 10 Pro", 19_045),
            "Windows 10 Pro (19045)"
        );
        assert_eq!(
            os_version("Windows 10 Pro", 26_100),
            "Windows 11 Pro (26100)"
        );
        assert_eq!(
            os_version("Windows Server 2025", 26_100),
            "Windows Server 2025 (26100)"
        );
    }

    #[test]
    fn a_mode_overlays_only_some_plans() {
        let balanced = 0x381b4222_f694_41f0_9685_ff5bb260df2e;
        let saver = 0xa1841308_3541_4fab_bc81_f71556f20b4a;
        let best = Some(0xded574b5_45a0_4f42_8737_46345c09c238);
        assert_eq!(power_mode(balanced, None), "Balanced");
        assert_eq!(power_mode(balanced, Some(0)), "Balanced");
        assert_eq!(power_mode(balanced, best), "Best performance");
        assert_eq!(power_mode(saver, best), "Power saver");
        assert_eq!(power_mode(7, Some(0)), "Custom");
    }
}
