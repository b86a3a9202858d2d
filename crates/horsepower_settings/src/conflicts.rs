//! What happens when a flag and a saved setting cannot both hold: the flag wins.

use std::cell::LazyCell;

use horsepower_topology::{Placement, Topology};

use crate::definitions::Tuning;

/// Puts each saved setting that would defeat a given flag back to its default.
///
/// `tuning` already has the flags' values. Two flags that conflict are both left as they are.
pub(crate) fn resolve(
    tuning: &mut Tuning,
    is_given: impl Fn(&str) -> bool,
    topology: impl FnOnce() -> Topology,
) {
    let topology = LazyCell::new(topology);
    let [threads_given, placement_given] = ["threads", "placement"].map(&is_given);

    // A fixed count turns off the controller that would hold the target.
    if is_given("target-fps") && !is_given("horses") {
        tuning.fixed_count = None;
    }

    // The drift would leave the hour that was asked for.
    if is_given("hour") && !is_given("day-drift") {
        tuning.day_drift = false;
    }

    if threads_given != placement_given && overfills_placement(tuning, &topology) {
        if threads_given {
            tuning.placement = Placement::default();
        } else {
            tuning.threads = None;
        }
    }

    let lacks_slow_worker = |tuning: &Tuning| {
        let threads = || tuning.thread_count(&topology);
        tuning
            .slow_worker
            .is_some_and(|slow| slow.index >= threads())
    };
    if !is_given("slow-worker") {
        if (threads_given || placement_given) && lacks_slow_worker(tuning) {
            tuning.slow_worker = None;
        }
    } else if !threads_given {
        if lacks_slow_worker(tuning) {
            tuning.threads = None;
        }
        // The placement sets the automatic thread count.
        if !placement_given && lacks_slow_worker(tuning) {
            tuning.placement = Placement::default();
        }
    }
}

/// Whether the placement leaves out some CPUs, and the rest are fewer than the threads.
fn overfills_placement(
    tuning: &Tuning,
    topology: &LazyCell<Topology, impl FnOnce() -> Topology>,
) -> bool {
    tuning.threads.is_some_and(|threads| {
        let room = topology.threads_for(tuning.placement);
        room < threads.min(topology.threads_for(Placement::default()))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// Four performance cores and four efficiency cores.
    fn hybrid() -> Topology {
        let recording = "/sys/devices/cpu_core/cpus:0-3\n/sys/devices/cpu_atom/cpus:4-7\n\
                         /sys/devices/system/cpu/online:0-7\n";
        Topology::from_recording(recording).unwrap()
    }

    /// Checks that the settings in `dropped`, and no others, go back to their defaults.
    #[track_caller]
    fn check(mut settings: Value, given: &[&str], dropped: &[&str]) {
        let mut tuning: Tuning = serde_json::from_value(settings.clone()).unwrap();
        resolve(&mut tuning, |flag| given.contains(&flag), hybrid);
        for field in dropped {
            settings.as_object_mut().unwrap().remove(*field).unwrap();
        }
        assert_eq!(tuning, serde_json::from_value(settings).unwrap());
    }

    #[test]
    fn of_threads_and_a_placement_too_small_for_them_the_flag_wins() {
        let crowded = || json!({"threads": 8, "placement": "efficiency"});
        check(crowded(), &["placement"], &["threads"]);
        check(crowded(), &["threads"], &["placement"]);
        check(crowded(), &["threads", "placement"], &[]);
        check(crowded(), &[], &[]);
        for placement in ["float", "pinned"] {
            let settings = json!({"threads": 16, "placement": placement});
            check(settings, &["placement"], &[]);
        }
        let roomy = json!({"threads": 4, "placement": "efficiency"});
        check(roomy, &["placement"], &[]);
    }

    #[test]
    fn of_a_slow_worker_and_too_few_threads_the_flag_wins() {
        let few = || json!({"threads": 2, "slow_worker": "2:3"});
        check(few(), &["slow-worker"], &["threads"]);
        check(few(), &["threads"], &["slow_worker"]);
        check(few(), &["threads", "slow-worker"], &[]);
        check(few(), &[], &[]);

        let placed = |slow| json!({"placement": "efficiency", "slow_worker": slow});
        check(placed("4:3"), &["slow-worker"], &["placement"]);
        check(placed("4:3"), &["placement"], &["slow_worker"]);
        check(placed("4:3"), &["placement", "slow-worker"], &[]);
        check(placed("3:3"), &["slow-worker"], &[]);
    }
}
