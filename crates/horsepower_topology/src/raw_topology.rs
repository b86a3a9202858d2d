//! The form that each OS's recording is parsed into, and its conversion to a [`Topology`].

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::cpu_set::{CpuId, CpuSet, MAX_CPUS};
use crate::topology::{CacheGroup, Class, Cpu, NumaNode, Topology};

/// The whole machine as the OS describes it, including CPUs that this process may not use.
#[derive(Debug, Default)]
pub(crate) struct RawTopology {
    pub name: Option<String>,
    pub cpus: BTreeMap<CpuId, RawCpu>,
    pub quota_cpus: Option<usize>,
    pub cannot_pin: bool,
    /// The OS's own name for each class, fastest first. Empty if it gives none.
    pub class_names: Vec<String>,
}

/// A core or cache is identified by its lowest CPU, so each CPU is in exactly one even if the OS
/// reports overlapping groups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawCpu {
    /// Online, and allowed to this process.
    pub usable: bool,
    pub core: CpuId,
    /// Lower is faster. Only the order matters.
    pub tier: usize,
    pub l2: Option<RawCache>,
    pub l3: Option<RawCache>,
    pub node: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct RawCache {
    pub first_cpu: CpuId,
    pub bytes: Option<u64>,
}

impl RawCpu {
    /// A usable CPU of which nothing more is known.
    pub fn plain(id: CpuId) -> Self {
        Self {
            usable: true,
            core: id,
            tier: 0,
            l2: None,
            l3: None,
            node: 0,
        }
    }

    /// Sorts faster cores first. Efficiency cores without an L3 are much slower than those with
    /// one, and an OS often reports nothing else that tells them apart.
    fn speed_key(&self, fastest_tier: usize) -> (usize, bool) {
        let off_the_l3 = self.l2.is_some() && self.l3.is_none();
        (self.tier, off_the_l3 && self.tier != fastest_tier)
    }
}

impl Topology {
    /// A machine of `cpus` equal cores with no SMT and no known caches, for tests.
    /// The count is clamped to between 1 and [`MAX_CPUS`].
    pub fn uniform(cpus: usize) -> Self {
        let ids = (0..cpus.clamp(1, MAX_CPUS) as u16).map(CpuId);
        let raw = RawTopology {
            cpus: ids.map(|id| (id, RawCpu::plain(id))).collect(),
            ..RawTopology::default()
        };
        raw.into_topology().expect("it has a CPU")
    }
}

impl RawTopology {
    /// `None` if no CPU is usable.
    pub fn into_topology(self) -> Option<Topology> {
        let ranks = self.core_ranks();
        let usable = || self.cpus.iter().filter(|(_, cpu)| cpu.usable);
        let usable_ranks: BTreeSet<usize> = usable().map(|(_, cpu)| ranks[&cpu.core]).collect();
        let mut classes: Vec<Class> = (usable_ranks.into_iter())
            .map(|rank| empty_class(rank, self.class_names.get(rank)))
            .collect();

        let (mut cores, mut nodes) = (Groups::default(), Groups::default());
        let (mut l2_groups, mut l3_groups) = (Groups::default(), Groups::default());
        let mut cpus = Vec::new();
        for (&id, raw) in usable() {
            let class = classes.partition_point(|class| class.rank < ranks[&raw.core]);
            let core = cores.add(raw.core.0.into(), id, ());
            classes[class].cpus.insert(id);
            classes[class].cores += usize::from(cores.groups[core].0.len() == 1);
            cpus.push(Cpu {
                id,
                core,
                class,
                l2: raw
                    .l2
                    .map(|l2| l2_groups.add(l2.first_cpu.0.into(), id, l2.bytes)),
                l3: raw
                    .l3
                    .map(|l3| l3_groups.add(l3.first_cpu.0.into(), id, l3.bytes)),
                node: nodes.add(raw.node, id, raw.node),
            });
        }
        if cpus.is_empty() {
            return None;
        }

        let mut topology = Topology {
            name: self.name.as_deref().and_then(printable),
            quota_cpus: self
                .quota_cpus
                .map(|quota| quota.max(1))
                .filter(|&q| q < cpus.len()),
            can_pin: !self.cannot_pin,
            cpus,
            classes,
            cores: cores.finish(|cpus, ()| cpus),
            l2_groups: l2_groups.finish(|cpus, bytes| CacheGroup { cpus, bytes }),
            l3_groups: l3_groups.finish(|cpus, bytes| CacheGroup { cpus, bytes }),
            nodes: nodes.finish(|cpus, id| NumaNode { id, cpus }),
            fill_order: Vec::new(),
        };
        topology.fill_order = topology.compute_fill_order();
        Some(topology)
    }

    /// Each core's class, from 0 for the fastest. The whole machine is ranked, so efficiency cores
    /// keep their name when the process may use no others.
    fn core_ranks(&self) -> HashMap<CpuId, usize> {
        let fastest_tier = self.cpus.values().map(|cpu| cpu.tier).min().unwrap_or(0);
        let mut cores = HashMap::new();
        for cpu in self.cpus.values() {
            cores.entry(cpu.core).or_insert(cpu.speed_key(fastest_tier));
        }
        let levels = Vec::from_iter(cores.values().copied().collect::<BTreeSet<_>>());
        let rank = |speed_key| levels.partition_point(|&level| level < speed_key);
        cores
            .into_iter()
            .map(|(core, speed_key)| (core, rank(speed_key)))
            .collect()
    }
}

fn empty_class(rank: usize, os_name: Option<&String>) -> Class {
    let name = os_name.cloned().unwrap_or_else(|| match rank {
        0 => "performance".to_owned(),
        1 => "efficiency".to_owned(),
        2 => "low_power".to_owned(),
        _ => format!("low_power_{}", rank - 1),
    });
    Class {
        name,
        rank,
        cpus: CpuSet::default(),
        cores: 0,
    }
}

/// Removes control characters, because the name is printed and a recording may come from anyone.
fn printable(name: &str) -> Option<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// CPUs grouped by key, in order of first appearance. Each group keeps the `T` of its first CPU.
#[derive(Default)]
struct Groups<T> {
    indices: HashMap<u32, usize>,
    groups: Vec<(CpuSet, T)>,
}

impl<T> Groups<T> {
    fn add(&mut self, key: u32, cpu: CpuId, detail: T) -> usize {
        let index = *self.indices.entry(key).or_insert_with(|| {
            self.groups.push((CpuSet::default(), detail));
            self.groups.len() - 1
        });
        self.groups[index].0.insert(cpu);
        index
    }

    fn finish<U>(self, make: impl Fn(CpuSet, T) -> U) -> Vec<U> {
        self.groups
            .into_iter()
            .map(|(cpus, detail)| make(cpus, detail))
            .collect()
    }
}
