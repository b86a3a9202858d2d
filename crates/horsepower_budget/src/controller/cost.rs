//! Fits frame time = fixed cost + cost per horse × count, and solves it for the budget.

/// At least this share of the time is assumed to grow with the count, which limits the step size.
const MIN_SHARE: f64 = 0.08;
/// Two readings give a slope once their times are this many standard errors apart.
const SIGNIFICANT_STANDARD_ERRORS: f64 = 6.0;
/// Readings kept for slopes: enough to span a search in small steps.
const READINGS: usize = 8;
/// A step up keeps frames within this many budgets even if all their time grows with the count.
/// That can happen, because the GPU's cost cannot be seen until it is the bottleneck.
const MAX_OVERSHOOT: f64 = 1.5;
/// A step multiplies the count by at most this, since the fit is unreliable farther away.
const MAX_GROWTH: f64 = 16.0;
/// A step down keeps at least this share of the count that would fit with no fixed cost.
const MIN_KEPT_SHARE: f64 = 0.5;

/// The time that a count took.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub count: f64,
    pub time_s: f64,
    /// The standard error of `time_s`.
    pub error_s: f64,
    /// The part of `time_s` in the crowd's systems, which is known to grow with the count.
    pub crowd_s: f64,
}

impl Reading {
    pub fn new(count: u32, time_s: f64, crowd_s: f64, relative_error: f64) -> Self {
        Self {
            count: f64::from(count.max(1)),
            time_s,
            error_s: time_s * relative_error,
            crowd_s,
        }
    }
}

/// The most that one step may multiply the count by, when frames take `time_s`.
pub(super) fn safe_growth(time_s: f64, aim_s: f64) -> f64 {
    (MAX_OVERSHOOT * aim_s / time_s).clamp(1.0, MAX_GROWTH)
}

/// The slope of time against count, at the latest reading.
#[derive(Debug)]
pub(super) struct CostModel {
    /// Newest first.
    readings: [Option<Reading>; READINGS],
    /// Cost per horse × count ÷ time. This form stays about right when the machine's speed changes.
    share: f64,
}

impl CostModel {
    pub fn new() -> Self {
        Self {
            readings: [None; READINGS],
            // Until a slope is seen, `safe_growth` alone bounds the steps.
            share: MIN_SHARE,
        }
    }

    /// Drops readings that may be out of date. The slope stays, as the best guess.
    pub fn forget_readings(&mut self) {
        self.readings = [None; READINGS];
    }

    /// Takes the slope from the newest earlier reading that clearly differs from this one.
    pub fn learn(&mut self, now: Reading) {
        let earlier = self
            .readings
            .iter()
            .flatten()
            .filter(|then| then.count != now.count);
        for then in earlier {
            let to_share = now.count / (now.time_s * (now.count - then.count));
            let share = (now.time_s - then.time_s) * to_share;
            let error = now.error_s.hypot(then.error_s) * to_share.abs();
            if share > SIGNIFICANT_STANDARD_ERRORS * error {
                self.share = share;
                break;
            }
            if share < -SIGNIFICANT_STANDARD_ERRORS * error {
                // More horses in less time: the machine changed between the two.
                break;
            }
            // A change too small to measure still gives an upper bound for the slope.
            self.share = self.share.min(share.max(0.0) + 2.0 * error);
        }
        self.share = self.share.clamp(MIN_SHARE, 1.0);
        self.readings.rotate_right(1);
        self.readings[0] = Some(now);
    }

    /// The part of a reading's time that grows with the count.
    pub fn variable_s(&self, reading: Reading) -> f64 {
        (self.share * reading.time_s).max(reading.crowd_s.min(reading.time_s))
    }

    /// The count that would take `aim_s`, or as far towards it as one step may go.
    pub fn count_for(&self, aim_s: f64, now: Reading) -> f64 {
        let factor = 1.0 + (aim_s - now.time_s) / self.variable_s(now);
        let least = MIN_KEPT_SHARE * (aim_s / now.time_s).min(1.0);
        now.count * factor.clamp(least, safe_growth(now.time_s, aim_s))
    }
}
