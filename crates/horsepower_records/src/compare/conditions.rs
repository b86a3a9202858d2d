//! The conditions in which runs differ.

use super::Difference;
use crate::{
    Conditions, RunResult,
    result::{gibibytes, gigahertz},
};

/// Clocks wander from run to run, and the OS reserves a varying part of memory. Amounts within
/// this ratio count as the same.
const TRIVIAL_RATIO: f64 = 1.05;

/// One condition of one run.
enum Reading {
    Text(String),
    /// The amount, and how it is shown.
    Amount(f64, String),
}

impl Reading {
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Amount(a, _), Self::Amount(b, _)) => a.max(*b) <= a.min(*b) * TRIVIAL_RATIO,
            _ => self.text() == other.text(),
        }
    }

    fn text(&self) -> &str {
        let (Self::Text(text) | Self::Amount(_, text)) = self;
        text
    }

    fn clock(mhz: u32) -> Self {
        Self::Amount(mhz.into(), gigahertz(mhz))
    }
}

const READERS: [(&str, fn(&Conditions) -> Option<Reading>); 7] = [
    ("OS version", |known| {
        known.os_version.clone().map(Reading::Text)
    }),
    ("memory", |known| {
        known
            .memory_bytes
            .map(|bytes| Reading::Amount(bytes as f64, gibibytes(bytes)))
    }),
    ("clock", |known| known.clock_mhz.map(Reading::clock)),
    ("highest clock", |known| {
        known.max_clock_mhz.map(Reading::clock)
    }),
    ("power source", |known| {
        Some(Reading::Text(known.power_source?.to_string()))
    }),
    ("power mode", |known| {
        known.power_mode.clone().map(Reading::Text)
    }),
    ("virtual machine", |known| {
        let answer = if known.virtual_machine? { "yes" } else { "no" };
        Some(Reading::Text(answer.to_owned()))
    }),
];

/// The name of each condition in which any two of `results` are known to differ, and its value in
/// each of them.
pub(crate) fn differing(results: &[&RunResult]) -> Vec<(&'static str, Vec<Option<String>>)> {
    let differing = READERS.into_iter().filter_map(|(name, read)| {
        let readings = Vec::from_iter(
            results
                .iter()
                .map(|result| read(result.conditions.as_ref()?)),
        );
        let known = || readings.iter().flatten();
        let differs = known().any(|a| known().any(|b| !a.is_like(b)));
        let texts = readings
            .iter()
            .map(|reading| Some(reading.as_ref()?.text().to_owned()));
        differs.then(|| (name, texts.collect()))
    });
    differing.collect()
}

pub(super) fn between(a: &RunResult, b: &RunResult) -> Vec<Difference> {
    let differences = differing(&[a, b]).into_iter().filter_map(|(name, values)| {
        let [a, b] = values.try_into().ok()?;
        Some(Difference {
            name: name.to_owned(),
            a: a?,
            b: b?,
        })
    });
    differences.collect()
}
