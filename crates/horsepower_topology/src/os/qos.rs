//! The macOS quality-of-service class that comes nearest to a placement.

use crate::cpu_set::CpuSet;
use crate::placement::Placement;
use crate::topology::Topology;
use crate::urgency::Urgency;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Qos {
    /// Prefers the performance cores and spills over to the rest.
    UserInteractive,
    /// Gives way to frame work, on any core.
    Utility,
    /// The only class that is held to the efficiency cores.
    Background,
}

/// `None` if `cpus` is not made of whole classes, which no quality of service can express.
pub(super) fn qos_for(machine: &Topology, cpus: &CpuSet, urgency: Urgency) -> Option<Qos> {
    let is = |placement| *cpus == machine.job_cpus(placement, 0);
    if is(Placement::Float) || is(Placement::Performance) {
        Some(Qos::from(urgency))
    } else {
        let is_slowest_class = machine
            .classes()
            .last()
            .is_some_and(|class| class.cpus == *cpus);
        (is(Placement::Efficiency) || is_slowest_class).then_some(Qos::Background)
    }
}

impl From<Urgency> for Qos {
    fn from(urgency: Urgency) -> Self {
        match urgency {
            Urgency::Critical | Urgency::Frame => Self::UserInteractive,
            Urgency::Background => Self::Utility,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::CriticalPlacement;

    fn hybrid() -> Topology {
        let sysctls = "hw.perflevel0.logicalcpu: 8\nhw.perflevel1.logicalcpu: 2";
        Topology::from_recording(sysctls).unwrap()
    }

    fn for_jobs(machine: &Topology, placement: Placement, urgency: Urgency) -> Option<Qos> {
        qos_for(machine, &machine.job_cpus(placement, 9), urgency)
    }

    #[test]
    fn whole_classes_have_a_quality_of_service() {
        let frame = |placement| for_jobs(&hybrid(), placement, Urgency::Frame);
        assert_eq!(frame(Placement::Float), Some(Qos::UserInteractive));
        assert_eq!(frame(Placement::Performance), Some(Qos::UserInteractive));
        assert_eq!(frame(Placement::Physical), Some(Qos::UserInteractive));
        assert_eq!(frame(Placement::Efficiency), Some(Qos::Background));
        assert_eq!(frame(Placement::Pinned), None);
    }

    #[test]
    fn background_work_is_a_utility() {
        let qos = for_jobs(&hybrid(), Placement::Float, Urgency::Background);
        assert_eq!(qos, Some(Qos::Utility));
    }

    #[test]
    fn one_class_never_sends_frame_work_to_the_background() {
        let qos = for_jobs(&Topology::uniform(8), Placement::Efficiency, Urgency::Frame);
        assert_eq!(qos, Some(Qos::UserInteractive));
    }

    #[test]
    fn no_critical_placement_is_refused() {
        let machine = hybrid();
        for &placement in CriticalPlacement::ALL {
            let cpus = machine.critical_cpus(placement);
            assert_eq!(cpus.main, cpus.render);
            assert!(qos_for(&machine, &cpus.main, Urgency::Frame).is_some());
        }
    }
}
