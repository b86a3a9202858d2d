//! The CPU score of one thread on the fastest core.

use std::collections::BTreeMap;

use anyhow::Result;
use horsepower_records::RunResult;
use horsepower_topology::{CpuId, CpuSet, CriticalPlacement, Placement, Topology};

use super::plan::Plan;
use super::progress::Progress;
use super::workloads::cpu_app;
use crate::config::RunConfig;
use crate::run::run_app;

/// Stacked cache triples a die's L3. Dies that differ by less than this are of one kind.
const STACKED_RATIO: u64 = 2;

/// About a second, which is enough to tell two kinds of core apart.
const TRIAL: Plan = Plan::Fixed {
    horses: 20_000,
    frames: 30,
};

/// One thread's result, and the kind of core that gave it.
pub struct SingleScore {
    result: RunResult,
    core: Option<String>,
}

impl SingleScore {
    pub fn measure(config: &RunConfig, plan: Plan, progress: &impl Progress) -> Result<Self> {
        let run = |kind: &CoreKind, plan| -> Result<RunResult> {
            let app = cpu_app(&one_thread(config, &kind.cpus), plan, progress)?;
            Ok(run_app(app, |output| output)?.result)
        };
        let mut kinds = CoreKind::candidates(&config.topology);
        // Stacked cache costs some clock speed, so only a trial can say which kind is faster.
        if let [first, second] = &kinds[..]
            && run(second, TRIAL)?.frame_ms.p50 < run(first, TRIAL)?.frame_ms.p50
        {
            kinds.reverse();
        }
        let kind = kinds.swap_remove(0);
        Ok(Self {
            result: run(&kind, plan)?,
            core: kind.name,
        })
    }

    /// Why it will be missing from the result, if it will.
    pub fn failure(&self) -> Option<&'static str> {
        (self.result.caveat()).filter(|_| self.result.score().is_none())
    }

    pub fn add_to(self, result: &mut RunResult) {
        result.set_single(&self.result, self.core);
    }
}

/// The thread is not pinned, so that the OS can give it the favoured core among `cpus`.
fn one_thread(config: &RunConfig, cpus: &CpuSet) -> RunConfig {
    let mut config = config.clone();
    let tuning = &mut config.tuning;
    (tuning.threads, tuning.slow_worker) = (Some(1), None);
    (tuning.placement, tuning.critical_placement) =
        (Placement::Performance, CriticalPlacement::Auto);
    config.main_thread_cpus = Some(cpus.clone());
    config.captures_trace = false;
    config
}

#[derive(Debug, PartialEq)]
struct CoreKind {
    cpus: CpuSet,
    /// `None` if all the cores are alike.
    name: Option<String>,
}

impl CoreKind {
    /// The fastest class: whole, or as its cores with and without stacked cache.
    fn candidates(topology: &Topology) -> Vec<Self> {
        let fastest = &topology.classes()[0];
        let l3_bytes = |id| topology.l3_groups()[topology.cpu(id)?.l3?].bytes;
        let sizes: BTreeMap<_, _> = (fastest.cpus.iter())
            .filter_map(|id| Some((id, l3_bytes(id)?)))
            .collect();
        let name = topology
            .is_hybrid()
            .then(|| format!("{} core", fastest.name));
        Self::split(&fastest.cpus, &sizes, name)
    }

    fn split(cpus: &CpuSet, l3_bytes: &BTreeMap<CpuId, u64>, name: Option<String>) -> Vec<Self> {
        let least = l3_bytes.values().copied().min().unwrap_or_default();
        let is_stacked = |id: &CpuId| {
            l3_bytes
                .get(id)
                .is_some_and(|&l3| l3 > STACKED_RATIO * least)
        };
        let kind = |has_stack: bool, name: &str| Self {
            cpus: cpus
                .iter()
                .filter(|id| is_stacked(id) == has_stack)
                .collect(),
            name: Some(name.into()),
        };
        if cpus.iter().any(|id| is_stacked(&id)) {
            vec![
                kind(false, "core without stacked cache"),
                kind(true, "core with stacked cache"),
            ]
        } else {
            let cpus = cpus.clone();
            vec![Self { cpus, name }]
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(l3_mib: [u64; 4]) -> Vec<(String, Option<String>)> {
        let cpus = Topology::uniform(4).all_cpus();
        let sizes = cpus.iter().zip(l3_mib.map(|mib| mib << 20)).collect();
        let kinds = CoreKind::split(&cpus, &sizes, None).into_iter();
        kinds.map(|it| (it.cpus.to_string(), it.name)).collect()
    }

    #[test]
    fn cores_are_of_two_kinds_only_if_some_have_stacked_cache() {
        assert_eq!(
            kinds([96, 96, 32, 32]),
            [
                ("2-3".into(), Some("core without stacked cache".into())),
                ("0-1".into(), Some("core with stacked cache".into()))
            ]
        );
        for alike in [[32; 4], [96; 4], [16, 16, 8, 8]] {
            assert_eq!(kinds(alike), [("0-3".into(), None)]);
        }
        let unknown_caches = CoreKind::candidates(&Topology::uniform(4));
        assert_eq!((unknown_caches.len(), unknown_caches[0].cpus.len()), (1, 4));
    }
}
