use horsepower_topology::{MAX_CPUS, Topology};

use crate::read;
use crate::sysfs::Sysfs;

#[test]
fn a_small_machine_shows_every_cpu() {
    let expected = "\
Made-up Laptop
8 cores · 10 logical CPUs

┌─ L3 12 MiB ───────────────┐ ┌─ No L3 ───────────────────┐
│ performance · L2 1.25 MiB │ │ low_power · L2 2 MiB      │
│ ╔═══╗ ╔═══╗               │ │ ┌---┬---┐                 │
│ ║ 0 ║ ║ 2 ║               │ │ : 8 : 9 :                 │
│ ║ 1 ║ ║ 3 ║               │ │ └---┴---┘                 │
│ ╚═══╝ ╚═══╝               │ └───────────────────────────┘
│ efficiency · L2 2 MiB     │
│ ┌───┬───┬───┬───┐         │
│ │ 4 │ 5 │ 6 │ 7 │         │
│ └───┴───┴───┴───┘         │
└───────────────────────────┘
A cell is a core and lists its logical CPUs. Joined cells share an L2.

■ performance   2 cores    CPUs 0-3
o efficiency    4 cores    CPUs 4-7
· low_power     2 cores    CPUs 8-9

Job threads     10
Main thread     CPUs 0-9
Render thread   CPUs 0-9";
    assert_eq!(read(Sysfs::laptop(2)).to_string(), expected);
}

#[test]
fn a_server_fits_a_screen_with_a_symbol_for_every_core() {
    for (cpus_per_l3, title) in [
        (128, "─ L3 32 MiB"),
        (16, "─ L3 32 MiB"),
        (2, "64 x L3 32 MiB"),
    ] {
        let drawing = read(Sysfs::server(cpus_per_l3)).to_string();
        assert!(drawing.lines().count() <= 32, "{drawing}");
        assert!(
            drawing.contains(title) && drawing.contains("NUMA node 2"),
            "{drawing}"
        );
        let legend = 1;
        assert_eq!(drawing.matches('■').count(), 128 + legend);
    }
}

#[test]
fn one_l2_for_many_cores_wraps() {
    let drawing = read(Sysfs::default().cores(40, 1).caches(2, "4096K", 0..40, 40)).to_string();
    assert!(
        (0..40).all(|cpu| drawing.contains(&format!(" {cpu} ║"))),
        "{drawing}"
    );
}

#[test]
fn the_smallest_and_largest_machines_can_be_drawn() {
    assert!(
        Topology::uniform(1)
            .to_string()
            .starts_with("1 core · 1 logical CPU\n")
    );
    assert!(
        Topology::uniform(MAX_CPUS)
            .to_string()
            .contains("CPUs 0-8191")
    );
}

#[test]
fn every_character_is_one_that_a_legacy_windows_console_has() {
    let of_code_page_437 = "\n·■─│┌┬┐└┴┘═║╔╦╗╚╩╝";
    let machines = [Sysfs::laptop(2), Sysfs::server(16), Sysfs::server(2)];
    for drawing in machines.map(|machine| read(machine).to_string()) {
        let is_known = |c| (' '..='~').contains(&c) || of_code_page_437.contains(c);
        assert_eq!(drawing.replace(is_known, ""), "");
    }
}
