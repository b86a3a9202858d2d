//! Windows recordings: a line for each structure that Windows returned, its kind first.
//!
//! ```text
//! processor Example 8-Core Processor
//! cpuset id=256 group=0 index=0 core=0 class=1 flags=0
//! cache level=2 bytes=2097152 cpus=0-1
//! node number=0 cpus=0-15
//! affinity cpus=0-7
//! default id=256
//! ```
//!
//! `affinity` is the process's mask, and `default` one of its default CPU sets; both are absent
//! unless something has restricted the process. In `cpus`, a CPU is `64 × group + index`.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use super::text::lines;
use crate::cpu_set::{CpuId, CpuSet};
use crate::raw_topology::{RawCache, RawCpu, RawTopology};

/// The flag of a CPU set that is reserved for certain processes.
const ALLOCATED: u8 = 1 << 1;
/// The flag of a reserved CPU set when this process is one of them.
const ALLOCATED_TO_THIS_PROCESS: u8 = 1 << 2;

pub(super) fn parse(text: &str) -> RawTopology {
    let records = |kind: &'static str| {
        let split = lines(text).filter_map(|line| line.split_once(char::is_whitespace));
        split
            .filter(move |&(first, _)| first == kind)
            .map(|(_, fields)| Fields(fields))
    };
    let affinity = records("affinity").find_map(Fields::cpus);
    let default_sets: HashSet<u32> = records("default").filter_map(|set| set.get("id")).collect();

    let mut raw = RawTopology {
        name: records("processor").next().map(|name| name.0.to_owned()),
        ..RawTopology::default()
    };
    let mut cores = HashMap::new();
    let mut every_class_known = true;
    for set in records("cpuset") {
        let Some((group, cpu)) = set.group_and_cpu() else {
            continue;
        };
        let flags: u8 = set.get("flags").unwrap_or(0);
        let usable = flags & (ALLOCATED | ALLOCATED_TO_THIS_PROCESS) != ALLOCATED
            && affinity.as_ref().is_none_or(|cpus| cpus.contains(cpu))
            && (default_sets.is_empty()
                || set.get("id").is_some_and(|id| default_sets.contains(&id)));
        // Core indices start again in each group.
        let core = set
            .get::<u8>("core")
            .map_or(cpu, |core| *cores.entry((group, core)).or_insert(cpu));
        // Despite its name, a higher `EfficiencyClass` is faster.
        let tier = set
            .get::<u8>("class")
            .map(|class| usize::from(u8::MAX - class));
        every_class_known &= tier.is_some();
        let found = RawCpu {
            usable,
            tier: tier.unwrap_or(0),
            ..RawCpu::plain(core)
        };
        raw.cpus.insert(cpu, found);
    }
    if !every_class_known {
        raw.cpus.values_mut().for_each(|cpu| cpu.tier = 0);
    }

    for cache in records("cache") {
        let (level, bytes) = (
            cache.get("level"),
            cache.get("bytes").filter(|&bytes| bytes > 0),
        );
        cache.update(&mut raw, |cpu, first_cpu| match level {
            Some(2u8) => cpu.l2 = Some(RawCache { first_cpu, bytes }),
            Some(3) => cpu.l3 = Some(RawCache { first_cpu, bytes }),
            _ => {}
        });
    }
    for node in records("node") {
        let number = node.get("number").unwrap_or(0);
        node.update(&mut raw, |cpu, _| cpu.node = number);
    }
    raw
}

/// The `key=value` words of one line.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a str);

impl Fields<'_> {
    fn get<T: FromStr>(self, key: &str) -> Option<T> {
        let mut fields = self
            .0
            .split_whitespace()
            .filter_map(|word| word.split_once('='));
        fields.find(|&(name, _)| name == key)?.1.parse().ok()
    }

    fn cpus(self) -> Option<CpuSet> {
        CpuSet::from_list(&self.get::<String>("cpus")?).filter(|cpus| !cpus.is_empty())
    }

    /// The processor group and the CPU of a CPU set.
    fn group_and_cpu(self) -> Option<(u16, CpuId)> {
        let group = self.get("group")?;
        Some((group, CpuId::in_group(group, self.get("index")?)?))
    }

    /// Calls `update` with each of the record's CPUs, and the lowest of them.
    fn update(self, raw: &mut RawTopology, mut update: impl FnMut(&mut RawCpu, CpuId)) {
        let cpus = self.cpus().unwrap_or_default();
        let Some(first) = cpus.first() else { return };
        for id in cpus.iter() {
            raw.cpus.entry(id).and_modify(|cpu| update(cpu, first));
        }
    }
}
