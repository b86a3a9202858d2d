//! Recorded results, and the best of each set-up.

mod export;

use std::fmt;

use serde::{Serialize, Serializer};

use crate::{
    Method, Outcome, RunResult, Skipped,
    format::FORMAT,
    text::{local_time, plural, printable, table, with_commas},
};

/// The recorded results, oldest first. It displays as the `scores` table.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    results: Vec<RunResult>,
    /// For each result, its index in `setups`.
    setup_of: Vec<usize>,
    /// The distinct set-ups, in order of first use.
    setups: Vec<SetupGroup>,
    skipped: Option<Skipped>,
}

/// The results of one set-up, as indices.
#[derive(Clone, Copy, Debug, PartialEq)]
struct SetupGroup {
    first: usize,
    best: Option<usize>,
}

impl History {
    pub(crate) fn new(results: Vec<RunResult>, skipped: Option<Skipped>) -> Self {
        let mut setups: Vec<SetupGroup> = Vec::new();
        let mut setup_of = Vec::new();
        for (index, result) in results.iter().enumerate() {
            let known = setups
                .iter()
                .position(|group| same_setup(&results[group.first], result));
            let setup = known.unwrap_or_else(|| {
                setups.push(SetupGroup {
                    first: index,
                    best: None,
                });
                setups.len() - 1
            });
            let best = &mut setups[setup].best;
            if quotable_score(result) > best.and_then(|best| quotable_score(&results[best])) {
                *best = Some(index);
            }
            setup_of.push(setup);
        }
        Self {
            results,
            setup_of,
            setups,
            skipped,
        }
    }

    /// Every result, oldest first.
    pub fn results(&self) -> &[RunResult] {
        &self.results
    }

    /// The best `ok` score with the same set-up and render size as `result`.
    pub fn best_for(&self, result: &RunResult) -> Option<&RunResult> {
        let mut groups = self.setups.iter();
        let group = groups.find(|group| same_setup(&self.results[group.first], result))?;
        Some(&self.results[group.best?])
    }

    /// The lines that could not be read, if any. Show it as a warning.
    pub fn skipped(&self) -> Option<&Skipped> {
        self.skipped.as_ref()
    }

    /// A header and a row for each result. No text in it can run as a spreadsheet's formula.
    pub fn to_csv(&self) -> String {
        export::scores_csv(self.entries())
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.results
            .iter()
            .zip(&self.setup_of)
            .enumerate()
            .map(|(index, (result, &setup))| Entry {
                result,
                setup: setup + 1,
                best: self.setups[setup].best == Some(index),
            })
    }
}

/// A result, with its set-up's number and whether it is that set-up's best.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    result: &'a RunResult,
    /// Counted from 1.
    setup: usize,
    best: bool,
}

fn same_setup(a: &RunResult, b: &RunResult) -> bool {
    a.setup == b.setup && a.render_size() == b.render_size()
}

/// Only an `ok` score can be the best, so that a lucky unstable run sets no record.
fn quotable_score(result: &RunResult) -> Option<u32> {
    result.score().filter(|_| result.outcome == Outcome::Ok)
}

impl Serialize for History {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            format: u64,
            scores: Vec<Entry<'a>>,
            skipped: Option<&'a Skipped>,
        }
        Report {
            format: FORMAT,
            scores: self.entries().collect(),
            skipped: self.skipped(),
        }
        .serialize(serializer)
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.results.is_empty() {
            return f.write_str("No scores yet. `horsepower bench` records one.");
        }
        let header = [
            "Date", "Workload", "Threads", "Set-up", "Horses", "", "Interval", "Outcome", "Label",
        ];
        writeln!(f, "{}", table(header, &[2, 3, 4], self.entries().map(row)))?;
        write!(f, "\n* The best `ok` score of its set-up:")?;
        for (group, number) in self.setups.iter().zip(1..) {
            let shown = &self.results[group.best.unwrap_or(group.first)];
            let headline = match group.best {
                Some(_) => shown.headline(),
                None => "No `ok` score yet".to_owned(),
            };
            let size = shown
                .render_size()
                .map(|size| format!(", {size}"))
                .unwrap_or_default();
            let (threads, kernel) = (plural(shown.setup.threads, "thread"), &shown.setup.kernel);
            write!(f, "\n\n{number:>3}  {headline}")?;
            write!(f, "\n     {threads}, {} kernel{size}", printable(kernel))?;
            for (_, line) in shown.setup_lines() {
                write!(f, "\n     {}", printable(&line))?;
            }
        }
        Ok(())
    }
}

fn row(
    Entry {
        result,
        setup,
        best,
    }: Entry,
) -> [String; 9] {
    [
        result.date.map(local_time).unwrap_or_default(),
        result.setup.workload.to_string(),
        result.setup.threads.to_string(),
        setup.to_string(),
        result.horses.map(with_commas).unwrap_or_default(),
        if best { "*" } else { "" }.to_owned(),
        result.interval_text().unwrap_or_default(),
        match result.method {
            Method::Fixed => format!("{}, fixed count", result.outcome),
            Method::Search | Method::Controller => result.outcome.to_string(),
        },
        result.label.clone().unwrap_or_default(),
    ]
}
