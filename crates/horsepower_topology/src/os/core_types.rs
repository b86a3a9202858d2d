//! Asks CPUID which type of core each CPU is, on Linux machines whose files do not say.
//!
//! CPUID describes the core that executes it, so a thread visits every CPU in turn. Under a
//! hypervisor that is a virtual CPU, which the host may move between cores. So each CPU is asked
//! several times, and every answer is recorded for the reader to judge.

use std::arch::x86_64::__cpuid_count;
use std::thread;
use std::time::Duration;

use super::native::set_affinity;
use crate::cpu_set::CpuSet;

/// Intel's leaf whose top byte of EAX is the core type. Other vendors leave it zero.
const CORE_TYPE_LEAF: u32 = 0x1a;

/// How many times each CPU is asked.
const ROUNDS: usize = 8;

/// Lets every virtual CPU go idle between rounds, so that the host places it anew.
const PAUSE: Duration = Duration::from_millis(1);

/// A recording line for each of `cpus`, or nothing unless CPUID reports more than one type.
pub(crate) fn record_core_types(cpus: &CpuSet) -> String {
    if __cpuid_count(0, 0).eax < CORE_TYPE_LEAF || current_core_type() == 0 {
        return String::new();
    }
    record_with(cpus, current_core_type).unwrap_or_default()
}

fn current_core_type() -> u8 {
    __cpuid_count(CORE_TYPE_LEAF, 0).eax.to_be_bytes()[0]
}

fn record_with(cpus: &CpuSet, core_type: fn() -> u8) -> Option<String> {
    // A thread of its own leaves the caller's affinity as it was.
    let rounds = thread::scope(|scope| {
        let builder = thread::Builder::new().name("cpuid".into());
        let sampler = builder.spawn_scoped(scope, || sample(cpus, core_type));
        sampler.ok()?.join().ok()?
    })?;
    let lines = cpus.iter().enumerate().map(|(index, cpu)| {
        let answers = Vec::from_iter(rounds.iter().map(|round| format!("{:02x}", round[index])));
        format!("cpuid/cpu{cpu}/core_type:{}\n", answers.join(" "))
    });
    Some(lines.collect())
}

/// Each round's answer from each CPU. Stops early, with `None`, if the first finds one type.
fn sample(cpus: &CpuSet, core_type: fn() -> u8) -> Option<Vec<Vec<u8>>> {
    let round = || -> Option<Vec<u8>> {
        let ask = |cpu| set_affinity(&CpuSet::from(cpu)).ok().map(|()| core_type());
        cpus.iter().map(ask).collect()
    };
    let first = round().filter(|types| types.iter().min() != types.iter().max())?;
    let mut rounds = vec![first];
    while rounds.len() < ROUNDS {
        thread::sleep(PAUSE);
        rounds.push(round()?);
    }
    Some(rounds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Topology, current_cpu};

    #[test]
    fn each_cpu_answers_for_itself_in_every_round() {
        let cpus = Topology::detect().all_cpus();
        let text = record_with(&cpus, || current_cpu().unwrap().0 as u8);
        let expected = cpus.iter().map(|cpu| {
            let answers = vec![format!("{:02x}", cpu.0 as u8); ROUNDS];
            format!("cpuid/cpu{cpu}/core_type:{}\n", answers.join(" "))
        });
        assert_eq!(text, (cpus.len() > 1).then(|| expected.collect()));
    }

    #[test]
    fn one_type_of_core_adds_nothing_to_a_recording() {
        assert_eq!(record_with(&Topology::detect().all_cpus(), || 0x40), None);
    }
}
