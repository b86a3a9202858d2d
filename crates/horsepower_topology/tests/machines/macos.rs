use horsepower_topology::CriticalPlacement;

use crate::common::{class_names, classes, l3_groups, lists};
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

fn with_level_names(fast: &str, slow: &str) -> String {
    format!("{LAPTOP}hw.perflevel0.name: {fast}\nhw.perflevel1.name: {slow}\n")
}

#[test]
fn classes_take_the_names_of_the_levels() {
    for (levels, expected) in [
        (["Performance", "Efficiency"], ["performance", "efficiency"]),
        (["Super", "Efficiency"], ["super", "efficiency"]),
        (["Super", "Performance"], ["super", "performance"]),
    ] {
        let machine = read(with_level_names(levels[0], levels[1]));
        assert_eq!(class_names(&machine), expected);
        assert_eq!(classes(&machine), ["2-9", "0-1"]);
        let stage = &machine.fill_stages()[1];
        assert_eq!(stage.name, format!("{} cores", expected[1]));
    }
}

#[test]
fn missing_or_unusable_level_names_give_the_usual_ones() {
    let usual = ["performance", "efficiency"];
    assert_eq!(class_names(&read(LAPTOP)), usual);
    for slow in ["", "Super", "\u{1b}[2J", "AnExceedinglyLongName"] {
        assert_eq!(class_names(&read(with_level_names("Super", slow))), usual);
    }
    let one_level = read("hw.perflevel0.logicalcpu: 8\nhw.perflevel0.name: Standard");
    assert_eq!(class_names(&one_level), ["performance"]);
}
