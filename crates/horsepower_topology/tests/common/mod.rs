//! Helpers, and the invariants that must hold on every machine.

use horsepower_topology::{CpuSet, CriticalPlacement, Placement, Topology};

/// Each class's CPUs, fastest first, as lists such as `0-3,8`.
pub fn classes(machine: &Topology) -> Vec<String> {
    lists(machine.classes().iter().map(|class| &class.cpus))
}

pub fn class_names(machine: &Topology) -> Vec<&str> {
    Vec::from_iter(machine.classes().iter().map(|class| &*class.name))
}

pub fn l3_groups(machine: &Topology) -> Vec<String> {
    lists(machine.l3_groups().iter().map(|group| &group.cpus))
}

pub fn lists<'a>(sets: impl IntoIterator<Item = &'a CpuSet>) -> Vec<String> {
    sets.into_iter().map(CpuSet::to_string).collect()
}

pub fn assert_invariants(machine: &Topology) {
    assert_partition(machine, machine.cores());
    assert_partition(machine, machine.classes().iter().map(|class| &class.cpus));
    assert_partition(machine, machine.numa_nodes().iter().map(|node| &node.cpus));
    assert_job_policy(machine);
    assert_critical_policy(machine);
    for line in machine.to_string().lines() {
        assert!(line.chars().count() <= 80, "too wide: {line}");
    }
}

fn assert_partition<'a>(machine: &Topology, parts: impl IntoIterator<Item = &'a CpuSet>) {
    let mut cpus = Vec::from_iter(parts.into_iter().flat_map(CpuSet::iter));
    cpus.sort_unstable();
    assert_eq!(cpus, Vec::from_iter(machine.all_cpus().iter()));
}

fn assert_job_policy(machine: &Topology) {
    let jobs = |placement| machine.job_cpus(placement, 0);
    assert_eq!(jobs(Placement::Float), machine.all_cpus());
    assert_eq!(jobs(Placement::Performance), machine.classes()[0].cpus);
    if machine.is_hybrid() {
        assert_partition(
            machine,
            &[Placement::Performance, Placement::Efficiency].map(jobs),
        );
    } else {
        assert_eq!(jobs(Placement::Efficiency), machine.all_cpus());
    }

    let (cores, physical) = (machine.physical_cores(), jobs(Placement::Physical));
    assert_eq!(
        (physical.len(), cores_in(machine, &physical)),
        (cores, cores)
    );

    let pinned =
        (0..machine.logical_cpus()).map(|thread| machine.job_cpus(Placement::Pinned, thread));
    let pinned = Vec::from_iter(pinned);
    assert_partition(machine, &pinned);
    let first_threads = Vec::from_iter(pinned[..cores].iter().flat_map(CpuSet::iter));
    assert!(first_threads.is_sorted_by_key(|&id| machine.cpu(id).unwrap().class));
    assert_eq!(CpuSet::from_iter(first_threads), physical);

    for &placement in Placement::ALL {
        assert!((1..=machine.default_threads()).contains(&machine.threads_for(placement)));
    }
}

fn assert_critical_policy(machine: &Topology) {
    let fastest = &machine.classes()[0];
    let auto = machine.critical_cpus(CriticalPlacement::Auto);
    if fastest.cores < 3 {
        assert_eq!(
            [auto.main, auto.render],
            [machine.all_cpus(), machine.all_cpus()]
        );
    } else if auto.main == auto.render {
        assert_eq!(auto.main, fastest.cpus);
    } else {
        let [main, render] = [&auto.main, &auto.render].map(|cpus| cores_in(machine, cpus));
        assert!(main >= 3 && render >= 3);
        assert_eq!(main + render, fastest.cores, "they share a core");
        assert_eq!(
            CpuSet::from_iter(auto.main.iter().chain(auto.render.iter())),
            fastest.cpus
        );
    }

    for (critical, jobs) in [
        (CriticalPlacement::Performance, Placement::Performance),
        (CriticalPlacement::Efficiency, Placement::Efficiency),
        (CriticalPlacement::All, Placement::Float),
    ] {
        let (found, expected) = (machine.critical_cpus(critical), machine.job_cpus(jobs, 0));
        assert_eq!([&found.main, &found.render], [&expected; 2]);
    }
}

fn cores_in(machine: &Topology, cpus: &CpuSet) -> usize {
    let cores = machine.cores().iter();
    cores
        .filter(|core| core.iter().any(|id| cpus.contains(id)))
        .count()
}
