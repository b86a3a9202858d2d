//! A modelled machine with one thread on each CPU, which runs loops on a simulated clock.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::sync::Arc;

use horsepower_topology::{Cpu, Topology};

use super::workload::Pass;
use crate::scheduler::cost::Cost;
use crate::scheduler::job_source::JobSource;
use crate::scheduler::loop_plan::LoopPlan;
use crate::scheduler::registry::WAKE_FAN_OUT;
use crate::scheduler::shared_settings::SPIN_NS;
use crate::scheduler::split::RangeTable;
use crate::scheduler::victim::ThreadLocations;
use crate::{Settings, Stage};

/// The speed of a core outside the fastest class.
const SLOW_CORE: f64 = 0.6;
/// The speed of each of a core's SMT siblings.
const SMT_SIBLING: f64 = 0.62;
/// Claiming and timing a job from a thread's own range.
const CLAIM_NS: u64 = 100;
/// The cache misses of joining a batch, of leaving it, or of a steal.
const CROSS_CORE_NS: u64 = 500;
/// What waking a thread costs the waker.
const WAKE_CALL_NS: u64 = 5_000;
/// From that call until the thread runs.
const WAKE_LATENCY_NS: u64 = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Policy {
    Pool,
    /// Each thread runs an equal share of the items as one job, and nothing is stolen.
    StaticSplit,
}

pub(super) struct Outcome {
    pub(super) wall_ns: u64,
    /// Where each item ran.
    pub(super) cpus: Vec<Cpu>,
}

struct Thread {
    cpu: Cpu,
    speed: f64,
    /// When it began to spin. That is in the future if it is still waking.
    idle_from_ns: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    WakeOthers,
    Claim,
}

pub(super) struct Machine {
    policy: Policy,
    threads: Vec<Thread>,
    locations: ThreadLocations,
    ranges: RangeTable,
    stages: HashMap<String, Stage>,
    now_ns: u64,
}

impl Machine {
    pub(super) fn new(topology: &Topology, policy: Policy) -> Self {
        let count = topology.logical_cpus();
        let locations = ThreadLocations::new(Arc::new(topology.clone()), count);
        let thread = |(index, &id)| {
            locations.move_thread(index, None, Some(id));
            let cpu = *topology.cpu(id).unwrap();
            let class = if cpu.class > 0 { SLOW_CORE } else { 1.0 };
            let has_sibling = topology.cores()[cpu.core].len() > 1;
            Thread {
                cpu,
                speed: class * if has_sibling { SMT_SIBLING } else { 1.0 },
                idle_from_ns: 0,
            }
        };
        let cpus = topology.fill_order().iter().enumerate();
        Self {
            policy,
            threads: cpus.map(thread).collect(),
            locations,
            ranges: RangeTable::new(count),
            stages: HashMap::new(),
            now_ns: 0,
        }
    }

    /// In fast cores.
    pub(super) fn total_speed(&self) -> f64 {
        self.threads.iter().map(|thread| thread.speed).sum()
    }

    pub(super) fn run(&mut self, pass: &Pass) -> Outcome {
        let (count, items) = (self.threads.len(), pass.item_ns.len());
        let stage = self.stages.entry(pass.stage.clone());
        let job_ns = Settings::with_threads(count).job_time.as_nanos() as f32;
        let plan = LoopPlan::new(stage.or_insert_with(|| Stage::new("")), job_ns);
        let sharers = plan.useful_threads(items as u32).min(count).min(items);
        let split = self.ranges.split(items as u32, sharers);
        let mut sources: Vec<_> = (self.threads.iter().enumerate())
            .map(|(index, thread)| {
                let cpu = Some(thread.cpu.id);
                JobSource::new(split, Some(plan.timing), &self.locations, index, cpu)
            })
            .collect();
        let mut static_shares: Vec<_> = (0..count)
            .map(|index| Some(items * index / count..items * (index + 1) / count))
            .collect();

        let start_ns = self.now_ns + pass.serial_ns;
        let mut steps = BinaryHeap::from([Reverse((start_ns, 0, Step::WakeOthers))]);
        let mut parked = Vec::new();
        for (index, thread) in self.threads.iter().enumerate().skip(1).rev() {
            if thread.idle_from_ns + SPIN_NS < start_ns {
                parked.push(index);
            } else {
                let joins_ns = thread.idle_from_ns.max(start_ns) + CROSS_CORE_NS;
                steps.push(Reverse((joins_ns, index, Step::Claim)));
            }
        }

        let (mut end_ns, mut cpus) = (start_ns, vec![None; items]);
        while let Some(Reverse((mut now_ns, index, step))) = steps.pop() {
            let thread = &mut self.threads[index];
            if step == Step::WakeOthers {
                let is_open = split.pick_unfinished(None, 0).is_some();
                for sleeper in (0..WAKE_FAN_OUT).map_while(|_| parked.pop_if(|_| is_open)) {
                    now_ns += WAKE_CALL_NS;
                    let wakes_ns = now_ns + WAKE_LATENCY_NS;
                    steps.push(Reverse((wakes_ns, sleeper, Step::WakeOthers)));
                }
                steps.push(Reverse((now_ns, index, Step::Claim)));
                continue;
            }
            let time_of = |items: &[u64]| (items.iter().sum::<u64>() as f64 / thread.speed) as u64;
            let job = match self.policy {
                Policy::Pool => sources[index].claim().map(|job| {
                    let items = job.items.start as usize..job.items.end as usize;
                    let claim_ns = if job.is_stolen {
                        CROSS_CORE_NS
                    } else {
                        CLAIM_NS
                    };
                    let ns = claim_ns + time_of(&pass.item_ns[items.clone()]);
                    sources[index].record(&job, ns);
                    (items, ns)
                }),
                Policy::StaticSplit => (static_shares[index].take())
                    .map(|items| (items.clone(), time_of(&pass.item_ns[items]))),
            };
            thread.idle_from_ns = now_ns;
            if let Some((items, ns)) = job {
                for cpu in &mut cpus[items] {
                    assert_eq!(cpu.replace(thread.cpu), None, "an item ran twice");
                }
                end_ns = end_ns.max(now_ns + ns + CROSS_CORE_NS);
                steps.push(Reverse((now_ns + ns, index, Step::Claim)));
            }
        }

        split.discard();
        let costs = sources.iter().map(JobSource::cost);
        plan.learn(items as u32, costs.fold(Cost::default(), Cost::and));
        self.now_ns = end_ns;
        Outcome {
            wall_ns: end_ns - start_ns,
            cpus: (cpus.into_iter().collect::<Option<_>>()).expect("every item ran"),
        }
    }
}
