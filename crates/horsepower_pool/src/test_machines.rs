//! Made-up machines for unit tests.

use std::fmt::Write;

use horsepower_topology::Topology;

/// Sixteen CPUs, of which 0 to 11 are performance cores and the rest efficiency cores.
pub(crate) fn hybrid() -> Topology {
    let classes = "/sys/devices/cpu_core/cpus:0-11\n/sys/devices/cpu_atom/cpus:12-15\n";
    machine(16, classes.to_owned())
}

/// Two NUMA nodes, each with half of the CPUs.
pub(crate) fn server(cpus: u32) -> Topology {
    let node = |node: u32| {
        let (first, last) = (node * cpus / 2, (node + 1) * cpus / 2 - 1);
        format!("/sys/devices/system/node/node{node}/cpulist:{first}-{last}\n")
    };
    machine(cpus, node(0) + &node(1))
}

/// Each two CPUs share a core, each four an L2, and each eight an L3.
fn machine(cpus: u32, mut recording: String) -> Topology {
    writeln!(recording, "/sys/devices/system/cpu/online:0-{}", cpus - 1).unwrap();
    for cpu in 0..cpus {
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
