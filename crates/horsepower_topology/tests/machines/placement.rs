use horsepower_topology::{CriticalPlacement, Placement};

use crate::common::lists;
use crate::read;
use crate::sysfs::Sysfs;

#[test]
fn critical_threads_need_three_performance_cores_each() {
    let auto = |performance_cores| {
        let cpus = read(Sysfs::laptop(performance_cores)).critical_cpus(CriticalPlacement::Auto);
        lists([&cpus.main, &cpus.render])
    };
    assert_eq!(auto(2), ["0-9", "0-9"]);
    assert_eq!(auto(3), ["0-5", "0-5"]);
    assert_eq!(auto(5), ["0-9", "0-9"]);
    assert_eq!(auto(6), ["0-5", "6-11"]);
    assert_eq!(auto(7), ["0-7", "8-13"]);
}

#[test]
fn each_job_placement_has_its_cpus_and_thread_count() {
    let machine = read(Sysfs::laptop(2));
    for (placement, cpus, threads) in [
        (Placement::Float, "0-9", 10),
        (Placement::Performance, "0-3", 4),
        (Placement::Efficiency, "4-9", 6),
        (Placement::Physical, "0,2,4-9", 8),
        (Placement::Pinned, "2", 10),
    ] {
        assert_eq!(machine.job_cpus(placement, 11).to_string(), cpus);
        assert_eq!(machine.threads_for(placement), threads);
    }
}

#[test]
fn smt_siblings_fill_last() {
    let stages = read(Sysfs::laptop(2)).fill_stages();
    let stages = stages
        .iter()
        .map(|stage| (&*stage.name, stage.first_threads..=stage.last_threads));
    let expected = [
        ("performance cores", 1..=2),
        ("efficiency cores", 3..=6),
        ("low_power cores", 7..=8),
        ("SMT siblings", 9..=10),
    ];
    assert_eq!(Vec::from_iter(stages), expected);
}

#[test]
fn names_agree_between_text_and_json() {
    for placement in Placement::ALL {
        assert_eq!(placement.to_string().to_uppercase().parse(), Ok(*placement));
        assert_eq!(serde_json::to_value(placement).unwrap(), placement.name());
    }
    for placement in CriticalPlacement::ALL {
        assert_eq!(placement.to_string().parse(), Ok(*placement));
        assert_eq!(serde_json::to_value(placement).unwrap(), placement.name());
    }
    let error = "fast".parse::<CriticalPlacement>().unwrap_err().to_string();
    assert_eq!(
        error,
        "unknown placement \"fast\"; use one of auto, performance, efficiency, all"
    );
}
