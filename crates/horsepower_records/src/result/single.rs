//! The score of one thread, kept beside that of all.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Cause, Outcome, RunResult};
use crate::text::{horse_count, with_commas};

/// The score of one thread on the fastest core.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SingleThread {
    /// The score.
    pub horses: u32,
    /// Its 95% interval.
    pub interval: [u32; 2],
    /// The run's own score divided by this one, if the CPU limited both.
    pub speedup: Option<f64>,
    /// How far this score can be trusted.
    pub outcome: Outcome,
    /// Why it is unstable, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// The kind of core, on a CPU that has several, such as `core with stacked cache`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub core: Option<String>,
}

impl fmt::Display for SingleThread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval.map(with_commas);
        write!(f, "{}, {low} to {high}", horse_count(self.horses))?;
        if let Some(core) = &self.core {
            write!(f, ", on one {core}")?;
        }
        match self.cause {
            Some(cause) => write!(f, " ({}: {})", self.outcome, cause.name()),
            None => write!(f, " ({})", self.outcome),
        }
    }
}

impl RunResult {
    /// Adds the result of the same workload on one thread, if that has a score. `core` is the kind
    /// of core that it ran on.
    pub fn set_single(&mut self, one_thread: &Self, core: Option<String>) {
        let scored = one_thread.score().zip(one_thread.interval);
        self.single = scored.map(|(horses, interval)| SingleThread {
            horses,
            interval,
            speedup: (self.cpu_limited_score().zip(one_thread.cpu_limited_score()))
                .map(|(all, one)| f64::from(all) / f64::from(one.max(1))),
            outcome: one_thread.outcome,
            cause: one_thread.cause,
            core,
        });
    }
}
