//! Recordings of real machines, from the `topologies` folder in `HORSEPOWER_CORPUS`.

mod common;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use horsepower_topology::{CriticalPlacement, Topology};
use serde::Deserialize;

use crate::common::{assert_invariants, class_names, classes, l3_groups, lists};

#[derive(Debug, PartialEq, Deserialize)]
struct Summary {
    logical_cpus: usize,
    physical_cores: usize,
    online: String,
    classes: Vec<String>,
    l3_groups: Vec<String>,
}

fn path(file: &str) -> PathBuf {
    let corpus = std::env::var_os("HORSEPOWER_CORPUS").expect("HORSEPOWER_CORPUS is not set");
    Path::new(&corpus).join("topologies").join(file)
}

fn recording(name: &str) -> String {
    std::fs::read_to_string(path(&format!("{name}.txt"))).unwrap()
}

fn expected() -> BTreeMap<String, Summary> {
    let json = std::fs::read(path("expected.json")).unwrap();
    let machines: BTreeMap<_, _> = serde_json::from_slice(&json).unwrap();
    assert!(!machines.is_empty());
    machines
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn every_linux_machine_is_as_expected() {
    for (name, expected) in expected() {
        let machine = Topology::from_recording(&recording(&name)).unwrap();
        let found = Summary {
            logical_cpus: machine.logical_cpus(),
            physical_cores: machine.physical_cores(),
            online: machine.all_cpus().to_string(),
            classes: classes(&machine),
            l3_groups: l3_groups(&machine),
        };
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn the_placement_policy_holds_on_every_linux_machine() {
    for name in expected().keys() {
        let machine = Topology::from_recording(&recording(name)).unwrap();
        assert_invariants(&machine);
        let critical = machine.critical_cpus(CriticalPlacement::Auto);
        assert_eq!(
            critical.main != critical.render,
            machine.classes()[0].cores >= 6,
            "{name}"
        );
    }
}

/// As on a kernel that is too old, or firmware that is too terse, for the better sources.
#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn each_fallback_finds_the_same_classes() {
    let sources = ["/sys/devices/cpu_", "cpu_capacity", "highest_perf"];
    let mut hybrids_checked = 0;
    for (name, expected) in expected() {
        let text = recording(&name);
        for lost in 1..=sources.len() {
            let kept = text
                .lines()
                .filter(|line| !sources[..lost].iter().any(|s| line.contains(s)));
            let kept = Vec::from_iter(kept).join("\n");
            if kept.contains("cpuinfo_max_freq") {
                let found = classes(&Topology::from_recording(&kept).unwrap());
                assert_eq!(
                    found,
                    expected.classes,
                    "{name} without {:?}",
                    &sources[..lost]
                );
                hybrids_checked += usize::from(found.len() > 1);
            }
        }
    }
    assert!(hybrids_checked > 0);
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn a_mac_has_its_levels_and_clusters() {
    let machine = Topology::read_recording(path("apple-m3-max.sysctl")).unwrap();
    assert_invariants(&machine);
    assert_eq!(machine.cpu_name(), Some("Apple M3 Max"));
    assert_eq!(classes(&machine), ["4-15", "0-3"]);
    assert_eq!(class_names(&machine), ["performance", "efficiency"]);
    assert_eq!(
        lists(machine.l2_groups().iter().map(|l2| &l2.cpus)),
        ["0-3", "4-9", "10-15"]
    );
}
