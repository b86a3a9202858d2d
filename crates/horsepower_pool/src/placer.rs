//! Keeps each thread on the CPUs that the settings give it, and records what the OS refuses.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use horsepower_topology::{
    CpuSet, CriticalPlacement, Placement, Topology, Urgency, place_current_thread,
};

use crate::Settings;
use crate::sync::unpoisoned;

/// The kind of thread, which decides its CPUs and priority.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The main thread, which is job thread 0 as well.
    Main,
    Render,
    Worker(usize),
    Background,
}

impl Role {
    fn urgency(self) -> Urgency {
        match self {
            // The job threads have a CPU each, so this is the one thread that has none.
            Self::Render => Urgency::Critical,
            Self::Main | Self::Worker(_) => Urgency::Frame,
            Self::Background => Urgency::Background,
        }
    }
}

thread_local! {
    /// The version of the policy that this thread last applied, and its role at the time.
    static PLACED: Cell<Option<(u64, Role)>> = const { Cell::new(None) };
}

pub(crate) struct ThreadPlacer {
    topology: Arc<Topology>,
    /// Identifies the current policy, and is unique among all pools. Written under the `state`
    /// lock.
    version: AtomicU64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    policy: Policy,
    refusals: BTreeSet<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Policy {
    jobs: Placement,
    critical: CriticalPlacement,
}

impl ThreadPlacer {
    pub(crate) fn new(topology: Arc<Topology>) -> Self {
        Self {
            topology,
            version: AtomicU64::new(next_version()),
            state: Mutex::default(),
        }
    }

    /// Sets a new policy and clears the refusals. Each thread applies it at its next call to
    /// `place`.
    pub(crate) fn reset(&self, settings: &Settings) {
        let mut state = unpoisoned(self.state.lock());
        state.policy = Policy {
            jobs: settings.placement,
            critical: settings.critical_placement,
        };
        state.refusals.clear();
        self.version.store(next_version(), Relaxed);
    }

    /// Moves the calling thread to its CPUs, unless it has already applied the current policy.
    pub(crate) fn place(&self, role: Role) {
        let in_place = PLACED.get().is_some_and(|(version, placed_as)| {
            // One thread may both simulate and render. It must not move twice a frame.
            let satisfied = placed_as == role || (placed_as, role) == (Role::Main, Role::Render);
            satisfied && version == self.version.load(Relaxed)
        });
        if in_place || cfg!(loom) {
            return;
        }

        let state = unpoisoned(self.state.lock());
        let (policy, version) = (state.policy, self.version.load(Relaxed));
        drop(state);
        PLACED.set(Some((version, role)));
        let cpus = policy.cpus(&self.topology, role);
        if let Err(refusal) = place_current_thread(&cpus, role.urgency()) {
            let mut state = unpoisoned(self.state.lock());
            if self.version.load(Relaxed) == version {
                state.refusals.insert(refusal.to_string());
            }
        }
    }

    pub(crate) fn add_refusal(&self, refusal: String) {
        unpoisoned(self.state.lock()).refusals.insert(refusal);
    }

    pub(crate) fn refusals(&self) -> Vec<String> {
        unpoisoned(self.state.lock())
            .refusals
            .iter()
            .cloned()
            .collect()
    }
}

impl Policy {
    fn cpus(self, topology: &Topology, role: Role) -> CpuSet {
        let jobs_decide = self.jobs != Placement::Float && self.critical == CriticalPlacement::Auto;
        match role {
            Role::Main if jobs_decide => topology.job_cpus(self.jobs, 0),
            Role::Main => topology.critical_cpus(self.critical).main,
            Role::Render => topology.critical_cpus(self.critical).render,
            Role::Worker(thread) => topology.job_cpus(self.jobs, thread),
            Role::Background => topology.all_cpus(),
        }
    }
}

fn next_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Relaxed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_machines::hybrid;

    /// The CPUs of the main thread, the render thread and worker 1.
    fn cpus(jobs: Placement, critical: CriticalPlacement) -> [String; 3] {
        [Role::Main, Role::Render, Role::Worker(1)]
            .map(|role| Policy { jobs, critical }.cpus(&hybrid(), role).to_string())
    }

    #[test]
    fn by_default_jobs_float_and_the_critical_threads_share_out_the_performance_cores() {
        let placed = cpus(Placement::Float, CriticalPlacement::Auto);
        assert_eq!(placed, ["0-5", "6-11", "0-15"]);
    }

    #[test]
    fn a_critical_placement_leaves_the_jobs_floating() {
        let placed = cpus(Placement::Float, CriticalPlacement::Efficiency);
        assert_eq!(placed, ["12-15", "12-15", "0-15"]);
    }

    #[test]
    fn a_job_placement_covers_the_main_thread_unless_that_has_its_own() {
        let placed = cpus(Placement::Efficiency, CriticalPlacement::Auto);
        assert_eq!(placed, ["12-15", "6-11", "12-15"]);
        let placed = cpus(Placement::Efficiency, CriticalPlacement::Performance);
        assert_eq!(placed, ["0-11", "0-11", "12-15"]);
    }
}
