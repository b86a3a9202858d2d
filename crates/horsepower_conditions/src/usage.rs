//! Where the CPUs' time went between two snapshots.

use horsepower_topology::CpuId;

use crate::counters::{Accounting, Snapshot};

/// Rounding can misplace two ticks of each CPU's time, which is 5% of this many.
const MIN_TICKS: u32 = 40;

/// Counters that miss or invent more than this share of the time that passed are not real.
const MAX_UNACCOUNTED: f64 = 0.5;

/// If this process used more time than the CPUs were busy for, by over this share of their time,
/// then it ran on other CPUs or the counters are not real.
const MAX_OWN_EXCESS: f64 = 0.1;

/// One CPU's time, in seconds.
struct CpuUsage {
    id: CpuId,
    busy: f64,
    idle: f64,
    stolen: f64,
}

/// The time of the CPUs that were online at both snapshots.
pub(crate) struct Usage {
    accounting: Accounting,
    elapsed_seconds: f64,
    own_seconds: f64,
    cpus: Vec<CpuUsage>,
}

impl Usage {
    pub fn between(before: &Snapshot, after: &Snapshot, accounting: Accounting) -> Self {
        let cpus = after.cpus.iter().filter_map(|(&id, after)| {
            let before = before.cpus.get(&id)?;
            Some(CpuUsage {
                id,
                busy: accounting.seconds_between(before.busy, after.busy),
                idle: accounting.seconds_between(before.idle, after.idle),
                stolen: accounting.seconds_between(before.stolen, after.stolen),
            })
        });
        Self {
            accounting,
            elapsed_seconds: (after.time - before.time).as_secs_f64(),
            own_seconds: after.own.saturating_sub(before.own).as_secs_f64(),
            cpus: cpus.collect(),
        }
    }

    /// The share of the time that was neither idle nor this process's.
    pub fn interference(&self) -> Option<f64> {
        let shortest = (MIN_TICKS * self.accounting.tick).as_secs_f64();
        if self.cpus.is_empty() || self.elapsed_seconds < shortest {
            return None;
        }
        let capacity = self.elapsed_seconds * self.cpus.len() as f64;
        let share = |part: fn(&CpuUsage) -> f64| self.cpus.iter().map(part).sum::<f64>() / capacity;
        let busy = share(|cpu| cpu.busy);
        let idle = share(|cpu| cpu.idle);
        let stolen = share(|cpu| cpu.stolen);

        // Time stolen from a CPU as it wakes is also counted as idle.
        if busy + idle + stolen < 1.0 - MAX_UNACCOUNTED || busy + idle > 1.0 + MAX_UNACCOUNTED {
            return None;
        }
        // Frames can fall in step with the timer, and then sampling is far out.
        let used = if self.accounting.only_idle_is_exact {
            1.0 - idle
        } else {
            busy + stolen
        };
        let others = used - self.own_seconds / capacity;
        // Some kernels charge stolen time to the process that was running, which hides it.
        (others >= -MAX_OWN_EXCESS).then(|| others.max(stolen).min(1.0))
    }

