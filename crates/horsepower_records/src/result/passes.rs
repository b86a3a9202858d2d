//! Scores taken one after another, which show whether a machine keeps its speed.

use serde::{Deserialize, Serialize};

use super::RunResult;
use crate::text::with_commas;

/// A plot spans at least this share of the best score, so that noise does not look like a fall.
const MIN_PLOT_SPAN: f64 = 0.1;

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

    /// The lowest and highest value that a plot of the passes must show. `None` if there are none.
    pub(crate) fn passes_range(&self) -> Option<[f64; 2]> {
        let scores = || self.passes.iter().map(|pass| f64::from(pass.horses));
        let (worst, best) = (scores().reduce(f64::min)?, scores().reduce(f64::max)?);
        Some([worst.min(best * (1.0 - MIN_PLOT_SPAN)), best.max(1.0)])
    }

    /// The first, sustained and worst score, and the stability, by name.
    pub(crate) fn passes_figures(&self) -> Vec<(&'static str, String)> {
        let scores = || self.passes.iter().map(|pass| pass.horses);
        let figures = [
            ("first", scores().next().map(with_commas)),
            ("sustained", self.score().map(with_commas)),
            ("worst", scores().min().map(with_commas)),
            ("stability", self.stability_text()),
        ];
        figures
            .into_iter()
            .filter_map(|(name, text)| Some((name, text?)))
            .collect()
    }

    pub(crate) fn stability_text(&self) -> Option<String> {
        self.stability.map(|share| format!("{:.1}%", share * 100.0))
    }
}
