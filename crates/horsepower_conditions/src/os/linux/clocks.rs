//! The CPUs' current clocks, from their frequency driver.

use std::time::{Duration, Instant};

use horsepower_topology::CpuId;

use super::files::Files;

/// Each CPU is a file to open, so a large machine is sampled.
const MAX_CPUS_READ: usize = 32;

/// Some kernels and drivers sleep while they measure a clock, which would hold up a frame.
const TIME_LIMIT: Duration = Duration::from_millis(5);

/// After this many slow readings in a row, the cause is the kernel and not a busy moment.
const MAX_SLOW_READINGS: u32 = 3;

pub(crate) struct Clocks {
    files: Files,
    slow_readings: u32,
}

impl Clocks {
    pub fn open() -> Option<Self> {
        Some(Self::of(Files::system()))
    }

    fn of(files: Files) -> Self {
        Self {
            files,
            slow_readings: 0,
        }
    }

    pub fn read_mhz(&mut self, cpus: &[CpuId]) -> Option<Vec<f64>> {
        let start = Instant::now();
        self.read_until(cpus, || start.elapsed() > TIME_LIMIT)
    }

    fn read_until(&mut self, cpus: &[CpuId], is_late: impl Fn() -> bool) -> Option<Vec<f64>> {
        if self.slow_readings == MAX_SLOW_READINGS {
            return None;
        }
        let step = cpus.len().div_ceil(MAX_CPUS_READ).max(1);
        let mut clocks = Vec::new();
        for &cpu in cpus.iter().step_by(step) {
            clocks.extend(self.files.cpufreq_mhz(cpu, "scaling_cur_freq"));
            if is_late() {
                self.slow_readings += 1;
                return None;
            }
        }
        self.slow_readings = 0;
        Some(clocks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine(khz: &[&str]) -> (tempfile::TempDir, Clocks, Vec<CpuId>) {
        let cpus: Vec<_> = (0..khz.len() as u16).map(CpuId).collect();
        let path = |cpu| format!("sys/devices/system/cpu/cpu{cpu}/cpufreq/scaling_cur_freq");
        let files: Vec<_> = cpus.iter().map(path).zip(khz.iter().copied()).collect();
        let (folder, files) = Files::made_up(&files);
        (folder, Clocks::of(files), cpus)
    }

    #[test]
    fn only_real_clocks_are_given() {
        let (_folder, mut clocks, cpus) = machine(&["4200500", "<unknown>", "0"]);
        assert_eq!(clocks.read_until(&cpus, || false), Some(vec![4200.5]));
        assert_eq!(clocks.read_until(&[], || false), Some(vec![]));
    }

    #[test]
    fn a_large_machine_is_sampled_evenly() {
        let (_folder, mut clocks, cpus) =
            machine([["3000000"; 96], ["2000000"; 96]].as_flattened());
        let read = clocks.read_until(&cpus, || false).unwrap();
        assert_eq!(read, [[3000.0; 16], [2000.0; 16]].as_flattened());
    }

    #[test]
    fn a_driver_that_is_always_slow_is_given_up() {
        let (_folder, mut clocks, cpus) = machine(&["3000000"]);
        let mut is_read_after = |slow_readings| {
            for _ in 0..slow_readings {
                assert_eq!(clocks.read_until(&cpus, || true), None);
            }
            clocks.read_until(&cpus, || false).is_some()
        };
        assert!(is_read_after(2));
        assert!(is_read_after(2));
        assert!(!is_read_after(3));
    }
}
