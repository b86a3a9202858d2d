//! Entries that measured the same work, and so can be ranked together.

use std::collections::BTreeSet;

use serde::Serialize;

use super::entry::Entry;
use crate::{
    Difference, Method, RunResult,
    compare::{Speed, conditions, difference},
    text::horse_count,
};

#[derive(Clone, Debug, Serialize)]
pub(super) struct Group {
    /// Fastest first, and those with no score last. There is at least one.
    pub entries: Vec<Entry>,
    /// How its work (`b`) differs from the first group's (`a`).
    pub mismatches: Vec<Difference>,
    /// How the entries' set-ups differ, apart from the machine and threads that each one shows.
    pub differences: Vec<Variation>,
    pub conditions: Vec<Variation>,
}

/// Something that is not the same for all of a group's entries.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Variation {
    pub name: String,
    values: Vec<SharedValue>,
}

#[derive(Clone, Debug, Serialize)]
struct SharedValue {
    value: String,
    /// The entries that have it.
    keys: Vec<String>,
}

impl Group {
    /// `first` is any result of the first group.
    pub fn new(mut entries: Vec<Entry>, first: &RunResult) -> Self {
        let results = Vec::from_iter(entries.iter().map(|entry| &entry.result));
        let conditions = (conditions::differing(&results).into_iter())
            .map(|(name, values)| Variation::new(name, &entries, values))
            .collect();
        let (mismatches, differences) = (
            difference::in_work(first, results[0]),
            setup_variations(&entries),
        );
        rank(&mut entries);
        Self {
            entries,
            mismatches,
            differences,
            conditions,
        }
    }

    /// What was measured, such as `Horses at 30 fps, cpu-1`.
    pub fn title(&self) -> String {
        let result = &self.entries[0].result;
        let workload = result.setup.workload;
        match (result.method, result.horses) {
            (Method::Fixed, Some(horses)) => {
                format!("Frame time of {}, {workload}", horse_count(horses))
            }
            _ => format!("Horses at {} fps, {workload}", result.setup.target_fps),
        }
    }

    /// Why it is ranked apart from the first group.
    pub fn separation(&self) -> Option<String> {
        let describe =
            |Difference { name, a, b }: &Difference| format!("{name} is {b} here and {a} there");
        // Another workload has other options too, which would only hide the reason.
        let reasons = match self.mismatches.iter().find(|each| each.name == "workload") {
            Some(workload) => vec![describe(workload)],
            None => self.mismatches.iter().map(describe).collect(),
        };
        (!reasons.is_empty()).then(|| {
            format!(
                "Not comparable with the first group: {}.",
                reasons.join("; ")
            )
        })
    }

    /// The lists of variations that are not empty, each with its heading.
    pub fn variations(&self) -> impl Iterator<Item = (&'static str, &[Variation])> {
        [
            ("Their set-ups differ", &self.differences[..]),
            ("Their conditions differ", &self.conditions[..]),
        ]
        .into_iter()
        .filter(|(_, list)| !list.is_empty())
    }

    /// A sentence for each kind of caveat, with the entries that it applies to.
    pub fn warnings(&self) -> Vec<String> {
        let caveats = self
            .entries
            .iter()
            .map(|entry| entry.result.caveat().map(str::to_owned));
        let shared = Variation::new("", &self.entries, caveats)
            .values
            .into_iter();
        shared
            .map(|SharedValue { value, keys }| format!("{}: {value}", keys.join(", ")))
            .collect()
    }

    pub fn sweeps(&self) -> Vec<&Entry> {
        let has_curve = |entry: &&Entry| entry.curve.iter().any(|result| result.score().is_some());
        self.entries.iter().filter(has_curve).collect()
    }

    /// An entry's speed and interval as shares of the chart's width.
    pub fn bar(&self, entry: &Entry) -> Option<Speed> {
        let speeds = self.entries.iter().filter_map(|entry| entry.speed);
        let full = speeds
            .flat_map(|speed| [speed.value, speed.high])
            .filter(|end| end.is_finite())
            .reduce(f64::max)?;
        let Speed { value, low, high } = entry.speed?;
        let [value, low, high] =
            [value, low.min(value), high.max(value)].map(|end| (end / full).clamp(0.0, 1.0));
        Some(Speed { value, low, high })
    }
}

fn rank(entries: &mut [Entry]) {
    let value = |entry: &Entry| entry.speed.map_or(0.0, |speed| speed.value);
    entries.sort_by(|a, b| value(b).total_cmp(&value(a)));
    let best = value(&entries[0]);
    let mut previous: Option<Speed> = None;
    for (entry, rank) in entries.iter_mut().zip(1..) {
        let Some(speed) = entry.speed else { break };
        entry.rank = Some(rank);
        entry.share_of_best = Some(speed.value / best);
        entry.overlaps_previous = previous
            .replace(speed)
            .is_some_and(|above| speed.high >= above.low);
    }
}

fn setup_variations(entries: &[Entry]) -> Vec<Variation> {
    let setups = Vec::from_iter(
        entries
            .iter()
            .map(|entry| difference::setup_properties(&entry.result)),
    );
    let names: BTreeSet<_> = setups.iter().flat_map(|setup| setup.keys()).collect();
    (names.into_iter())
        .filter(|name| !["machine", "threads"].contains(&name.as_str()))
        .map(|name| {
            let values = setups
                .iter()
                .map(|setup| Some(setup.get(name).map_or("none", String::as_str).to_owned()));
            Variation::new(name, entries, values)
        })
        .filter(|variation| variation.values.len() > 1)
        .collect()
}

impl Variation {
    /// `values` has one for each entry, or `None` if it is not known.
    fn new(
        name: &str,
        entries: &[Entry],
        values: impl IntoIterator<Item = Option<String>>,
    ) -> Self {
        let mut shared: Vec<SharedValue> = Vec::new();
        for (entry, value) in entries.iter().zip(values) {
            let (key, Some(value)) = (entry.key.clone(), value) else {
                continue;
            };
            match shared.iter_mut().find(|known| known.value == value) {
                Some(known) => known.keys.push(key),
                None => shared.push(SharedValue {
                    value,
                    keys: vec![key],
                }),
            }
        }
        Self {
            name: name.to_owned(),
            values: shared,
        }
    }

    /// Such as `mains in A, C; battery in B`.
    pub fn text(&self) -> String {
        let values = self
            .values
            .iter()
            .map(|SharedValue { value, keys }| format!("{value} in {}", keys.join(", ")));
        Vec::from_iter(values).join("; ")
    }
}
