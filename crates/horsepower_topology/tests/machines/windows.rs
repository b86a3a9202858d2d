use crate::common::{classes, l3_groups, lists};
use crate::read;

/// Two performance cores with SMT, two efficient cores, and two more off the L3.
pub const LAPTOP: &str = "\
processor Made-up Laptop
cpuset id=256 group=0 index=0 core=0 class=1 flags=0
cpuset id=257 group=0 index=1 core=0 class=1 flags=0
cpuset id=258 group=0 index=2 core=2 class=0 flags=1
cpuset id=259 group=0 index=3 core=3 class=0 flags=1
cpuset id=260 group=0 index=4 core=4 class=1 flags=0
cpuset id=261 group=0 index=5 core=4 class=1 flags=0
cpuset id=262 group=0 index=6 core=6 class=0 flags=0
cpuset id=263 group=0 index=7 core=7 class=0 flags=0
cache level=1 bytes=49152 cpus=0-1
cache level=2 bytes=2097152 cpus=0-1
cache level=2 bytes=2097152 cpus=2-3
cache level=2 bytes=2097152 cpus=4-5
cache level=2 bytes=2097152 cpus=6-7
cache level=3 bytes=12582912 cpus=0-5
node number=0 cpus=0-7
";

fn usable(recording: impl AsRef<str>) -> String {
    read(recording).all_cpus().to_string()
}

#[test]
fn a_higher_efficiency_class_is_faster_and_parked_cores_count() {
    let machine = read(LAPTOP);
    assert_eq!(classes(&machine), ["0-1,4-5", "2-3", "6-7"]);
    assert_eq!(l3_groups(&machine), ["0-5"]);
    assert_eq!(machine.l3_groups()[0].bytes, Some(12 << 20));
    assert_eq!(
        (machine.physical_cores(), machine.l2_groups().len()),
        (6, 4)
    );
    assert_eq!(machine.cpu_name(), Some("Made-up Laptop"));
}

#[test]
fn core_indices_start_again_in_each_processor_group() {
    let mut recording = String::from("node number=0 cpus=0-47\nnode number=1 cpus=64-111\n");
    for cpu in 0..96 {
        let (group, index) = (cpu / 48, cpu % 48);
        recording += &format!(
            "cpuset group={group} index={index} core={} class=0\n",
            index & !1
        );
    }
    let machine = read(recording);
    assert_eq!((machine.logical_cpus(), machine.physical_cores()), (96, 48));
    assert_eq!(
        lists(machine.numa_nodes().iter().map(|node| &node.cpus)),
        ["0-47", "64-111"]
    );
}

#[test]
fn a_reserved_cpu_counts_only_for_its_owner() {
    assert_eq!(usable(LAPTOP.replace("flags=1", "flags=2")), "0-1,4-7");
    assert_eq!(usable(LAPTOP.replace("flags=1", "flags=6")), "0-7");
}

#[test]
fn the_process_mask_and_its_default_sets_both_restrict() {
    assert_eq!(usable(format!("{LAPTOP}affinity cpus=1-4")), "1-4");
    assert_eq!(
        usable(format!("{LAPTOP}default id=256\ndefault id=260")),
        "0,4"
    );
    assert_eq!(
        usable(format!(
            "{LAPTOP}affinity cpus=1-4\ndefault id=256\ndefault id=260"
        )),
        "4"
    );
}

#[test]
fn a_missing_class_leaves_one_class() {
    assert_eq!(
        classes(&read(LAPTOP.replace("core=7 class=0", "core=7"))),
        ["0-7"]
    );
}
