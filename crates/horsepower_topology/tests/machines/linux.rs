use horsepower_topology::{CpuId, Distance};

use crate::common::{class_names, classes, l3_groups, lists};
use crate::read;
use crate::sysfs::Sysfs;

const CAPACITY: &str = "cpu_capacity";
const PERF: &str = "acpi_cppc/highest_perf";
const TOP_KHZ: &str = "cpufreq/cpuinfo_max_freq";
const BASE_KHZ: &str = "cpufreq/base_frequency";

fn cores(count: usize) -> Sysfs {
    Sysfs::default().cores(count, 1)
}

#[test]
fn efficient_cores_off_the_l3_are_a_class_of_their_own() {
    let machine = read(Sysfs::laptop(2));
    assert_eq!(classes(&machine), ["0-3", "4-7", "8-9"]);
    assert_eq!(
        class_names(&machine),
        ["performance", "efficiency", "low_power"]
    );
    assert_eq!((machine.logical_cpus(), machine.physical_cores()), (10, 8));
    assert_eq!(machine.cpu_name(), Some("Made-up Laptop"));
}

#[test]
fn three_arm_designs_are_three_classes_even_when_two_are_close() {
    let midr = "regs/identification/midr_el1";
    let phone = cores(8)
        .runs(CAPACITY, &[(3, 280), (2, 855), (2, 870), (1, 1024)])
        .all(0..3, midr, "0x00000000411fd461")
        .all(3..5, midr, "0x00000000412fd470")
        .all(5..7, midr, "0x00000000411fd4d0")
        .all(7..8, midr, "0x00000000411fd4e0");
    assert_eq!(classes(&read(phone)), ["7", "3-6", "0-2"]);
}

#[test]
fn a_faster_clock_or_a_new_revision_of_one_design_is_not_a_class() {
    let midr = "regs/identification/midr_el1";
    let phone = cores(8)
        .runs(CAPACITY, &[(4, 380), (3, 870), (1, 1024)])
        .all(0..4, midr, "0x00000000412fd050")
        .all(4..7, midr, "0x00000000411fd0b0")
        .all(7..8, midr, "0x00000000414fd0b1");
    assert_eq!(classes(&read(phone)), ["4-7", "0-3"]);
}

#[test]
fn different_caches_tell_designs_apart_on_x86() {
    let desktop = cores(6)
        .caches(1, "48K", 0..6, 1)
        .caches(2, "3072K", 0..6, 1)
        .runs(TOP_KHZ, &[(1, 5_500_000), (1, 5_200_000), (4, 4_600_000)]);
    assert_eq!(classes(&read(&desktop)), ["0-5"]);
    assert_eq!(
        classes(&read(desktop.clone().caches(1, "32K", 2..6, 1))),
        ["0-1", "2-5"]
    );
    assert_eq!(
        classes(&read(desktop.caches(2, "4096K", 2..6, 4))),
        ["0-1", "2-5"]
    );
}

#[test]
fn compact_cores_are_a_class_with_or_without_their_own_frequency() {
    let laptop = cores(12)
        .runs(CAPACITY, &[(12, 1024)])
        .runs(PERF, &[(2, 208), (1, 202), (1, 196), (8, 125)]);
    for slow_khz in [3_290_000, 5_160_000] {
        let laptop = laptop
            .clone()
            .runs(TOP_KHZ, &[(4, 5_160_000), (8, slow_khz)]);
        assert_eq!(classes(&read(laptop)), ["0-3", "4-11"]);
    }
}

#[test]
fn a_die_with_stacked_cache_is_no_class_but_fills_first() {
    let desktop = cores(8)
        .runs(PERF, &[(2, 236), (2, 216), (2, 196), (2, 176)])
        .runs(TOP_KHZ, &[(4, 5_760_000), (4, 5_050_000)])
        .caches(3, "32768K", 0..4, 4)
        .caches(3, "98304K", 4..8, 4);
    let machine = read(desktop);
    assert_eq!(classes(&machine), ["0-7"]);
    assert_eq!(machine.fill_order(), [4, 5, 6, 7, 0, 1, 2, 3].map(CpuId));
}

