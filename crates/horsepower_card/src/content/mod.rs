//! Chooses a card's words and numbers. Nothing here knows where they are drawn.

mod headline;
mod machine;
mod panel;
mod setup;
#[cfg(test)]
mod tests;
mod warnings;

use horsepower_records::{Machine, RunResult, Sweep, plural};

use self::headline::Headline;
pub(crate) use self::panel::{Bar, Chart, Curve, Dot, Figure, Panel};

/// Everything that a card says. An empty text is left out.
#[derive(Debug, Default)]
pub(crate) struct Content {
    /// Such as `CPU score`.
    pub title: String,
    pub cpu: String,
    pub cores: String,
    pub label: String,
    pub headline: Headline,
    /// Reasons to doubt the number, the gravest first.
    pub warnings: Vec<String>,
    /// What makes the number incomparable with that of a default run.
    pub custom: Option<String>,
    pub panel: Option<Panel>,
    /// The workload, and how it was run.
    pub setup: String,
    pub conditions: String,
    pub version: String,
    pub date: String,
}

impl Content {
    pub fn of_result(result: &RunResult) -> Self {
        let mut content = Self {
            warnings: warnings::of_result(result),
            panel: Panel::of_result(result),
            ..Self::of_run(result, &plural(result.setup.threads, "thread"))
        };
        if result.setup.threads != result.setup.machine.logical_cpus {
            content.name_threads(result);
        }
        if result.score().is_some() && result.passes.len() > 1 {
            content.headline.unit += ", sustained";
        }
        content
    }

    pub fn of_sweep(sweep: &Sweep) -> Self {
        let results = sweep.results();
        let Some(best) = results.iter().max_by_key(|result| result.score()) else {
            return Self {
                title: "Thread sweep".to_owned(),
                headline: Headline::no_score("No thread count was scored"),
                ..Self::of_machine(sweep.machine())
            };
        };
        let threads = match results {
            [first, .., last] => {
                format!("{} to {} threads", first.setup.threads, last.setup.threads)
            }
            _ => plural(best.setup.threads, "thread"),
        };
        let mut content = Self {
            title: format!("{} by threads", best.setup.workload.title()),
            warnings: warnings::of_sweep(results),
            panel: Panel::of_sweep(sweep, best),
            ..Self::of_run(best, &threads)
        };
        content.name_threads(best);
        content
    }

    /// Without this, a score would be taken for that of the whole CPU.
    fn name_threads(&mut self, result: &RunResult) {
        if result.score().is_some() {
            self.headline.unit += &format!(" on {}", plural(result.setup.threads, "thread"));
        }
    }

    fn of_run(result: &RunResult, threads: &str) -> Self {
        let (title, headline) = headline::of(result);
        Self {
            title: title.to_owned(),
            label: result.label.clone().unwrap_or_default(),
            headline,
            custom: setup::custom(&result.setup),
            setup: setup::summary(result, threads),
            conditions: machine::conditions(result),
            version: format!("Horsepower {}", result.version),
            date: (result
                .date
                .map(|date| date.strftime("%Y-%m-%d").to_string()))
            .unwrap_or_default(),
            ..Self::of_machine(&result.setup.machine)
        }
    }

    fn of_machine(machine: &Machine) -> Self {
        Self {
            cpu: machine::cpu_name(machine),
            cores: machine::cores(machine),
            ..Self::default()
        }
    }
}

/// The parts that are not empty, with dots between them.
fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(" · ")
}
