//! What every OS's reader produces, and the one place that makes a [`Topology`] of it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::cpu_set::{CpuId, CpuSet};
use crate::topology::{CacheGroup, Class, Cpu, NumaNode, Topology};

/// The whole machine as the OS describes it, with the CPUs that this process may not use.
#[derive(Debug, Default)]
pub(crate) struct Survey {
    pub name: Option<String>,
    pub cpus: BTreeMap<CpuId, SurveyedCpu>,
    pub quota_cpus: Option<usize>,
    pub cannot_pin: bool,
    /// The OS's own name for each class, fastest first. Empty if it gives none.
    pub class_names: Vec<String>,
}

/// A core or cache is named by its lowest CPU. Whatever the OS says, that makes a partition.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurveyedCpu {
    /// Online, and allowed to this process.
    pub usable: bool,
    pub core: CpuId,
    /// Lower is faster. Only the order matters.
    pub tier: usize,
    pub l2: Option<SurveyedCache>,
    pub l3: Option<SurveyedCache>,
    pub node: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SurveyedCache {
    pub first_cpu: CpuId,
    pub bytes: Option<u64>,
}

impl SurveyedCpu {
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

    /// Sorts faster cores first. Efficient cores off the L3 are much slower than those on it,
    /// but an OS often reports nothing else that tells them apart.
    fn slowness(&self, fastest_tier: usize) -> (usize, bool) {
        let off_the_l3 = self.l2.is_some() && self.l3.is_none();
        (self.tier, off_the_l3 && self.tier != fastest_tier)
    }
}

impl Survey {
    pub fn uniform(cpus: usize) -> Self {
        let ids = (0..cpus as u16).map(CpuId);
        Self {
            cpus: ids.map(|id| (id, SurveyedCpu::plain(id))).collect(),
            ..Self::default()
        }
    }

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
        for (&id, found) in usable() {
            let class = classes.partition_point(|class| class.rank < ranks[&found.core]);
            let core = cores.join(found.core.0.into(), id, ());
            classes[class].cpus.insert(id);
            classes[class].cores += usize::from(cores.groups[core].0.len() == 1);
            cpus.push(Cpu {
                id,
                core,
                class,
                l2: found
                    .l2
                    .map(|l2| l2_groups.join(l2.first_cpu.0.into(), id, l2.bytes)),
                l3: found
                    .l3
                    .map(|l3| l3_groups.join(l3.first_cpu.0.into(), id, l3.bytes)),
                node: nodes.join(found.node, id, found.node),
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
        topology.fill_order = topology.sort_for_filling();
        Some(topology)
    }

    /// Each core's class, from 0 for the fastest. Ranking the whole machine keeps efficient
    /// cores named so when they are all that the process may use.
    fn core_ranks(&self) -> HashMap<CpuId, usize> {
        let fastest_tier = self.cpus.values().map(|cpu| cpu.tier).min().unwrap_or(0);
        let mut cores = HashMap::new();
        for cpu in self.cpus.values() {
            cores.entry(cpu.core).or_insert(cpu.slowness(fastest_tier));
        }
        let levels = Vec::from_iter(cores.values().copied().collect::<BTreeSet<_>>());
        let rank = |slowness| levels.partition_point(|&level| level < slowness);
        cores
            .into_iter()
            .map(|(core, slowness)| (core, rank(slowness)))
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

/// A name goes to the terminal, and a recording may come from anyone.
fn printable(name: &str) -> Option<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

/// CPUs gathered by key, in order of first appearance, each group with its first CPU's `T`.
#[derive(Default)]
struct Groups<T> {
    indices: HashMap<u32, usize>,
    groups: Vec<(CpuSet, T)>,
}

impl<T> Groups<T> {
    fn join(&mut self, key: u32, cpu: CpuId, detail: T) -> usize {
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