#[test]
fn a_ranking_with_holes_is_one_class() {
    let desktop = cores(4)
        .runs(PERF, &[(2, 236), (2, 166)])
        .runs(TOP_KHZ, &[(4, 5_000_000)]);
    assert_eq!(classes(&read(desktop)), ["0-3"]);
}

#[test]
fn a_server_that_favours_some_base_frequencies_is_one_class() {
    let server = cores(8)
        .runs(TOP_KHZ, &[(8, 3_900_000)])
        .runs(BASE_KHZ, &[(2, 2_800_000), (6, 2_100_000)]);
    assert_eq!(classes(&read(server)), ["0-7"]);
}

#[test]
fn a_source_that_misses_a_cpu_or_says_zero_is_passed_over() {
    let board = cores(4)
        .runs(CAPACITY, &[(1, 100), (2, 1024)])
        .runs(PERF, &[(3, 200), (1, 0)]);
    assert_eq!(classes(&read(&board)), ["0-3"]);
    let board = board.runs(TOP_KHZ, &[(2, 1_400_000), (2, 2_000_000)]);
    assert_eq!(classes(&read(board)), ["2-3", "0-1"]);
}

#[test]
fn frequencies_are_found_under_their_policies() {
    let policies = "/sys/devices/system/cpu/cpufreq";
    let board = cores(6)
        .line(format!("{policies}/policy0/related_cpus:0 1 2 3"))
        .line(format!("{policies}/policy0/cpuinfo_max_freq:1400000"))
        .line(format!("{policies}/policy4/related_cpus:4 5"))
        .line(format!("{policies}/policy4/cpuinfo_max_freq:1800000"));
    assert_eq!(classes(&read(board)), ["4-5", "0-3"]);
}

#[test]
fn offline_and_forbidden_cpus_are_in_no_group() {
    let laptop = Sysfs::laptop(2).line("/sys/devices/system/cpu/online:1-9");
    let machine = read(laptop.all(5..6, "online", 0).allowed("0-8"));
    assert_eq!(classes(&machine), ["1-3", "4,6-7", "8"]);
    assert_eq!(l3_groups(&machine), ["1-4,6-7"]);
    assert_eq!(lists(&machine.cores()[..2]), ["1", "2-3"]);
}

#[test]
fn efficient_cores_keep_their_name_when_they_are_all_there_is() {
    let machine = read(Sysfs::laptop(2).allowed("4-7"));
    assert_eq!(classes(&machine), ["4-7"]);
    assert_eq!(machine.classes()[0].name, "efficiency");
}

#[test]
fn a_virtual_machine_that_says_almost_nothing_is_equal_cores() {
    let machine = read("/sys/devices/system/cpu/online:0-5");
    assert_eq!(machine, horsepower_topology::Topology::uniform(6));
}

/// Six virtual CPUs in SMT pairs with one frequency, as WSL shows them, and CPUID's answers.
fn wsl(answers: [&str; 6]) -> Sysfs {
    let files = Sysfs::default()
        .cores(3, 2)
        .runs(TOP_KHZ, &[(6, 2_500_000)]);
    let lines = (0..).zip(answers);
    let lines = lines.map(|(cpu, types)| format!("cpuid/cpu{cpu}/core_type:{types}"));
    lines.fold(files, Sysfs::line)
}

const CORE: &str = "40 40 40";
const ATOM: &str = "20 20 20";

#[test]
fn cpuid_tells_cores_apart_where_the_files_do_not() {
    let machine = read(wsl([CORE, CORE, ATOM, ATOM, ATOM, ATOM]));
    assert_eq!(classes(&machine), ["0-1", "2-5"]);
    assert_eq!(class_names(&machine), ["performance", "efficiency"]);

    let only_allowed_cpus_asked = wsl(["", CORE, ATOM, ATOM, "", ""]).allowed("1-3");
    assert_eq!(classes(&read(only_allowed_cpus_asked)), ["1", "2-3"]);
}

#[test]
fn the_files_come_before_cpuid() {
    let machine = wsl([CORE, CORE, ATOM, ATOM, ATOM, ATOM]).runs(CAPACITY, &[(4, 1024), (2, 512)]);
    assert_eq!(classes(&read(machine)), ["0-3", "4-5"]);
}

