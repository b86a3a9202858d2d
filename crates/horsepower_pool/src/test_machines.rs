//! Made-up machines for unit tests.

use std::fmt::Write;

use horsepower_topology::Topology;

/// Sixteen CPUs: each two share a core, each four an L2, and each eight an L3.
pub(crate) fn nested_caches() -> Topology {
    machine(String::new())
}

/// As [`nested_caches`], where CPUs 0 to 11 are performance cores and the rest efficiency cores.
pub(crate) fn hybrid() -> Topology {
    machine("/sys/devices/cpu_core/cpus:0-11\n/sys/devices/cpu_atom/cpus:12-15\n".to_owned())
}

fn machine(mut recording: String) -> Topology {
    recording.push_str("/sys/devices/system/cpu/online:0-15\n");
    for cpu in 0..16 {
        let group = |size: u32| format!("{}-{}", cpu / size * size, cpu / size * size + size - 1);
        for (file, value) in [
            ("topology/core_cpus_list", group(2)),
            ("cache/index2/level", "2".to_owned()),
            ("cache/index2/shared_cpu_list", group(4)),
            ("cache/index3/level", "3".to_owned()),
            ("cache/index3/shared_cpu_list", group(8)),
        ] {
            writeln!(recording, "/sys/devices/system/cpu/cpu{cpu}/{file}:{value}").unwrap();
        }
    }
    Topology::from_recording(&recording).unwrap()
}
