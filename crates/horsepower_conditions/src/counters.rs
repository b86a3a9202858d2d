//! The running totals that an OS keeps of each CPU's time.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use horsepower_topology::CpuId;

/// One CPU's totals, in the units of an [`Accounting`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Counters {
    /// Running any program, the kernel or an interrupt.
    pub busy: u64,
    /// With nothing to run.
    pub idle: u64,
    /// Waiting for a hypervisor to give it a real CPU.
    pub stolen: u64,
}

/// The totals of each CPU that is online.
pub(crate) type CpuCounters = BTreeMap<CpuId, Counters>;

/// All the totals at one moment.
#[derive(Debug)]
pub(crate) struct Snapshot {
    pub time: Instant,
    /// The CPU time of all this process's threads.
    pub own: Duration,
    pub cpus: CpuCounters,
}

/// How an OS keeps its counters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Accounting {
    /// What a count of one stands for.
    pub unit: Duration,
    /// The step by which a counter rises.
    pub tick: Duration,
    /// The highest count, after which it wraps to zero. It is all ones.
    pub max_count: u64,
    /// Whether idle time is measured, while busy time is only sampled at each timer interrupt.
    pub only_idle_is_exact: bool,
}

impl Accounting {
    /// `USER_HZ` is 100 on every architecture that Rust supports.
    #[cfg(any(target_os = "linux", test))]
    pub const LINUX: Self = Self {
        unit: Duration::from_millis(10),
        tick: Duration::from_millis(10),
        max_count: u64::MAX,
        only_idle_is_exact: true,
    };

    #[cfg(any(windows, test))]
    pub const WINDOWS: Self = Self {
        unit: Duration::from_nanos(100),
        tick: Duration::from_micros(15_625),
        max_count: u64::MAX,
        only_idle_is_exact: false,
    };

    #[cfg(any(target_os = "macos", test))]
    pub const MACOS: Self = Self {
        unit: Duration::from_millis(10),
        tick: Duration::from_millis(10),
        max_count: u32::MAX as u64,
        only_idle_is_exact: false,
    };

    /// The seconds between two values of a counter. One that steps back counts as standing still.
    pub fn seconds_between(self, before: u64, after: u64) -> f64 {
        let rise = after.wrapping_sub(before) & self.max_count;
        if rise > self.max_count / 2 {
            return 0.0;
        }
        rise as f64 * self.unit.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_of_32_bits_may_wrap() {
        let before = u64::from(u32::MAX) - 29;
        assert_eq!(Accounting::MACOS.seconds_between(before, 70), 1.0);
    }

    #[test]
    fn a_counter_that_steps_back_stands_still() {
        assert_eq!(Accounting::LINUX.seconds_between(500, 499), 0.0);
        assert_eq!(Accounting::MACOS.seconds_between(500, 499), 0.0);
    }
}
