//! Linux recordings: a `path:value` line for each file, as `grep -r .` prints them.

mod files;
mod tiers;

use std::collections::HashMap;

use self::files::{Files, PerCpu};
use crate::raw_topology::{RawCpu, RawTopology};

pub(super) fn parse(text: &str) -> RawTopology {
    let files = Files::parse(text);
    let allowed = files.allowed();
    let online = files
        .online()
        .or_else(|| allowed.clone())
        .unwrap_or_default();
    let nodes = files.nodes();

    // A container can hide CPUs from `online` and still describe them, which helps to classify.
    let mut known = online.clone();
    known.extend(files.described_cpus());

    let mut core_by_number = HashMap::new();
    let mut cpus = PerCpu::new();
    for id in known.iter() {
        let directory = files.cpu(id);
        let core = directory.first_sibling().or_else(|| {
            let number = directory.core_number()?;
            Some(*core_by_number.entry(number).or_insert(id))
        });
        let cpu = RawCpu {
            usable: online.contains(id) && allowed.as_ref().is_none_or(|set| set.contains(id)),
            core: core.unwrap_or(id),
            tier: 0,
            l2: directory.cache(2),
            l3: directory.cache(3),
            node: nodes.get(&id).copied().unwrap_or(0),
        };
        cpus.insert(id, cpu);
    }

    let usable = cpus.iter().filter(|(_, cpu)| cpu.usable);
    let usable = usable.map(|(&id, _)| id).collect();
    let tiers = tiers::classify(&files, &online).or_else(|| tiers::by_cpuid(&files, &usable));
    if let Some(tiers) = tiers {
        // Only an unusable CPU can lack a tier.
        cpus.retain(|id, _| tiers.contains_key(id));
        cpus.iter_mut().for_each(|(id, cpu)| cpu.tier = tiers[id]);
    }
    RawTopology {
        name: files.name(),
        cpus,
        quota_cpus: files.quota_cpus(),
        ..RawTopology::default()
    }
}
