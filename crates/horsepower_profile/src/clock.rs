//! A cheap tick counter, and its translation into nanoseconds.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// After this long the tick rate is known to about one part in ten million, and is kept.
const CALIBRATION_TIME: Duration = Duration::from_secs(1);

/// A count that rises at a constant rate and agrees between threads.
///
/// On x86-64 it is the time-stamp counter, which costs about half of `Instant::now`.
#[inline]
pub(crate) fn ticks() -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(ticks) = time_stamp_counter() {
        return ticks;
    }
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    EPOCH.elapsed().as_nanos() as u64
}

/// The counter, unless it may change its rate with the clock speed or stop in sleep states.
#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "reading the time-stamp counter")]
#[inline]
fn time_stamp_counter() -> Option<u64> {
    use std::arch::x86_64::{__cpuid, _rdtsc};

    const HIGHEST_EXTENDED_LEAF: u32 = 0x8000_0000;
    const POWER_MANAGEMENT_LEAF: u32 = 0x8000_0007;
    const INVARIANT_COUNTER_BIT: u32 = 1 << 8;
    static IS_INVARIANT: LazyLock<bool> = LazyLock::new(|| {
        __cpuid(HIGHEST_EXTENDED_LEAF).eax >= POWER_MANAGEMENT_LEAF
            && __cpuid(POWER_MANAGEMENT_LEAF).edx & INVARIANT_COUNTER_BIT != 0
    });
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    IS_INVARIANT.then(|| unsafe { _rdtsc() })
}

/// Both clocks at one moment.
#[derive(Clone, Copy, Debug)]
struct Reading {
    ticks: u64,
    instant: Instant,
}

impl Reading {
    /// The tightest of three tries, since the thread may be preempted between the two clocks.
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

/// Maps ticks to nanoseconds since its creation, learning the rate as it goes.
#[derive(Debug)]
pub(crate) struct Timebase {
    /// The first reading, until calibration is over.
    calibrating_since: Option<Reading>,
    ns_per_tick: f64,
    now_ticks: u64,
    now_ns: u64,
}

impl Timebase {
    pub(crate) fn new() -> Self {
        let first = Reading::now();
        Self {
            calibrating_since: Some(first),
            ns_per_tick: 1.0,
            now_ticks: first.ticks,
            now_ns: 0,
        }
    }

    /// Moves to the present, and returns the nanoseconds of the previous call and of this one.
    pub(crate) fn advance(&mut self) -> (u64, u64) {
        if let Some(first) = self.calibrating_since {
            let latest = Reading::now();
            let elapsed = latest.instant - first.instant;
            if latest.ticks > first.ticks {
                self.ns_per_tick = elapsed.as_nanos() as f64 / (latest.ticks - first.ticks) as f64;
            }
            if elapsed >= CALIBRATION_TIME {
                self.calibrating_since = None;
            }
        }
        let previous_ns = self.now_ns;
        let now_ticks = ticks();
        // The counter may restart after the machine sleeps; time must not.
        self.now_ns = self.ns_at(now_ticks).max(previous_ns);
        self.now_ticks = now_ticks;
        (previous_ns, self.now_ns)
    }

    /// The time of a tick count, or zero if it came before this timebase.
    #[inline]
    pub(crate) fn ns_at(&self, ticks: u64) -> u64 {
        let ticks_ahead = ticks.wrapping_sub(self.now_ticks).cast_signed();
        let ns_ahead = (ticks_ahead as f64 * self.ns_per_tick) as i64;
        self.now_ns.saturating_add_signed(ns_ahead)
    }
}
