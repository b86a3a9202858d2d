//! The real OS, whatever else it is running.

use horsepower_conditions::{CpuMonitor, KeepAwake, detect};
use horsepower_topology::Topology;

const _: () = {
    const fn can_cross_threads<T: Send + Sync>() {}
    can_cross_threads::<CpuMonitor>();
    can_cross_threads::<KeepAwake>();
};

#[test]
#[cfg(any(target_os = "linux", target_os = "macos", windows))]
fn the_system_and_its_memory_are_known() {
    let conditions = detect(&Topology::detect().all_cpus());
    let version = conditions.os_version.unwrap();
    assert!(
        version.to_lowercase().contains(std::env::consts::OS),
        "{version}"
    );
    assert!(conditions.memory_bytes.unwrap() > 100 << 20);
    assert_eq!(conditions.clock_mhz, None);
}

#[test]
#[cfg(not(target_os = "macos"))]
fn nothing_is_known_of_no_cpus() {
    let reading = CpuMonitor::new(horsepower_topology::CpuSet::default()).read();
    assert_eq!((reading.interference, reading.clock_mhz), (None, None));
}
