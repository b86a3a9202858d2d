//! Recorded results, and the best of each set-up.
//!
//! A result's number is that of its line in the file. Lines are only ever added, so it never
//! changes, whichever of the other lines this version can read.

mod export;
mod import;
mod index;
mod latest;
mod listing;
mod source;
mod summary;
mod table;

use std::fmt;

use serde::{Serialize, Serializer};

use self::{
    export::{COLUMNS, Entry, Report},
    index::{Index, IndexBuilder},
};
pub use self::{import::Imported, listing::Listing};
pub(crate) use self::{import::Incoming, latest::latest};
use crate::{Error, RunResult, Skipped, jsonl::Snapshot, spreadsheet::to_csv};

/// The recorded results, oldest first. It displays as the `scores` table.
#[derive(Clone, Debug, PartialEq)]
pub struct History {
    results: Vec<RunResult>,
    /// It has a row for each result.
    index: Index,
    skipped: Option<Skipped>,
}

impl History {
    pub(crate) fn read(file: &Snapshot) -> Result<Self, Error> {
        let (mut results, mut index) = (Vec::new(), IndexBuilder::default());
        let skipped = file.scan(|number, line| {
            let result = RunResult::parse(line)?;
            index.add_result(number, &result);
            results.push(result);
            Ok(())
        })?;
        Ok(Self {
            results,
            index: index.finish(),
            skipped,
        })
    }

    /// Every result, oldest first.
    pub fn results(&self) -> &[RunResult] {
        &self.results
    }

    /// The best `ok` score with the same set-up and render size as `result`.
    pub fn best_for(&self, result: &RunResult) -> Option<&RunResult> {
        Some(&self.results[self.index.best_for(result)?])
    }

    /// The lines that could not be read, if any. Show it as a warning.
    pub fn skipped(&self) -> Option<&Skipped> {
        self.skipped.as_ref()
    }

    /// A header and a row for each result. No text in it can run as a spreadsheet's formula.
    pub fn to_csv(&self) -> String {
        to_csv(COLUMNS, self.entries())
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        let results = self.results.iter().cloned().enumerate();
        results.map(|(row, result)| self.index.entry(row, result))
    }
}

impl Serialize for History {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Report::new(Vec::from_iter(self.entries()), self.skipped()).serialize(serializer)
    }
}

impl fmt::Display for History {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.index.example_rows().map(|row| &self.results[row]);
        table::write(f, &self.index, shown.map(table::describe_setup))
    }
}
