//! What a search found.

use super::fit::Fit;
use crate::FrameStats;

/// The fewest rounds whose extremes hold the median with 95% confidence.
const MIN_ROUNDS: usize = 6;
/// With a wider interval, as a share of the score, three runs would often differ by over 3%.
const MAX_INTERVAL_WIDTH: f64 = 0.04;
/// With more drift, the score depends on how long the run is.
const MAX_DRIFT: f64 = 0.05;

/// How far an [`Estimate`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The rounds agree.
    Ok,
    /// The rounds disagree, drift or are too few, or frame time does not depend on the count.
    Unstable,
    /// The largest count allowed is faster than the target, so the true score is higher.
    Capped,
    /// Even one horse is slower than the target. There is no score.
    Unreachable,
}

impl Verdict {
    fn of(fit: &Fit, max_count: u32) -> Self {
        let (count, [low, high]) = (fit.median(), fit.interval());
        if count >= f64::from(max_count) {
            Self::Capped
        } else if count < 1.0 {
            Self::Unreachable
        } else if fit.responsive
            && fit.counts.len() >= MIN_ROUNDS
            && high - low <= MAX_INTERVAL_WIDTH * count
            && fit.drift().abs() <= MAX_DRIFT
        {
            Self::Ok
        } else {
            Self::Unstable
        }
    }
}

/// What a [`ScoreSearch`](crate::ScoreSearch) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The score: the median of `rounds`. Zero if the target is unreachable.
    pub count: u32,
    /// A 95% interval for that median. With under six rounds it is their range, and less sure.
    pub interval: [u32; 2],
    /// The count at which each round met the target, in the order measured.
    pub rounds: Vec<u32>,
    /// The last round's count less the first's, as a share of the score.
    pub drift: f64,
    /// The frames at the middle count of each round, as measured.
    pub frames: FrameStats,
    /// How far all this can be trusted.
    pub verdict: Verdict,
    /// False if time ran out before the search had measured counts near the target. There is then
    /// no score: `count` is only the count of `frames`, `rounds` is empty, and the verdict is
    /// [`Unstable`](Verdict::Unstable).
    pub complete: bool,
}

impl Estimate {
    pub(super) fn new(fit: &Fit, frames: FrameStats, max_count: u32) -> Self {
        let verdict = Verdict::of(fit, max_count);
        let to_count = |count: f64| match verdict {
            Verdict::Unreachable => 0,
            _ => (count.round() as u32).clamp(1, max_count),
        };
        let [low, high] = fit.interval();
        Self {
            count: to_count(fit.median()),
            interval: [to_count(low.floor()), to_count(high.ceil())],
            rounds: fit.counts.iter().copied().map(to_count).collect(),
            drift: fit.drift(),
            frames,
            verdict,
            complete: true,
        }
    }

    /// For a search that ran out of time, after measuring `frames` at `count`.
    pub(super) fn incomplete(count: u32, frames: FrameStats) -> Self {
        Self {
            count,
            interval: [count; 2],
            rounds: Vec::new(),
            drift: 0.0,
            frames,
            verdict: Verdict::Unstable,
            complete: false,
        }
    }
}
