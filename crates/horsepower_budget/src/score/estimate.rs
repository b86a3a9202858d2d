//! What a search found.

use std::time::Duration;

use super::{
    Effort,
    disturbance::{Cause, CpuReading},
    fit::Fit,
    interval,
};
use crate::{FrameStats, stats::median};

/// The fewest rounds whose extremes hold the median with 95% confidence.
const MIN_ROUNDS: usize = 6;
/// With more drift, the score depends on how long the run is.
const MAX_DRIFT: f64 = 0.05;

/// How far an [`Estimate`] can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The rounds agree.
    Ok,
    /// The rounds were disturbed, disagree, drift or are too few, or frame time does not depend on
    /// the count.
    Unstable,
    /// The largest count allowed is faster than the target, so the true score is higher.
    Capped,
    /// Even one horse is slower than the target. There is no score.
    Unreachable,
}

/// What a [`ScoreSearch`](crate::ScoreSearch) found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The score: the median of `rounds`. Zero if the target is unreachable.
    pub count: u32,
    /// A 95% interval for that median. With under six rounds it is less sure.
    pub interval: [u32; 2],
    /// The count at which each round met the target, in the order measured.
    pub rounds: Vec<u32>,
    /// The last round's count less the first's, as a share of the score.
    pub drift: f64,
    /// The frames at the middle count of each round, as measured.
    pub frames: FrameStats,
    /// How far all this can be trusted.
    pub verdict: Verdict,
    /// Why a complete search is [`Unstable`](Verdict::Unstable).
    pub cause: Option<Cause>,
    /// The mean over `rounds` of what the OS said of the CPUs.
    pub cpus: CpuReading,
    /// The disturbed rounds that were left out of `rounds`, and measured again.
    pub repeated_rounds: u32,
    /// False if time ran out before the search had measured counts near the target. There is then
    /// no score: `count` is only the count of `frames`, `rounds` is empty, and the verdict is
    /// [`Unstable`](Verdict::Unstable).
    pub complete: bool,
    evidence: Option<Evidence>,
}

/// What an estimate is drawn from.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Evidence {
    pub fit: Fit,
    /// One for each count of `fit`.
    pub cpus: Vec<CpuReading>,
    pub round_time: Duration,
    pub max_count: u32,
}

impl Evidence {
    /// Whether the interval is too wide, and for a reason that more rounds can overcome.
    pub fn needs_more_rounds(&self, max_width: f64) -> bool {
        self.verdict(max_width) == Verdict::Unstable
            && self.width() > max_width
            && self.fit.responsive
            && Cause::of(&self.fit.counts, &self.cpus) != Cause::FallingClock
    }

    fn interval(&self) -> [f64; 2] {
        interval::of(&self.fit.counts, self.round_time.as_secs_f64())
    }

    /// The interval's width, as a share of the score.
    fn width(&self) -> f64 {
        let [low, high] = self.interval();
        (high - low) / self.fit.median()
    }

    fn mean_cpus(&self) -> CpuReading {
        CpuReading::mean(self.cpus.iter().copied())
    }

    fn verdict(&self, max_width: f64) -> Verdict {
        let fit = &self.fit;
        if fit.median() >= f64::from(self.max_count) {
            Verdict::Capped
        } else if fit.median() < 1.0 {
            Verdict::Unreachable
        } else if fit.responsive
            && fit.counts.len() >= MIN_ROUNDS
            && self.width() <= max_width
            && fit.drift().abs() <= MAX_DRIFT
            && !self.mean_cpus().is_disturbed()
        {
            Verdict::Ok
        } else {
            Verdict::Unstable
        }
    }

    /// Joins searches that ran one after another, as at most `most` longer rounds. Those still agree
    /// only as well as the slow changes between them allow, which many short rounds would hide.
    fn join(parts: &[&Self], most: usize) -> Option<Self> {
        let counts: Vec<_> = (parts.iter().flat_map(|it| &it.fit.counts).copied()).collect();
        let cpus: Vec<_> = parts.iter().flat_map(|it| &it.cpus).copied().collect();
        let last = parts.last()?;
        let rounds = most.min(counts.len());
        let ranges =
            (0..rounds).map(|at| at * counts.len() / rounds..(at + 1) * counts.len() / rounds);
        Some(Self {
            fit: Fit {
                counts: (ranges
                    .clone()
                    .map(|range| median(&mut counts[range].to_vec())))
                .collect(),
                responsive: parts.iter().filter(|it| it.fit.responsive).count() * 2 > parts.len(),
            },
            cpus: (ranges.map(|range| CpuReading::mean(cpus[range].iter().copied()))).collect(),
            round_time: last.round_time.mul_f64(counts.len() as f64 / rounds as f64),
            max_count: last.max_count,
        })
    }
}

impl Estimate {
    /// What a machine sustained over passes that ran one after another: the score of their later
    /// half. `frames` are those of the pass nearest to it. `None` if no pass is complete.
    pub fn sustained(passes: &[Self]) -> Option<Self> {
        let complete: Vec<_> = passes.iter().filter(|pass| pass.complete).collect();
        let later = &complete[complete.len() / 2..];
        let parts: Vec<_> = later.iter().flat_map(|pass| &pass.evidence).collect();
        let full = Effort::Full.plan();
        let evidence = Evidence::join(&parts, full.rounds)?;
        let max_width = if evidence.fit.counts.len() < full.rounds {
            Effort::Pass.plan().max_width
        } else {
            full.max_width
        };
        let count = evidence.fit.median() as u32;
        let nearest = later.iter().min_by_key(|pass| pass.count.abs_diff(count))?;
        Some(Self::new(evidence, nearest.frames, max_width))
    }

    pub(super) fn new(evidence: Evidence, frames: FrameStats, max_width: f64) -> Self {
        let (fit, verdict) = (&evidence.fit, evidence.verdict(max_width));
        let to_count = |count: f64| match verdict {
            Verdict::Unreachable => 0,
            _ => (count.round() as u32).clamp(1, evidence.max_count),
        };
        let [low, high] = evidence.interval();
        Self {
            count: to_count(fit.median()),
            interval: [to_count(low.floor()), to_count(high.ceil())],
            rounds: fit.counts.iter().copied().map(to_count).collect(),
            drift: fit.drift(),
            frames,
            verdict,
            cause: (verdict == Verdict::Unstable).then(|| Cause::of(&fit.counts, &evidence.cpus)),
            cpus: evidence.mean_cpus(),
            repeated_rounds: 0,
            complete: true,
            evidence: Some(evidence),
        }
    }

    /// For a search that ran out of time, after measuring `frames` at `count`.
    pub(super) fn incomplete(count: u32, frames: FrameStats, cpus: CpuReading) -> Self {
        Self {
            count,
            interval: [count; 2],
            rounds: Vec::new(),
            drift: 0.0,
            frames,
            verdict: Verdict::Unstable,
            cause: None,
            cpus,
            repeated_rounds: 0,
            complete: false,
            evidence: None,
        }
    }
}
