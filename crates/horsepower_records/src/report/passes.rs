//! What both plots of a long run's passes show.

use crate::{RunResult, text::with_commas};

/// A plot spans at least this share of the best score, so that noise does not look like a fall.
const MIN_SPAN: f64 = 0.1;

/// The lowest and highest value that a plot must show. `None` if there are no passes.
pub(super) fn range(result: &RunResult) -> Option<[f64; 2]> {
    let scores = || result.passes.iter().map(|pass| f64::from(pass.horses));
    let (worst, best) = (scores().reduce(f64::min)?, scores().reduce(f64::max)?);
    Some([worst.min(best * (1.0 - MIN_SPAN)), best.max(1.0)])
}

/// The first, sustained and worst score, and the stability, by name.
pub(super) fn figures(result: &RunResult) -> Vec<(&'static str, String)> {
    let scores = result.passes.iter().map(|pass| pass.horses);
    let figures = [
        ("first", scores.clone().next().map(with_commas)),
        ("sustained", result.score().map(with_commas)),
        ("worst", scores.min().map(with_commas)),
        (
            "stability",
            result
                .stability
                .map(|share| format!("{:.1}%", share * 100.0)),
        ),
    ];
    figures
        .into_iter()
        .filter_map(|(name, text)| Some((name, text?)))
        .collect()
}