#[test]
fn virtual_cpus_that_move_between_cores_are_one_class() {
    for answers in [
        [CORE, CORE, ATOM, ATOM, ATOM, "20 40 20"],
        [CORE, CORE, CORE, ATOM, ATOM, ATOM],
        [CORE, CORE, ATOM, ATOM, "00 00", "00 00"],
        [CORE, CORE, ATOM, ATOM, ATOM, ""],
    ] {
        assert_eq!(classes(&read(wsl(answers))), ["0-5"], "{answers:?}");
    }
}

#[test]
fn core_numbers_start_again_in_each_package() {
    let server = Sysfs::default()
        .runs("topology/physical_package_id", &[(4, 0), (4, 1)])
        .runs("topology/core_id", &[(2, 0), (2, 1), (2, 0), (2, 1)]);
    assert_eq!(lists(read(server).cores()), ["0-1", "2-3", "4-5", "6-7"]);
}

#[test]
fn an_old_kernel_gives_masks() {
    let server = Sysfs::default()
        .all(0..2, "topology/thread_siblings", "00000000,00000003")
        .all(2..4, "topology/thread_siblings", "00000000,0000000c")
        .line("/sys/devices/system/node/node1/cpumap:00000000,0000000c");
    let machine = read(server);
    assert_eq!(lists(machine.cores()), ["0-1", "2-3"]);
    assert_eq!(
        lists(machine.numa_nodes().iter().map(|node| &node.cpus)),
        ["0-1", "2-3"]
    );
}

#[test]
fn distance_is_the_nearest_thing_shared() {
    let (laptop, server) = (read(Sysfs::laptop(2)), read(Sysfs::server(16)));
    let pairs = [(0, 1), (4, 7), (0, 4), (0, 8), (0, 99)];
    let distances = pairs.map(|(a, b)| laptop.distance(CpuId(a), CpuId(b)));
    assert_eq!(
        distances,
        [
            Distance::Core,
            Distance::L2,
            Distance::L3,
            Distance::Node,
            Distance::Far
        ]
    );
    assert_eq!(server.distance(CpuId(127), CpuId(128)), Distance::Far);
}

#[test]
fn the_tightest_quota_of_either_cgroup_version_sets_the_threads() {
    let threads = |files: &[&str]| {
        let lines = files.iter().map(|file| format!("/sys/fs/cgroup/{file}"));
        read(lines.fold(cores(8), Sysfs::line)).default_threads()
    };
    assert_eq!(threads(&["cpu.max:max 100000"]), 8);
    assert_eq!(threads(&["cpu.max:250000 100000"]), 2);
    assert_eq!(threads(&["cpu.max:20000 100000"]), 1);
    assert_eq!(threads(&["cpu.max:6400000 100000"]), 8);
    assert_eq!(threads(&["cpu.max:100000 0"]), 8);
    assert_eq!(
        threads(&["a/cpu.max:300000 100000", "a/b/cpu.max:500000 100000"]),
        3
    );
    assert_eq!(
        threads(&["cpu/cpu.cfs_quota_us:-1", "cpu/cpu.cfs_period_us:100000"]),
        8
    );
    assert_eq!(
        threads(&["cpu/cpu.cfs_quota_us:200000", "cpu/cpu.cfs_period_us:50000"]),
        4
    );
}

#[test]
fn json_has_the_documented_fields() {
    let json = serde_json::to_value(read(Sysfs::laptop(1))).unwrap();
    assert_eq!([&json["logical_cpus"], &json["physical_cores"]], [8, 7]);
    assert_eq!(json["classes"][0]["name"], "performance");
    assert_eq!(json["classes"][0]["cpus"], serde_json::json!([0, 1]));
    assert_eq!(
        json["l3_groups"],
        serde_json::json!([{"cpus": [0, 1, 2, 3, 4, 5], "bytes": 12 << 20}])
    );

    let json = serde_json::to_value(read(cores(1).caches(3, "", 0..1, 1))).unwrap();
    assert_eq!(
        json["l3_groups"],
        serde_json::json!([{"cpus": [0], "bytes": null}])
    );
}
