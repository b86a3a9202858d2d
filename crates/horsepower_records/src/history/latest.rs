//! Reads only the end of the history.

use std::collections::VecDeque;

use crate::{Error, RunResult, jsonl::Snapshot};

/// With this many more lines than results, a few damaged ones cost no second reading.
const SPARE_LINES: usize = 16;

/// The last `count` results with their numbers, newest first.
pub(crate) fn latest(file: &Snapshot, count: usize) -> Result<Vec<(usize, RunResult)>, Error> {
    let mut max_lines = count.saturating_add(SPARE_LINES);
    loop {
        let mut lines = VecDeque::new();
        file.scan(|number, line| {
            lines.truncate(max_lines - 1);
            lines.push_front((number, line.to_owned()));
            Ok(())
        })?;
        let parsed = (lines.iter())
            .filter_map(|(number, line)| Some((*number, RunResult::parse(line).ok()?)));
        let results = Vec::from_iter(parsed.take(count));
        if results.len() == count || lines.len() < max_lines {
            return Ok(results);
        }
        max_lines *= 8;
    }
}
