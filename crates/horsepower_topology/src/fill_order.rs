//! The order in which threads take CPUs.

use std::cmp::Reverse;

use serde::Serialize;

use crate::cpu_set::CpuId;
use crate::topology::{Cpu, Topology};

/// A part of [`Topology::fill_order`] in which each added thread gets the same kind of CPU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FillStage {
    /// A class's name followed by `cores`, such as `efficiency cores`; or `SMT siblings`.
    pub name: String,
    /// The thread count at which these CPUs come in.
    pub first_threads: usize,
    /// The thread count at which all of them are in use.
    pub last_threads: usize,
}

impl Topology {
    /// Every CPU, in the order in which threads should take them: one CPU of each core, fastest
    /// class first, and then the SMT siblings, which add the least. Within a class, one L3 fills
    /// before the next, the largest first.
    pub fn fill_order(&self) -> &[CpuId] {
        &self.fill_order
    }

    /// The thread counts at which each slower class, and then SMT siblings, come in.
    /// These are where a scaling curve bends.
    pub fn fill_stages(&self) -> Vec<FillStage> {
        let cores = self
            .classes
            .iter()
            .map(|class| (format!("{} cores", class.name), class.cores));
        let siblings = (
            "SMT siblings".to_owned(),
            self.logical_cpus() - self.physical_cores(),
        );
        let mut last_threads = 0;
        cores
            .chain([siblings])
            .filter(|&(_, cpus)| cpus > 0)
            .map(|(name, cpus)| {
                let first_threads = last_threads + 1;
                last_threads += cpus;
                FillStage {
                    name,
                    first_threads,
                    last_threads,
                }
            })
            .collect()
    }

    pub(crate) fn compute_fill_order(&self) -> Vec<CpuId> {
        let mut cpus: Vec<&Cpu> = self.cpus.iter().collect();
        cpus.sort_by_cached_key(|cpu| {
            let sibling = self.cores[cpu.core].iter().position(|id| id == cpu.id);
            let l3_bytes = cpu.l3.and_then(|l3| self.l3_groups[l3].bytes);
            (
                sibling,
                cpu.class,
                cpu.node,
                Reverse(l3_bytes),
                cpu.l3,
                cpu.id,
            )
        });
        cpus.into_iter().map(|cpu| cpu.id).collect()
    }
}
