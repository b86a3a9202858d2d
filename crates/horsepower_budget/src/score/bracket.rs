//! Finds roughly the count that takes the target time, in a few short probes.

/// A probe this close to the target is near enough for the rounds to take over.
const TARGET_TOLERANCE: f64 = 0.04;
/// Probing also ends when the bounds are within this ratio, as when vsync skips over the target.
const CONVERGED_RATIO: f64 = 1.08;
/// A probe has at most this many times the horses of the last one.
const MAX_GROWTH: f64 = 8.0;
/// A probe's frames stay within this many targets, even if all their time grows with the count.
const MAX_OVERSHOOT: f64 = 2.5;
/// A probe is far from the target until it has covered this share of the way from one horse.
const FAR_SHARE: f64 = 0.1;

/// A count and its frame time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub count: f64,
    pub time_s: f64,
}

/// The probes so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bracket {
    /// The probe of one horse, whose time is nearly all fixed cost.
    first: Sample,
    last: Sample,
    /// The latest counts that were faster and slower than the target.
    fast: f64,
    slow: f64,
    target_s: f64,
}

impl Bracket {
    pub fn new(first: Sample, target_s: f64) -> Self {
        Self {
            first,
            last: first,
            fast: first.count,
            slow: f64::INFINITY,
            target_s,
        }
    }

    pub fn add(&mut self, probe: Sample) {
        self.last = probe;
        if probe.time_s <= self.target_s {
            self.fast = probe.count;
        } else {
            self.slow = probe.count;
        }
    }

    /// Forgets the bounds, when one of them has turned out to be wrong.
    pub fn reopen(&mut self) {
        (self.fast, self.slow) = (self.first.count, f64::INFINITY);
    }

    pub fn has_converged(&self) -> bool {
        let on_target = (self.last.time_s / self.target_s - 1.0).abs() <= TARGET_TOLERANCE;
        on_target || self.slow <= (self.fast * CONVERGED_RATIO).max(self.fast + 1.0)
    }

    /// Where the line through the first and last probes meets the target, kept inside the bracket.
    pub fn guess(&self) -> f64 {
        let Sample { count, time_s } = self.last;
        let on_line = count + (self.target_s - time_s) / self.cost_per_horse_s();
        let safe = count * (MAX_OVERSHOOT * self.target_s / time_s).clamp(1.0, MAX_GROWTH);
        // Far from the target, what looks like a slope is mostly noise in the fixed cost.
        let far = time_s - self.first.time_s < FAR_SHARE * (self.target_s - self.first.time_s);
        let guess = if far { safe } else { on_line.min(safe) };
        if (self.fast..=self.slow).contains(&guess) {
            guess
        } else {
            (self.fast * self.slow.min(safe)).sqrt()
        }
    }

    /// The slope of log time against log count along that line, at the last probe.
    pub fn elasticity(&self) -> f64 {
        self.cost_per_horse_s() * self.last.count / self.last.time_s
    }

    fn cost_per_horse_s(&self) -> f64 {
        let (first, last) = (self.first, self.last);
        if last.count > first.count {
            ((last.time_s - first.time_s) / (last.count - first.count)).max(f64::MIN_POSITIVE)
        } else {
            last.time_s / last.count
        }
    }
}
