//! Made-up machines of every kind, and the one that runs the tests.

#[path = "../common/mod.rs"]
mod common;
mod drawing;
mod files;
mod linux;
mod macos;
mod placement;
mod sysfs;
mod this_machine;
mod windows;

use horsepower_topology::Topology;

/// Reads a recording, and checks what must hold on every machine.
fn read(recording: impl AsRef<str>) -> Topology {
    let machine = Topology::from_recording(recording.as_ref()).unwrap();
    common::assert_invariants(&machine);
    machine
}
