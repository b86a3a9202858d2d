//! Scores taken one after another, which show whether a machine keeps its speed.

use serde::{Deserialize, Serialize};

use super::RunResult;

/// One score of a long run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pass {
    /// When it ended, from the start of the first.
    pub seconds: f64,
    /// Its score.
    pub horses: u32,
    /// The share of the CPUs' time that went to other programs or was stolen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interference: Option<f64>,
    /// The CPUs' mean clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock_mhz: Option<u32>,
}

impl Pass {
    /// A pass of which nothing else is known.
    pub fn new(seconds: f64, horses: u32) -> Self {
        Self {
            seconds,
            horses,
            interference: None,
            clock_mhz: None,
        }
    }
}

impl RunResult {
    /// Adds a long run's passes, and their stability. The result's own score is the sustained one.
    pub fn set_passes(&mut self, passes: Vec<Pass>) {
        let scores = || passes.iter().map(|pass| pass.horses);
        let range = scores().min().zip(scores().max());
        self.stability = range.map(|(worst, best)| f64::from(worst) / f64::from(best.max(1)));
        self.passes = passes;
    }
}
