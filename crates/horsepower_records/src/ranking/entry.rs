//! One bar of a ranking.

use serde::Serialize;

use super::Candidate;
use crate::{
    Method, Outcome, RunResult,
    compare::Speed,
    text::{plural, with_commas},
};

#[derive(Clone, Debug, Serialize)]
pub(super) struct Entry {
    /// From 1. A result with no usable number has none.
    pub rank: Option<usize>,
    /// `A` for the first candidate, and so on.
    pub key: String,
    pub name: String,
    /// Its speed divided by that of the group's fastest.
    pub share_of_best: Option<f64>,
    /// Whether its interval overlaps that of the entry before it.
    pub overlaps_previous: bool,
    pub result: RunResult,
    #[serde(rename = "sweep", skip_serializing_if = "Vec::is_empty")]
    pub curve: Vec<RunResult>,
    #[serde(skip)]
    pub speed: Option<Speed>,
}

impl Entry {
    /// Not yet ranked.
    pub fn new(
        index: usize,
        Candidate {
            name,
            result,
            curve,
            ..
        }: Candidate,
    ) -> Self {
        Self {
            rank: None,
            key: key(index),
            name,
            share_of_best: None,
            overlaps_previous: false,
            speed: Speed::of(&result),
            result,
            curve,
        }
    }

    /// The name, and the label if that adds anything.
    pub fn title(&self) -> String {
        match &self.result.label {
            Some(label) if *label != self.name => format!("{} ({label})", self.name),
            _ => self.name.clone(),
        }
    }

    pub fn hardware(&self) -> String {
        let setup = &self.result.setup;
        let cpu = setup.machine.cpu.as_deref().unwrap_or("unnamed CPU");
        format!("{cpu}, {}", plural(setup.threads, "thread"))
    }

    /// The score, or the frame time of a fixed count.
    pub fn figure(&self) -> Option<String> {
        self.speed?;
        match self.result.method {
            Method::Fixed => Some(format!("{:.3} ms", self.result.frame_ms.mean)),
            Method::Search | Method::Controller => self.result.horses.map(with_commas),
        }
    }

    /// The outcome, and whatever else the reader needs to judge the bar.
    pub fn remarks(&self) -> String {
        let result = &self.result;
        let remarks = [
            Some(result.outcome_text()),
            self.speed.is_none().then(|| "no score to rank".to_owned()),
            (self.speed.is_some() && !self.curve.is_empty())
                .then(|| "the best of a sweep".to_owned()),
            self.overlaps_previous
                .then(|| "not clearly slower than the one above".to_owned()),
            result
                .stability_text()
                .map(|text| format!("stability {text}")),
            result.single.as_ref().map(|one| match one.outcome {
                Outcome::Ok => format!("{} on one thread", with_commas(one.horses)),
                outcome => format!("{} on one thread ({outcome})", with_commas(one.horses)),
            }),
        ];
        Vec::from_iter(remarks.into_iter().flatten()).join("; ")
    }
}

/// A to Z, and then AA, as a spreadsheet names its columns.
fn key(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => letter.to_string(),
        rest => format!("{}{letter}", key(rest - 1)),
    }
}
