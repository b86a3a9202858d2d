//! The report of one result: its web page, and its passes in the terminal.

mod html;
mod passes;
pub(crate) mod passes_chart;

use crate::{Outcome, RunResult, SingleThread, text::with_commas};

/// The outcome with its cause: `unstable (other programs)`.
pub(crate) fn outcome_text(result: &RunResult) -> String {
    with_cause(result.outcome, result.cause)
}

/// Such as `24,100 horses, performance core, speed-up 17.11x`.
pub(crate) fn single_text(single: &SingleThread) -> String {
    let parts = [
        Some(format!("{} horses", with_commas(single.horses))),
        (single.outcome != Outcome::Ok).then(|| with_cause(single.outcome, single.cause)),
        single.core.clone(),
        single
            .speedup
            .map(|speedup| format!("speed-up {speedup:.2}x")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}

fn with_cause(outcome: Outcome, cause: Option<horsepower_budget::Cause>) -> String {
    match (outcome, cause) {
        (Outcome::Unstable, Some(cause)) => format!("{outcome} ({})", cause.name()),
        _ => outcome.to_string(),
    }
}
