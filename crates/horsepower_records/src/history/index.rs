//! Sorts the history's results into set-ups, and finds the best of each.

use std::collections::HashMap;

use xxhash_rust::xxh3::xxh3_128;

use super::{export::Entry, summary::Summary};
use crate::{Method, Outcome, RunResult, Workload, format::ParseError};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Index {
    /// Oldest first.
    pub rows: Vec<Row>,
    /// In order of first use.
    pub setups: Vec<SetupGroup>,
    setup_by_key: HashMap<u128, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Row {
    pub number: usize,
    /// An index into the set-ups.
    pub setup: usize,
    pub summary: Summary,
}

/// The results of one set-up, as indices into the rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SetupGroup {
    pub workload: Workload,
    pub threads: usize,
    first: usize,
    pub best: Option<usize>,
}

impl Index {
    /// The row of the best score that has the same set-up as `result`.
    pub fn best_for(&self, result: &RunResult) -> Option<usize> {
        self.setups[*self.setup_by_key.get(&setup_key(result))?].best
    }

    pub fn is_best(&self, row: usize) -> bool {
        self.setups[self.rows[row].setup].best == Some(row)
    }

    /// The row that has a result's number.
    pub fn find(&self, number: usize) -> Option<usize> {
        self.rows
            .binary_search_by_key(&number, |row| row.number)
            .ok()
    }

    /// For each set-up, the row that stands for it: its best, or else its first.
    pub fn example_rows(&self) -> impl Iterator<Item = usize> {
        self.setups
            .iter()
            .map(|setup| setup.best.unwrap_or(setup.first))
    }

    pub fn entry(&self, row: usize, result: RunResult) -> Entry {
        Entry {
            result,
            setup: self.rows[row].setup + 1,
            best: self.is_best(row),
            number: self.rows[row].number,
        }
    }

    /// Only an `ok` score can be the best, so that a lucky unstable run sets no record.
    fn quotable_score(&self, row: usize) -> Option<u32> {
        let Row { setup, summary, .. } = &self.rows[row];
        let is_quotable = summary.outcome == Outcome::Ok
            && summary.method != Method::Fixed
            && !summary.is_simulated
            && !matches!(self.setups[*setup].workload, Workload::Game(_));
        summary.horses.filter(|_| is_quotable)
    }
}

/// The set-up includes the machine and its adapter, so unlike hardware never shares a best.
fn setup_key(result: &RunResult) -> u128 {
    let json = serde_json::to_vec(&(&result.setup, result.render_size()));
    xxh3_128(&json.expect("a set-up's maps have text for keys"))
}

#[derive(Default)]
pub(super) struct IndexBuilder {
    index: Index,
    /// Keyed by a hash of the set-up's text, which has many spellings.
    setup_by_text: HashMap<u128, usize>,
}

impl IndexBuilder {
    /// Parses the whole line only if its set-up has not been seen.
    pub fn add_line(&mut self, number: usize, line: &str) -> Result<(), ParseError> {
        let Some((summary, text_hash)) = Summary::parse_fast(line) else {
            self.add_result(number, &RunResult::parse(line)?);
            return Ok(());
        };
        let setup = match self.setup_by_text.get(&text_hash) {
            Some(&setup) => setup,
            None => {
                let setup = self.setup_of(&RunResult::parse(line)?);
                self.setup_by_text.insert(text_hash, setup);
                setup
            }
        };
        self.add(Row {
            number,
            setup,
            summary,
        });
        Ok(())
    }

    pub fn add_result(&mut self, number: usize, result: &RunResult) {
        let (setup, summary) = (self.setup_of(result), Summary::of(result));
        self.add(Row {
            number,
            setup,
            summary,
        });
    }

    pub fn finish(self) -> Index {
        self.index
    }

    fn setup_of(&mut self, result: &RunResult) -> usize {
        let Index {
            rows,
            setups,
            setup_by_key,
        } = &mut self.index;
        *setup_by_key.entry(setup_key(result)).or_insert_with(|| {
            setups.push(SetupGroup {
                workload: result.setup.workload,
                threads: result.setup.threads,
                first: rows.len(),
                best: None,
            });
            setups.len() - 1
        })
    }

    fn add(&mut self, row: Row) {
        let index = &mut self.index;
        let (setup, added) = (row.setup, index.rows.len());
        index.rows.push(row);
        let best = index.setups[setup].best;
        if index.quotable_score(added) > best.and_then(|best| index.quotable_score(best)) {
            index.setups[setup].best = Some(added);
        }
    }
}