    /// The CPUs that were at least half as busy as the busiest.
    pub fn busiest_cpus(&self) -> Vec<CpuId> {
        let most = self.cpus.iter().map(|cpu| cpu.busy).fold(0.0, f64::max);
        let is_busy = |cpu: &&CpuUsage| cpu.busy > 0.0 && cpu.busy >= most / 2.0;
        self.cpus.iter().filter(is_busy).map(|cpu| cpu.id).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use horsepower_budget::MAX_INTERFERENCE;

    use super::*;
    use crate::counters::Counters;

    /// Each CPU's counters rose from zero to `[busy, idle, stolen]`.
    fn snapshots(elapsed_ms: u64, own_ms: u64, cpus: &[[u64; 3]]) -> [Snapshot; 2] {
        let start = Instant::now();
        [0, 1].map(|scale| Snapshot {
            time: start + Duration::from_millis(scale * elapsed_ms),
            own: Duration::from_millis(scale * own_ms),
            cpus: (0..)
                .zip(cpus)
                .map(|(id, counts)| {
                    let [busy, idle, stolen] = counts.map(|count| scale * count);
                    (CpuId(id), Counters { busy, idle, stolen })
                })
                .collect(),
        })
    }

    fn percent([before, after]: [Snapshot; 2], accounting: Accounting) -> Option<u32> {
        let share = Usage::between(&before, &after, accounting).interference()?;
        Some((100.0 * share).round() as u32)
    }

    /// For one second.
    fn linux_percent(own_ms: u64, cpus: &[[u64; 3]]) -> Option<u32> {
        percent(snapshots(1000, own_ms, cpus), Accounting::LINUX)
    }

    #[test]
    fn our_own_time_is_not_interference() {
        assert_eq!(linux_percent(2000, &[[100, 0, 0], [100, 0, 0]]), Some(0));
        assert_eq!(linux_percent(1000, &[[100, 0, 0], [0, 100, 0]]), Some(0));
    }

    #[test]
    fn other_programs_time_is() {
        assert_eq!(linux_percent(1500, &[[100, 0, 0], [100, 0, 0]]), Some(25));
        assert_eq!(linux_percent(500, &[[100, 0, 0]]), Some(50));
        assert_eq!(linux_percent(0, &[[100, 0, 0]]), Some(100));
    }

    #[test]
    fn stolen_time_counts_once_whether_or_not_we_are_charged_for_it() {
        assert_eq!(linux_percent(800, &[[80, 0, 20]]), Some(20));
        assert_eq!(linux_percent(1000, &[[80, 0, 20]]), Some(20));
        assert_eq!(linux_percent(500, &[[80, 0, 20]]), Some(50));
    }

    #[test]
    fn timer_interrupts_that_always_find_us_busy_are_not_interference() {
        assert_eq!(linux_percent(600, &[[100, 40, 0]]), Some(0));
    }

    #[test]
    fn time_withheld_by_a_quota_is_not_interference() {
        assert_eq!(linux_percent(500, &[[25, 75, 0], [25, 75, 0]]), Some(0));
    }

    #[test]
    fn false_counters_give_nothing() {
        let (frozen, always_idle, too_fast) = ([0, 0, 0], [0, 100, 0], [400, 0, 0]);
        for counters in [frozen, always_idle, too_fast] {
            assert_eq!(linux_percent(900, &[counters]), None, "{counters:?}");
        }
        assert_eq!(linux_percent(0, &[frozen]), None);
        assert_eq!(linux_percent(0, &[]), None);
    }

    #[test]
    fn running_on_unwatched_cpus_gives_nothing() {
        assert_eq!(linux_percent(1800, &[[100, 0, 0]]), None);
    }

    #[test]
    fn a_cpu_that_goes_offline_or_comes_online_is_left_out() {
        for offline_at in [0, 1] {
            let mut pair = snapshots(1000, 700, &[[100, 0, 0], [5, 5, 0]]);
            pair[offline_at].cpus.remove(&CpuId(1));
            assert_eq!(percent(pair, Accounting::LINUX), Some(30));
        }
    }

    #[test]
    fn rounding_never_makes_a_quiet_cpu_look_disturbed() {
        let mut known = 0;
        for ticks in 4..=100 {
            // It idled for just under two ticks more than the counter says.
            let pair = snapshots(10 * ticks, 10 * (ticks - 3) + 1, &[[ticks - 1, 1, 0]]);
            let usage = Usage::between(&pair[0], &pair[1], Accounting::LINUX);
            if let Some(share) = usage.interference() {
                assert!(share <= MAX_INTERFERENCE, "{share} over {ticks} ticks");
                known += 1;
            }
        }
        assert_eq!(known, 61);
    }

    #[test]
    fn windows_has_its_own_unit_and_a_longer_tick() {
        let second = snapshots(1000, 500, &[[7_500_000, 2_500_000, 0]]);
        assert_eq!(percent(second, Accounting::WINDOWS), Some(25));
        let half = snapshots(500, 250, &[[3_750_000, 1_250_000, 0]]);
        assert_eq!(percent(half, Accounting::WINDOWS), None);
    }

    #[test]
    fn a_mac_core_whose_counters_stand_still_is_not_busy() {
        let pair = snapshots(1000, 1600, &[[100, 0, 0], [90, 10, 0], [0, 0, 0]]);
        assert_eq!(percent(pair, Accounting::MACOS), Some(10));
    }

    #[test]
    fn idle_cpus_are_not_among_the_busiest() {
        let busiest = |cpus: &[[u64; 3]]| {
            let [before, after] = snapshots(1000, 0, cpus);
            Usage::between(&before, &after, Accounting::LINUX).busiest_cpus()
        };
        let mixed = [[3, 97, 0], [100, 0, 0], [60, 40, 0]];
        assert_eq!(busiest(&mixed), [CpuId(1), CpuId(2)]);
        assert_eq!(busiest(&[[0, 100, 0]]), []);
    }
}
