//! Compares two results.

pub(crate) mod conditions;
pub(crate) mod difference;

use std::fmt;

use serde::Serialize;

pub use self::difference::Difference;
use crate::{Method, RunResult, format::FORMAT, text::printable};

/// Whether B is faster or slower than A.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// B's whole interval is better than A's.
    Faster,
    /// B's whole interval is worse than A's.
    Slower,
    /// The intervals overlap.
    Same,
    /// One has no usable number, or only one has a fixed count.
    Unknown,
}

/// The comparison of result B with result A, and the ways in which the two runs differed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    format: u64,
    /// Whether they differ beyond their intervals.
    pub standing: Standing,
    /// B's speed over A's, less one, in percent.
    pub change_percent: Option<f64>,
    /// Whether they measured the same work: there are no `mismatches`.
    pub comparable: bool,
    /// Differences in the work, such as the workload or the model.
    pub mismatches: Vec<Difference>,
    /// Differences in what did the work, such as the machine or the thread count.
    pub differences: Vec<Difference>,
    /// Differences in the state of the machines, such as the power source, where both are known.
    pub conditions: Vec<Difference>,
    /// The baseline.
    pub a: RunResult,
    /// The result that is compared with it.
    pub b: RunResult,
}

/// Why [`Comparison::gate`] failed.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GateFailure {
    /// B is slower by more than was allowed, and by more than the intervals explain.
    #[error("B is {slower_percent:.1}% slower than A, past the {allowed_percent}% allowed")]
    #[non_exhaustive]
    Regression {
        /// How much slower B is.
        slower_percent: f64,
        /// The threshold.
        allowed_percent: f64,
    },
    /// They measured different work.
    #[error("the results are not comparable, so a regression cannot be ruled out")]
    NotComparable,
    /// One of them has no usable number.
    #[error("a result has no score, so a regression cannot be ruled out")]
    NoScore,
}

/// A figure that grows with speed, and its interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Speed {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Speed {
    /// The score or, for a fixed count, horses a millisecond.
    pub fn of(result: &RunResult) -> Option<Self> {
        let horses = result.horses.filter(|_| result.is_measurement())?;
        let [value, low, high] = match result.method {
            Method::Fixed => {
                let mean_ms = result.frame_ms.mean;
                let [min_ms, max_ms] = result.frame_interval_ms.unwrap_or([mean_ms; 2]);
                [mean_ms, max_ms, min_ms].map(|ms| f64::from(horses.max(1)) / ms)
            }
            Method::Search | Method::Controller => {
                let [low, high] = result.interval.unwrap_or([horses; 2]);
                [horses, low, high].map(f64::from)
            }
        };
        (value.is_finite() && value > 0.0).then_some(Self { value, low, high })
    }
}

/// Compares `b` with the baseline `a`: scores by their counts, fixed counts by their frame times.
pub fn compare(a: &RunResult, b: &RunResult) -> Comparison {
    let same_unit = (a.method == Method::Fixed) == (b.method == Method::Fixed);
    let speeds = Speed::of(a).zip(Speed::of(b)).filter(|_| same_unit);
    let mismatches = difference::in_work(a, b);
    Comparison {
        format: FORMAT,
        standing: match &speeds {
            None => Standing::Unknown,
            Some((a, b)) if b.low > a.high => Standing::Faster,
            Some((a, b)) if b.high < a.low => Standing::Slower,
            Some(_) => Standing::Same,
        },
        change_percent: speeds.map(|(a, b)| (b.value - a.value) * 100.0 / a.value),
        comparable: mismatches.is_empty(),
        mismatches,
        differences: difference::in_setup(a, b),
        conditions: conditions::between(a, b),
        a: a.clone(),
        b: b.clone(),
    }
}

impl Comparison {
    /// Fails if B is over `allowed_percent` slower than A and the intervals do not overlap.
    ///
    /// It also fails if the two cannot be compared, so that a broken run never passes.
    pub fn gate(&self, allowed_percent: f64) -> Result<(), GateFailure> {
        if !self.comparable {
            return Err(GateFailure::NotComparable);
        }
        let slower_percent = -self.change_percent.ok_or(GateFailure::NoScore)?;
        if self.standing == Standing::Slower && slower_percent > allowed_percent {
            return Err(GateFailure::Regression {
                slower_percent,
                allowed_percent,
            });
        }
        Ok(())
    }

    /// The standing, as a sentence.
    pub(crate) fn verdict(&self) -> String {
        let change = self.change_percent.unwrap_or_default();
        match self.standing {
            Standing::Faster => format!("B is {change:.1}% faster than A, beyond their intervals."),
            Standing::Slower => format!(
                "B is {:.1}% slower than A, beyond their intervals.",
                -change
            ),
            Standing::Same => {
                format!("No clear difference: B is {change:+.1}%, and the intervals overlap.")
            }
            Standing::Unknown => "There are no two numbers of one kind to compare.".to_owned(),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sides = [("A", &self.a), ("B", &self.b)];
        for (name, result) in sides {
            write!(f, "{name}  {}", result.headline())?;
            if let Some(interval) = result.interval_text() {
                write!(f, ", {interval}")?;
            }
            if let Some(label) = &result.label {
                write!(f, "  {}", printable(label))?;
            }
            writeln!(f)?;
        }
        write!(f, "\n{}", self.verdict())?;
        let lists = [
            (
                "Warning: they are not comparable, because the work differs.",
                &self.mismatches,
            ),
            ("Their set-ups differ.", &self.differences),
            ("Their conditions differ.", &self.conditions),
        ];
        for (heading, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            write!(f, "\n{heading}")?;
            list.iter()
                .try_for_each(|difference| write!(f, "\n  {difference}"))?;
        }
        for (name, result) in sides {
            if let Some(caveat) = result.caveat() {
                write!(
                    f,
                    "\nWarning: {name} is marked {}. {caveat}",
                    result.outcome
                )?;
            }
        }
        Ok(())
    }
}
