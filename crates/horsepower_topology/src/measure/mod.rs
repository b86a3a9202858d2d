//! Measures the speed of each class of core.

mod occupy;
mod results;
mod sampling;
mod vector;
mod wake;

use std::{io, panic, thread};

pub use self::results::{ClassMeasurements, Measurements};
use self::sampling::Sampling;
pub use self::vector::OperationTimes;
pub use self::wake::WakeLatency;
use crate::cpu_set::{CpuId, CpuSet};
use crate::refusal::Refusal;
use crate::thread::{current_cpu, place_current_thread};
use crate::topology::{Class, Topology};
use crate::urgency::Urgency;

/// Times seven vector operations, and the wake-up of a parked thread, on one core of each of this
/// machine's classes. It takes under a second a class, on threads of its own.
///
/// ```no_run
/// println!("{}", horsepower_topology::measure()?);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If a thread cannot be started.
pub fn measure() -> io::Result<Measurements> {
    measure_on(Topology::this_machine(), Sampling::FULL)
}

fn measure_on(machine: &Topology, sampling: Sampling) -> io::Result<Measurements> {
    let mut classes = Vec::new();
    let mut refusals = Vec::new();
    for (index, class) in machine.classes().iter().enumerate() {
        let plan = Plan::for_class(machine, index);
        let (waker, sleeper) = wake::pair();
        let mut record_refusal = |placed: Result<(), Refusal>| {
            refusals.extend(placed.err().map(|refusal| refusal.to_string()));
        };
        let time_class = || {
            thread::scope(|scope| {
                let operations = move || (vector::time_operations(sampling), current_cpu());
                let timing = spawn_on(scope, &plan.timed, operations)?;
                let (operation_ns, ran_on) = join(timing, &mut record_refusal);
                record_refusal(check_class(class, ran_on));
                let sleeping = spawn_on(scope, &plan.timed, move || sleeper.time_wake_ups())?;
                let waking = spawn_on(scope, &plan.waker, move || waker.wake(sampling.samples))?;
                join(waking, &mut record_refusal);
                Ok((operation_ns, join(sleeping, &mut record_refusal)))
            })
        };
        let (operation_ns, wake_us) =
            occupy::while_spinning(plan.spinners, &machine.all_cpus(), time_class)?;
        classes.push(ClassMeasurements {
            name: class.name.clone(),
            cpus: if machine.can_pin {
                plan.timed
            } else {
                class.cpus.clone()
            },
            operation_ns,
            wake_us,
        });
    }
    refusals.sort_unstable();
    refusals.dedup();
    Ok(Measurements { classes, refusals })
}

/// Where the threads that measure one class run.
struct Plan {
    timed: CpuSet,
    waker: CpuSet,
    /// How many threads keep the faster classes busy meanwhile.
    spinners: usize,
}

impl Plan {
    /// The first core of the class, and for the waker the fastest other core, if there is one.
    /// Where the OS cannot pin, both float and every faster CPU is kept busy.
    fn for_class(machine: &Topology, class: usize) -> Self {
        let in_order = || {
            machine
                .fill_order()
                .iter()
                .filter_map(|&id| machine.cpu(id))
        };
        match in_order().find(|cpu| cpu.class == class) {
            Some(timed) if machine.can_pin => {
                let waker = in_order().find(|cpu| cpu.core != timed.core);
                Self {
                    timed: timed.id.into(),
                    waker: waker.map_or_else(|| machine.all_cpus(), |cpu| cpu.id.into()),
                    spinners: 0,
                }
            }
            _ => Self {
                timed: machine.all_cpus(),
                waker: machine.all_cpus(),
                spinners: in_order().filter(|cpu| cpu.class < class).count(),
            },
        }
    }
}

