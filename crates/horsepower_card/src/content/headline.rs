//! The large number, and what it means.

use horsepower_records::{Method, RunResult, with_commas};

#[derive(Debug, Default)]
pub(crate) struct Headline {
    pub number: String,
    pub unit: String,
    pub interval: String,
}

impl Headline {
    pub(super) fn no_score(reason: &str) -> Self {
        Self {
            number: "No score".to_owned(),
            unit: reason.to_owned(),
            interval: String::new(),
        }
    }
}

/// The card's title and headline. A count that is not a score is never shown as one.
pub(super) fn of(result: &RunResult) -> (&'static str, Headline) {
    let (title, fps) = (result.setup.workload.title(), result.setup.target_fps);
    let interval =
        result
            .interval_text()
            .map_or_else(String::new, |interval| match result.method {
                Method::Controller => format!("Range {interval}"),
                _ => format!("95% interval {interval}"),
            });
    match (result.score(), result.horses) {
        (Some(horses), _) => {
            let number = with_commas(horses);
            let unit = format!("{} at {fps} fps", noun(horses));
            (
                title,
                Headline {
                    number,
                    unit,
                    interval,
                },
            )
        }
        (None, Some(horses)) if result.method == Method::Fixed => {
            let number = format!("{:.2} ms", result.frame_ms.mean);
            let unit = format!("a frame with {} {}", with_commas(horses), noun(horses));
            (
                "Fixed count",
                Headline {
                    number,
                    unit,
                    interval,
                },
            )
        }
        (None, Some(horses)) => {
            let reason = format!("The run had {} {}", with_commas(horses), noun(horses));
            (title, Headline::no_score(&reason))
        }
        (None, None) => (title, Headline::no_score(&format!("at {fps} fps"))),
    }
}

fn noun(horses: u32) -> &'static str {
    if horses == 1 { "horse" } else { "horses" }
}
