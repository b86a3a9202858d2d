//! The hardware, with nothing that identifies the computer or its user.

use std::{env, fmt};

use horsepower_topology::Topology;
use serde::{Deserialize, Serialize};

use crate::text::plural;

/// The CPUs that a run could use, and the system.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Machine {
    /// The processor's name, where the OS reports one.
    pub cpu: Option<String>,
    /// `linux`, `windows` or `macos`.
    pub os: String,
    /// Such as `x86_64` or `aarch64`.
    pub arch: String,
    /// Hardware threads: SMT siblings count separately.
    pub logical_cpus: usize,
    /// Cores: SMT siblings count as one.
    pub physical_cores: usize,
    /// The kinds of core, fastest first.
    pub classes: Vec<CoreClass>,
    /// The size of each L3 cache, where it is known.
    pub l3_bytes: Vec<Option<u64>>,
}

/// Cores of one speed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoreClass {
    /// Such as `performance` or `efficiency`.
    pub name: String,
    /// Hardware threads: SMT siblings count separately.
    pub logical_cpus: usize,
    /// Cores: SMT siblings count as one.
    pub physical_cores: usize,
}

impl Machine {
    /// Describes `topology`, with the OS and architecture that this program was built for.
    pub fn of(topology: &Topology) -> Self {
        let classes = topology.classes().iter().map(|class| CoreClass {
            name: class.name.clone(),
            logical_cpus: class.cpus.len(),
            physical_cores: class.cores,
        });
        Self {
            cpu: topology.cpu_name().map(str::to_owned),
            os: env::consts::OS.to_owned(),
            arch: env::consts::ARCH.to_owned(),
            logical_cpus: topology.logical_cpus(),
            physical_cores: topology.physical_cores(),
            classes: classes.collect(),
            l3_bytes: topology
                .l3_groups()
                .iter()
                .map(|cache| cache.bytes)
                .collect(),
        }
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cpu = self.cpu.as_deref().unwrap_or("unnamed CPU");
        write!(f, "{cpu}, {}", plural(self.physical_cores, "core"))?;
        if self.classes.len() > 1 {
            let class = |class: &CoreClass| format!("{} {}", class.physical_cores, class.name);
            write!(
                f,
                " ({})",
                self.classes
                    .iter()
                    .map(class)
                    .collect::<Vec<_>>()
                    .join(" + ")
            )?;
        }
        if self.logical_cpus != self.physical_cores {
            write!(f, ", {} logical CPUs", self.logical_cpus)?;
        }
        write!(f, ", {} {}", self.os, self.arch)
    }
}

/// A graphics adapter, as wgpu describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adapter {
    /// The device.
    pub name: String,
    /// Such as `vulkan` or `metal`.
    pub backend: String,
    /// The driver and its version.
    pub driver: String,
    /// Whether it draws on the CPU.
    pub software: bool,
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let software = if self.software { "software" } else { "" };
        let parts = [&self.name, &self.backend, &self.driver, software];
        let known: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        f.write_str(&known.join(", "))
    }
}
