//! The distribution, the memory and the power settings.

use std::collections::BTreeSet;
use std::path::PathBuf;

use horsepower_records::{Conditions, PowerSource};
use horsepower_topology::CpuSet;

use super::files::Files;
use crate::hypervisor::is_virtual_machine;

pub(crate) fn conditions(cpus: &CpuSet) -> Conditions {
    let files = Files::system();
    let firmware = ["sys_vendor", "product_name"].map(|name| {
        files
            .text(format!("sys/class/dmi/id/{name}"))
            .unwrap_or_default()
    });

    let mut conditions = Conditions::default();
    conditions.os_version = os_version(&files);
    conditions.memory_bytes = memory_bytes(&files);
    conditions.max_clock_mhz = max_clock_mhz(&files, cpus);
    conditions.power_source = power_source(&files);
    conditions.power_mode = power_mode(&files, cpus);
    conditions.virtual_machine = is_virtual_machine(&firmware.join(" "));
    conditions
}

fn os_version(files: &Files) -> Option<String> {
    let release = files.text("proc/sys/kernel/osrelease")?;
    // Whoever builds a kernel chooses what follows its number, and may put their name there.
    let mut parts = release.split(|letter: char| !letter.is_ascii_digit() && letter != '.');
    let kernel = format!("Linux {}", parts.next()?.trim_end_matches('.'));

    let description = (files.text("etc/os-release")).or_else(|| files.text("usr/lib/os-release"));
    let name = (description.as_deref()).and_then(|text| field(text, "PRETTY_NAME="));
    Some(match name {
        Some(name) => format!("{} with {kernel}", name.trim_matches(['"', '\''])),
        None => kernel,
    })
}

fn memory_bytes(files: &Files) -> Option<u64> {
    let meminfo = files.text("proc/meminfo")?;
    let kib = field(&meminfo, "MemTotal:")?.strip_suffix(" kB")?;
    kib.parse::<u64>().ok()?.checked_mul(1024)
}

/// The rest of the line that starts with `key`.
fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.lines()
        .find_map(|line| line.strip_prefix(key))
        .map(str::trim)
}

fn max_clock_mhz(files: &Files, cpus: &CpuSet) -> Option<u32> {
    let clocks = (cpus.iter()).filter_map(|cpu| files.cpufreq_mhz(cpu, "cpuinfo_max_freq"));
    clocks.map(|mhz| mhz.round() as u32).max()
}

fn power_source(files: &Files) -> Option<PowerSource> {
    let is = |supply: &PathBuf, name: &str, value: &str| {
        files.text(supply.join(name)).as_deref() == Some(value)
    };
    // A mouse's battery, say, has the scope `Device`.
    let (batteries, chargers): (Vec<_>, Vec<_>) =
        (files.list("sys/class/power_supply").into_iter())
            .filter(|supply| !is(supply, "scope", "Device"))
            .partition(|supply| is(supply, "type", "Battery"));

    if chargers.iter().any(|charger| is(charger, "online", "1")) {
        Some(PowerSource::Mains)
    } else if batteries
        .iter()
        .any(|battery| is(battery, "status", "Discharging"))
    {
        Some(PowerSource::Battery)
    } else {
        (!batteries.is_empty()).then_some(PowerSource::Mains)
    }
}

/// The governor alone says little: current drivers call theirs `powersave` at almost any setting.
fn power_mode(files: &Files, cpus: &CpuSet) -> Option<String> {
    let of_cpus = |name| {
        let values: BTreeSet<_> = cpus
            .iter()
            .filter_map(|cpu| files.cpufreq(cpu, name))
            .collect();
        (!values.is_empty()).then(|| Vec::from_iter(values).join("/"))
    };
    let parts = [
        ("governor", of_cpus("scaling_governor")),
        ("preference", of_cpus("energy_performance_preference")),
        ("profile", files.text("sys/firmware/acpi/platform_profile")),
    ];
    let parts = parts
        .into_iter()
        .filter_map(|(kind, value)| Some(format!("{} {kind}", value?)));
    parts.reduce(|text, part| format!("{text} + {part}"))
}

