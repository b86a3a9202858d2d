use horsepower_topology::CriticalPlacement;

use crate::common::{classes, l3_groups, lists};
use crate::read;

pub const LAPTOP: &str = "\
machdep.cpu.brand_string: Made-up Laptop
hw.logicalcpu: 10
hw.physicalcpu: 10
hw.perflevel0.logicalcpu: 8
hw.perflevel0.physicalcpu: 8
hw.perflevel0.cpusperl2: 4
hw.perflevel0.l2cachesize: 12582912
hw.perflevel1.logicalcpu: 2
hw.perflevel1.physicalcpu: 2
hw.perflevel1.cpusperl2: 2
hw.perflevel1.l2cachesize: 4194304
";

#[test]
fn level_zero_is_fastest_and_is_numbered_last() {
    let machine = read(LAPTOP);
    assert_eq!(classes(&machine), ["2-9", "0-1"]);
    assert_eq!(
        lists(machine.l2_groups().iter().map(|l2| &l2.cpus)),
        ["0-1", "2-5", "6-9"]
    );
    assert_eq!(machine.l2_groups()[1].bytes, Some(12 << 20));
    assert_eq!(machine.cpu_name(), Some("Made-up Laptop"));
}

#[test]
fn every_way_to_print_sysctls_reads_alike() {
    let typed: String = LAPTOP
        .lines()
        .map(|line| format!("i4 {}\n", line.replace(':', "")))
        .collect();
    for recording in [
        typed,
        LAPTOP.replace(": ", "="),
        LAPTOP.replace(": ", " = "),
    ] {
        assert_eq!(read(recording), read(LAPTOP));
    }
}

#[test]
fn a_mac_without_levels_has_smt_and_caches() {
    let machine = read(
        "hw.logicalcpu: 8\nhw.physicalcpu: 4\nhw.cacheconfig: 8 2 2 8 0 0\nhw.l3cachesize: 8388608",
    );
    assert_eq!(lists(machine.cores()), ["0-1", "2-3", "4-5", "6-7"]);
    assert_eq!(l3_groups(&machine), ["0-7"]);
    assert_eq!(machine.l3_groups()[0].bytes, Some(8 << 20));
}

#[test]
fn levels_that_do_not_add_up_leave_one_class() {
    for wrong in ["0", "3", "many", "99999999999"] {
        let recording = LAPTOP.replace(
            "level1.logicalcpu: 2",
            &format!("level1.logicalcpu: {wrong}"),
        );
        assert_eq!(classes(&read(recording)), ["0-9"]);
    }
}

#[test]
fn critical_threads_share_the_performance_cores_as_they_cannot_be_pinned() {
    let critical = read(LAPTOP).critical_cpus(CriticalPlacement::Auto);
    assert_eq!(lists([&critical.main, &critical.render]), ["2-9", "2-9"]);
}
