//! The herding game's best times.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::format::{self, FORMAT, ParseError};
use crate::jsonl::Skipped;

/// The best time on each level that has been won.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BestTimes {
    by_level: BTreeMap<String, Duration>,
    skipped: Option<Skipped>,
}

impl BestTimes {
    pub(super) fn new(records: Vec<(String, Duration)>, skipped: Option<Skipped>) -> Self {
        let mut by_level = BTreeMap::new();
        for (level, time) in records {
            let best = by_level.entry(level).or_insert(time);
            *best = time.min(*best);
        }
        Self { by_level, skipped }
    }

    /// The best time on `level`, if it has been won.
    pub fn get(&self, level: &str) -> Option<Duration> {
        self.by_level.get(level).copied()
    }

    /// The lines that could not be read, if any.
    pub fn skipped(&self) -> Option<&Skipped> {
        self.skipped.as_ref()
    }
}

/// One line of `times.jsonl`.
#[derive(Serialize, Deserialize)]
pub(super) struct TimeRecord {
    format: u64,
    level: String,
    seconds: f64,
    date: Option<Timestamp>,
}

impl TimeRecord {
    pub fn now(level: &str, time: Duration) -> Self {
        Self {
            format: FORMAT,
            level: level.to_owned(),
            seconds: time.as_secs_f64(),
            date: format::now(),
        }
    }

    pub fn parse(line: &str) -> Result<(String, Duration), ParseError> {
        let record: Self = format::parse(line)?;
        let time = Duration::try_from_secs_f64(record.seconds);
        Ok((
            record.level,
            time.map_err(|error| ParseError::Damaged(error.to_string()))?,
        ))
    }
}