#[cfg(test)]
mod tests {
    use horsepower_topology::CpuId;

    use super::*;

    #[test]
    fn a_machine_with_no_files_is_unknown() {
        let (_folder, files) = Files::made_up(&[("proc/meminfo", "")]);
        let cpus = CpuSet::from(CpuId(0));
        assert_eq!(os_version(&files), None);
        assert_eq!(memory_bytes(&files), None);
        assert_eq!(max_clock_mhz(&files, &cpus), None);
        assert_eq!(power_source(&files), None);
        assert_eq!(power_mode(&files, &cpus), None);
    }

    #[test]
    fn the_version_leaves_out_who_built_the_kernel() {
        let kernel = ("proc/sys/kernel/osrelease", "6.12.3-annes-laptop");
        let (_folder, files) = Files::made_up(&[kernel]);
        assert_eq!(os_version(&files).unwrap(), "Linux 6.12.3");

        let release = ("usr/lib/os-release", "NAME=Pony\nPRETTY_NAME=\"Pony OS 4\"");
        let (_folder, files) = Files::made_up(&[kernel, release]);
        assert_eq!(os_version(&files).unwrap(), "Pony OS 4 with Linux 6.12.3");
    }

    #[test]
    fn memory_is_listed_in_kibibytes() {
        let (_folder, files) =
            Files::made_up(&[("proc/meminfo", "MemTotal:   2048 kB\nMemFree: 1 kB")]);
        assert_eq!(memory_bytes(&files), Some(2 << 20));
    }

    #[test]
    fn the_clock_and_the_mode_are_those_of_the_given_cpus() {
        let cpufreq =
            |cpu: u16, name: &str| format!("sys/devices/system/cpu/cpu{cpu}/cpufreq/{name}");
        let (_folder, files) = Files::made_up(&[
            (cpufreq(0, "cpuinfo_max_freq"), "5400000"),
            (cpufreq(0, "scaling_governor"), "performance"),
            (cpufreq(1, "cpuinfo_max_freq"), "3799900"),
            (cpufreq(1, "scaling_governor"), "powersave"),
            (cpufreq(1, "energy_performance_preference"), "power"),
            ("sys/firmware/acpi/platform_profile".into(), "quiet"),
        ]);
        let (one, both) = (CpuId(1).into(), CpuSet::from_iter([CpuId(0), CpuId(1)]));
        assert_eq!(max_clock_mhz(&files, &one), Some(3800));
        assert_eq!(max_clock_mhz(&files, &both), Some(5400));
        assert_eq!(
            power_mode(&files, &one).unwrap(),
            "powersave governor + power preference + quiet profile"
        );
        assert!(
            power_mode(&files, &both)
                .unwrap()
                .starts_with("performance/powersave governor")
        );
    }

    fn source_with(supplies: &[(&str, &str)]) -> Option<PowerSource> {
        let files: Vec<_> = (supplies.iter())
            .map(|&(path, text)| (format!("sys/class/power_supply/{path}"), text))
            .collect();
        let (_folder, files) = Files::made_up(&files);
        power_source(&files)
    }

    #[test]
    fn a_laptop_is_on_mains_while_it_is_plugged_in() {
        let laptop = |online, status| {
            source_with(&[
                ("AC/online", online),
                ("BAT0/type", "Battery"),
                ("BAT0/status", status),
            ])
        };
        assert_eq!(laptop("0", "Discharging"), Some(PowerSource::Battery));
        assert_eq!(laptop("1", "Discharging"), Some(PowerSource::Mains));
        assert_eq!(laptop("", "Charging"), Some(PowerSource::Mains));
    }

    #[test]
    fn a_mouse_does_not_power_the_machine() {
        let mouse = [
            ("hid/type", "Battery"),
            ("hid/scope", "Device"),
            ("hid/status", "Discharging"),
        ];
        assert_eq!(source_with(&mouse), None);
    }
}
