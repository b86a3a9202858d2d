//! Prints this machine's conditions, and then how busy other programs keep it each second.

use std::thread;
use std::time::Duration;

use horsepower_conditions::{CpuMonitor, detect};
use horsepower_topology::Topology;

fn main() {
    let cpus = Topology::detect().all_cpus();
    println!("{}", detect(&cpus));

    let mut monitor = CpuMonitor::new(cpus);
    for _ in 0..10 {
        thread::sleep(Duration::from_secs(1));
        println!("{:.3?}", monitor.read());
    }
}
