//! A cheap tick counter, and its translation into nanoseconds.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// After this long the tick rate is known to about one part in ten million, and is kept.
const CALIBRATION_TIME: Duration = Duration::from_secs(1);

/// A count that rises at a constant rate and agrees between threads.
///
/// The time-stamp counter costs about half of `Instant::now`, but only Linux says whether it agrees
/// between cores. Everywhere else this is the OS's clock.
#[inline]
pub(crate) fn ticks() -> u64 {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if let Some(ticks) = crate::tsc::read() {
        return ticks;
    }
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed().as_nanos() as u64
}

/// The tick count and the OS's clock, read at one moment.
#[derive(Clone, Copy, Debug)]
struct ClockPair {
    ticks: u64,
    instant: Instant,
}

impl ClockPair {
    /// The closest pair of three tries, because the thread may be preempted between the two reads.
    fn now() -> Self {
        let mut tries = [(); 3].map(|()| {
            let before = ticks();
            let instant = Instant::now();
            let gap = ticks().saturating_sub(before);
            let ticks = before + gap / 2;
            (gap, Self { ticks, instant })
        });
        tries.sort_unstable_by_key(|&(gap, _)| gap);
        tries[0].1
    }
}

/// Maps ticks to nanoseconds since its creation. It calibrates the tick rate during its first
/// second.
#[derive(Debug)]
pub(crate) struct Timebase {
    /// The first reading, until calibration is over.
    calibrating_since: Option<ClockPair>,
    scale: TickScale,
}

/// Maps ticks to nanoseconds, most exactly near the moment that it calls now.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TickScale {
    ns_per_tick: f64,
    now_ticks: u64,
    now_ns: u64,
}

impl Timebase {
    pub(crate) fn new() -> Self {
        let first = ClockPair::now();
        Self {
            calibrating_since: Some(first),
            scale: TickScale {
                ns_per_tick: 1.0,
                now_ticks: first.ticks,
                now_ns: 0,
            },
        }
    }

    /// Moves to the present, and returns the nanoseconds of the previous call and of this one.
    pub(crate) fn advance(&mut self) -> (u64, u64) {
        if let Some(first) = self.calibrating_since {
            let latest = ClockPair::now();
            let elapsed = latest.instant - first.instant;
            if latest.ticks > first.ticks {
                self.scale.ns_per_tick =
                    elapsed.as_nanos() as f64 / (latest.ticks - first.ticks) as f64;
            }
            if elapsed >= CALIBRATION_TIME {
                self.calibrating_since = None;
            }
        }
        let scale = &mut self.scale;
        let previous_ns = scale.now_ns;
        let now_ticks = ticks();
        // The counter may restart after the machine sleeps; time must not.
        scale.now_ns = scale.ns_at(now_ticks).max(previous_ns);
        scale.now_ticks = now_ticks;
        (previous_ns, scale.now_ns)
    }

    /// The scale as of the last [`advance`](Self::advance).
    pub(crate) fn scale(&self) -> TickScale {
        self.scale
    }
}

impl TickScale {
    /// The time of a tick count, or zero if it came before the timebase.
    #[inline]
    pub(crate) fn ns_at(&self, ticks: u64) -> u64 {
        let ticks_ahead = ticks.wrapping_sub(self.now_ticks).cast_signed();
        let ns_ahead = (ticks_ahead as f64 * self.ns_per_tick) as i64;
        self.now_ns.saturating_add_signed(ns_ahead)
    }
}
