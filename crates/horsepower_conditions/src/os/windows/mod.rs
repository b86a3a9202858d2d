//! Windows: processor times, performance counters, the registry and the power manager.

#![expect(unsafe_code, reason = "the Win32 calls")]

mod clocks;
mod library;
mod system;
mod times;
mod wake;

pub(crate) use self::{
    clocks::Clocks,
    system::conditions,
    times::{cpu_counters, own_cpu_time},
    wake::WakeRequest,
};
use crate::counters::Accounting;

pub(crate) const ACCOUNTING: Accounting = Accounting::WINDOWS;

#[cfg(test)]
mod tests {
    use horsepower_topology::Topology;

    use super::*;

    #[test]
    fn every_cpu_has_counters() {
        let cpus = Topology::detect().all_cpus();
        let counters = cpu_counters(&cpus).unwrap();
        assert!(counters.keys().copied().eq(cpus.iter()));
        assert!(counters.values().all(|cpu| cpu.busy + cpu.idle > 0));
    }

    #[test]
    fn the_time_of_a_thread_outside_any_pool_is_our_own() {
        let before = own_cpu_time().unwrap();
        let spin = move || while own_cpu_time().unwrap() == before {};
        std::thread::spawn(spin).join().unwrap();
        assert!(own_cpu_time().unwrap() > before);
    }

    #[test]
    fn a_power_request_is_granted_except_by_wine() {
        assert!(WakeRequest::new(true).is_some() || system::wine_version().is_some());
    }
}
