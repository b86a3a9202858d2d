//! A result or a sweep to be ranked.

use std::path::Path;

use serde_json::Value;

use crate::{
    Error, Outcome, RunResult, Sweep,
    format::{self, ParseError},
    read::read_document,
};

/// A result or a sweep, with the name that the user knows it by.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub(super) name: String,
    /// What is ranked: the result, or the sweep's best.
    pub(super) result: RunResult,
    /// A sweep's results, by thread count. Empty for one result.
    pub(super) curve: Vec<RunResult>,
    pub(super) note: Option<String>,
}

impl Candidate {
    /// One result.
    pub fn result(name: impl Into<String>, result: RunResult) -> Self {
        Self {
            name: name.into(),
            result,
            curve: Vec::new(),
            note: None,
        }
    }

    /// A sweep, which is ranked by its best score. `None` if it is empty.
    pub fn sweep(name: impl Into<String>, sweep: &Sweep) -> Option<Self> {
        Self::from_curve(name.into(), sweep.results().to_vec())
    }

    /// How its name was understood, if it could have meant something else. Show it to the user.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    pub(super) fn from_curve(name: String, mut curve: Vec<RunResult>) -> Option<Self> {
        curve.sort_by_key(|result| result.setup.threads);
        let best = curve
            .iter()
            .max_by_key(|result| (result.score(), result.outcome == Outcome::Ok));
        Some(Self {
            name,
            result: best?.clone(),
            curve,
            note: None,
        })
    }

    /// Reads what `bench --json` or `sweep --json` wrote.
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(path.display().to_string(), &read_document(path)?).map_err(Error::parsing(path))
    }

    fn parse(name: String, text: &str) -> Result<Self, ParseError> {
        let not_a_result = match RunResult::parse(text) {
            Ok(result) => return Ok(Self::result(name, result)),
            Err(error) => error,
        };
        let document = format::parse_value(text)?;
        let Value::Array(points) = &document["points"] else {
            return Err(not_a_result);
        };
        let curve = (points.iter())
            .map(|point| RunResult::parse(&point["result"].to_string()))
            .collect::<Result<_, _>>()
            .map_err(ParseError::without_position)?;
        Self::from_curve(name, curve)
            .ok_or_else(|| ParseError::Damaged("it is a sweep with no results".to_owned()))
    }
}