/// CPU sets and QoS are only preferences, so the OS may run a thread elsewhere without refusing.
fn check_class(class: &Class, ran_on: Option<CpuId>) -> Result<(), Refusal> {
    match ran_on {
        Some(cpu) if !class.cpus.contains(cpu) => Err(Refusal::new(
            format!("keep a thread on the {} cores", class.name),
            format!("it ran on CPU {cpu}"),
        )),
        _ => Ok(()),
    }
}

type PlacedThread<'scope, T> = thread::ScopedJoinHandle<'scope, (Result<(), Refusal>, T)>;

fn spawn_on<'scope, T: Send + 'scope>(
    scope: &'scope thread::Scope<'scope, '_>,
    cpus: &'scope CpuSet,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<PlacedThread<'scope, T>> {
    let run = || (place_current_thread(cpus, Urgency::Frame), work());
    thread::Builder::new()
        .name("measure".into())
        .spawn_scoped(scope, run)
}

fn join<T>(thread: PlacedThread<'_, T>, record_refusal: impl FnOnce(Result<(), Refusal>)) -> T {
    let (placed, result) = thread
        .join()
        .unwrap_or_else(|panic| panic::resume_unwind(panic));
    record_refusal(placed);
    result
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const BRIEF: Sampling = Sampling {
        warm_up: Duration::ZERO,
        samples: 5,
        passes: 16,
    };

    #[test]
    fn every_class_of_this_machine_gets_every_figure() {
        let machine = Topology::detect();
        let json = serde_json::to_value(measure_on(&machine, BRIEF).unwrap()).unwrap();
        let classes = json["classes"].as_array().unwrap();
        assert_eq!(classes.len(), machine.classes().len());
        for (found, class) in classes.iter().zip(machine.classes()) {
            assert_eq!(found["name"], class.name);
            for name in [
                "dot",
                "transform",
                "add",
                "cross",
                "sine",
                "fma",
                "inverse_sqrt",
            ] {
                assert!(
                    found["operation_ns"][name].as_f64().unwrap() > 0.0,
                    "{name}"
                );
            }
            let [median, p99] =
                ["median", "p99"].map(|name| found["wake_us"][name].as_f64().unwrap());
            assert!(0.0 < median && median <= p99);
        }
    }

    #[test]
    fn a_refused_placement_is_reported_once() {
        let elsewhere = Topology::from_recording("/sys/devices/system/cpu/online:8191").unwrap();
        let measurements = measure_on(&elsewhere, BRIEF).unwrap();
        let [refused, strayed] = &measurements.refusals[..] else {
            panic!("{:?}", measurements.refusals);
        };
        assert!(!refused.contains("it ran on") && strayed.contains("it ran on"));
        assert!(measurements.to_string().contains(&measurements.refusals[0]));
    }

    #[test]
    fn the_waker_is_on_another_core() {
        let machine = Topology::from_recording(
            "cpuset group=0 index=0 core=0 class=1\n\
             cpuset group=0 index=1 core=0 class=1\n\
             cpuset group=0 index=2 core=2 class=0",
        );
        let cpus = |class| {
            let Plan { timed, waker, .. } = Plan::for_class(machine.as_ref().unwrap(), class);
            format!("{timed} woken from {waker}")
        };
        assert_eq!([cpus(0), cpus(1)], ["0 woken from 2", "2 woken from 0"]);
    }

    #[test]
    fn a_macs_slower_classes_are_reached_by_filling_the_faster_ones() {
        let levels = [2, 4, 6].into_iter().enumerate();
        let lines = levels.map(|(level, cpus)| format!("hw.perflevel{level}.logicalcpu: {cpus}\n"));
        let mac = Topology::from_recording(&String::from_iter(lines)).unwrap();
        let plans = [0, 1, 2].map(|class| Plan::for_class(&mac, class));
        // Asking for a slower class alone would mean background QoS.
        assert!(plans.iter().all(|plan| plan.timed == mac.all_cpus()));
        assert_eq!(plans.map(|plan| plan.spinners), [0, 2, 6]);
    }
}
