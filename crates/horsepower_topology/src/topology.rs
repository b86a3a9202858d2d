//! The description of a machine.

use serde::{Serialize, Serializer};

use crate::cpu_set::{CpuId, CpuSet};

/// The CPUs that this process may use, and how they relate. It always has at least one.
///
/// `Display` draws the machine for a terminal, in 80 columns, and `Serialize` gives all of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Topology {
    pub(crate) name: Option<String>,
    pub(crate) cpus: Vec<Cpu>,
    pub(crate) cores: Vec<CpuSet>,
    pub(crate) classes: Vec<Class>,
    pub(crate) l2_groups: Vec<CacheGroup>,
    pub(crate) l3_groups: Vec<CacheGroup>,
    pub(crate) nodes: Vec<NumaNode>,
    pub(crate) fill_order: Vec<CpuId>,
    /// Whole CPUs' worth of time that a cgroup allows, where that is less than `cpus`.
    pub(crate) quota_cpus: Option<usize>,
    /// Whether the OS can hold a thread to chosen CPUs, and not only to a class.
    pub(crate) can_pin: bool,
}

/// One logical CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cpu {
    /// Its number.
    pub id: CpuId,
    /// An index into [`Topology::cores`]; SMT siblings share it.
    pub core: usize,
    /// An index into [`Topology::classes`].
    pub class: usize,
    /// An index into [`Topology::l2_groups`], if it has an L2 that the OS reports.
    pub l2: Option<usize>,
    /// An index into [`Topology::l3_groups`], if it has an L3 that the OS reports.
    pub l3: Option<usize>,
    /// An index into [`Topology::numa_nodes`].
    pub node: usize,
}

/// Cores of one speed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Class {
    /// `performance`, `efficiency`, `low_power`, `low_power_2` and so on, in order of `rank`. On
    /// macOS it is Apple's name for the level, such as `super`, so compare `rank` and not this.
    pub name: String,
    /// 0 for the whole machine's fastest class, even if this process may not use that one.
    pub rank: usize,
    /// Its logical CPUs.
    pub cpus: CpuSet,
    /// How many physical cores those are.
    pub cores: usize,
}

/// The CPUs that share one cache.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CacheGroup {
    /// Its logical CPUs.
    pub cpus: CpuSet,
    /// The cache's size, where the OS reports it.
    pub bytes: Option<u64>,
}

/// The CPUs that are nearest to one bank of memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NumaNode {
    /// The OS's number for it.
    pub id: u32,
    /// Its logical CPUs.
    pub cpus: CpuSet,
}

/// The nearest thing that two CPUs share. Nearer compares as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Distance {
    /// A physical core: they are SMT siblings, or the same CPU.
    Core,
    /// An L2 cache.
    L2,
    /// An L3 cache.
    L3,
    /// A NUMA node.
    Node,
    /// Nothing.
    Far,
}

impl Topology {
    /// The processor's name, where the OS reports one.
    pub fn cpu_name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The logical CPUs, lowest number first.
    pub fn cpus(&self) -> &[Cpu] {
        &self.cpus
    }

    /// The logical CPU numbered `id`, if this process may use it.
    pub fn cpu(&self, id: CpuId) -> Option<&Cpu> {
        let index = self.cpus.binary_search_by_key(&id, |cpu| cpu.id).ok()?;
        Some(&self.cpus[index])
    }

    /// Every logical CPU, as a set.
    pub fn all_cpus(&self) -> CpuSet {
        self.cpus.iter().map(|cpu| cpu.id).collect()
    }

    /// How many logical CPUs there are.
    pub fn logical_cpus(&self) -> usize {
        self.cpus.len()
    }

    /// How many physical cores there are.
    pub fn physical_cores(&self) -> usize {
        self.cores.len()
    }

    /// The logical CPUs of each physical core.
    pub fn cores(&self) -> &[CpuSet] {
        &self.cores
    }

    /// The core classes, fastest first. There is at least one.
    pub fn classes(&self) -> &[Class] {
        &self.classes
    }

    /// The L2 caches, in order of their lowest CPU.
    pub fn l2_groups(&self) -> &[CacheGroup] {
        &self.l2_groups
    }

    /// The L3 caches, in order of their lowest CPU.
    pub fn l3_groups(&self) -> &[CacheGroup] {
        &self.l3_groups
    }

    /// The NUMA nodes that have CPUs, in order of their lowest CPU. There is at least one.
    pub fn numa_nodes(&self) -> &[NumaNode] {
        &self.nodes
    }

    /// How many busy threads to run: one a logical CPU, or fewer under a cgroup quota.
    pub fn default_threads(&self) -> usize {
        self.quota_cpus.unwrap_or(self.cpus.len())
    }

    /// The nearest thing that `a` and `b` share. An unknown CPU is [`Distance::Far`] from all.
    pub fn distance(&self, a: CpuId, b: CpuId) -> Distance {
        let (Some(a), Some(b)) = (self.cpu(a), self.cpu(b)) else {
            return Distance::Far;
        };
        if a.core == b.core {
            Distance::Core
        } else if a.l2.is_some() && a.l2 == b.l2 {
            Distance::L2
        } else if a.l3.is_some() && a.l3 == b.l3 {
            Distance::L3
        } else if a.node == b.node {
            Distance::Node
        } else {
            Distance::Far
        }
    }
}

impl Serialize for Topology {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            cpu_name: Option<&'a str>,
            logical_cpus: usize,
            physical_cores: usize,
            default_threads: usize,
            classes: &'a [Class],
            l2_groups: &'a [CacheGroup],
            l3_groups: &'a [CacheGroup],
            numa_nodes: &'a [NumaNode],
            cores: &'a [CpuSet],
            fill_order: &'a [CpuId],
        }
        Report {
            cpu_name: self.cpu_name(),
            logical_cpus: self.logical_cpus(),
            physical_cores: self.physical_cores(),
            default_threads: self.default_threads(),
            classes: &self.classes,
            l2_groups: &self.l2_groups,
            l3_groups: &self.l3_groups,
            numa_nodes: &self.nodes,
            cores: &self.cores,
            fill_order: &self.fill_order,
        }
        .serialize(serializer)
    }
}
