//! Writes Linux recordings.

use std::fmt::Display;
use std::ops::Range;

#[derive(Clone, Default)]
pub struct Sysfs {
    text: String,
    cpus: usize,
}

impl Sysfs {
    /// Adds `count` cores, each of `threads` CPUs with consecutive numbers.
    pub fn cores(mut self, count: usize, threads: usize) -> Self {
        for _ in 0..count {
            let core = self.cpus..self.cpus + threads;
            self.cpus = core.end;
            self = self.all(core.clone(), "topology/core_cpus_list", list(&core));
        }
        self
    }

    /// Gives `cpus` caches at `level`, each shared by `shared_by` of them.
    pub fn caches(mut self, level: u8, size: &str, cpus: Range<usize>, shared_by: usize) -> Self {
        let file = |name| format!("cache/index{level}/{name}");
        for first in cpus.step_by(shared_by) {
            let group = first..first + shared_by;
            self = self
                .all(group.clone(), &file("level"), level)
                .all(group.clone(), &file("size"), size)
                .all(group.clone(), &file("shared_cpu_list"), list(&group));
        }
        self
    }

    /// Gives each of `cpus` the same file.
    pub fn all(self, cpus: Range<usize>, file: &str, value: impl Display) -> Self {
        cpus.fold(self, |sysfs, cpu| {
            sysfs.line(format!("/sys/devices/system/cpu/cpu{cpu}/{file}:{value}"))
        })
    }

    /// Gives the CPUs, from 0 on, runs of `(how many, value)`.
    pub fn runs(mut self, file: &str, runs: &[(usize, u64)]) -> Self {
        let mut first = 0;
        for &(count, value) in runs {
            self = self.all(first..first + count, file, value);
            first += count;
        }
        self
    }

    pub fn line(mut self, line: impl AsRef<str>) -> Self {
        self.text.extend([line.as_ref(), "\n"]);
        self
    }

    pub fn allowed(self, cpus: &str) -> Self {
        self.line(format!("/proc/self/status:Cpus_allowed_list:\t{cpus}"))
    }

    /// Performance cores with SMT, a cluster of four efficient ones, and two more off the L3.
    pub fn laptop(performance_cores: usize) -> Self {
        let fast = 2 * performance_cores;
        Self::default()
            .cores(performance_cores, 2)
            .cores(6, 1)
            .caches(2, "1280K", 0..fast, 2)
            .caches(2, "2048K", fast..fast + 4, 4)
            .caches(2, "2048K", fast + 4..fast + 6, 2)
            .caches(3, "12288K", 0..fast + 4, fast + 4)
            .line(format!("/sys/devices/cpu_core/cpus:{}", list(&(0..fast))))
            .line(format!(
                "/sys/devices/cpu_atom/cpus:{}",
                list(&(fast..fast + 6))
            ))
            .line("/proc/cpuinfo:model name\t: Made-up  Laptop")
    }

    /// Two nodes of 64 cores with SMT.
    pub fn server(cpus_per_l3: usize) -> Self {
        Self::default()
            .cores(128, 2)
            .caches(2, "1024K", 0..256, 2)
            .caches(3, "32768K", 0..256, cpus_per_l3)
            .line("/sys/devices/system/node/node0/cpulist:0-127")
            .line("/sys/devices/system/node/node2/cpulist:128-255")
    }
}

impl AsRef<str> for Sysfs {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

fn list(cpus: &Range<usize>) -> String {
    format!("{}-{}", cpus.start, cpus.end - 1)
}
