//! macOS: Mach's processor ticks, sysctls and `NSProcessInfo`.

#![expect(unsafe_code, reason = "the Mach, sysctl and framework calls")]

mod system;
mod ticks;
mod wake;

use horsepower_topology::CpuId;

pub(crate) use self::{system::conditions, ticks::cpu_counters, wake::WakeRequest};
pub(crate) use super::process_clock::own_cpu_time;
use crate::counters::Accounting;

pub(crate) const ACCOUNTING: Accounting = Accounting::MACOS;

/// macOS has no public interface to the current clock.
pub(crate) enum Clocks {}

impl Clocks {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn read_mhz(&mut self, _cpus: &[CpuId]) -> Option<Vec<f64>> {
        match *self {}
    }
}
