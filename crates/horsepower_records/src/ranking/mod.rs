//! Ranks any number of results and sweeps.

mod candidate;
mod chart;
mod entry;
mod group;
mod html;
mod lookup;

use serde::{Serialize, Serializer};

pub use self::candidate::Candidate;
use self::{entry::Entry, group::Group};
use crate::{Comparison, compare, compare::difference, format::FORMAT};

/// Results and sweeps from fastest to slowest, in groups that measured the same work. It displays
/// as a bar chart for the terminal.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// In the order of their first candidates.
    groups: Vec<Group>,
    pair: Option<Comparison>,
}

impl Ranking {
    /// Ranks `candidates`, which it calls A, B, C and so on.
    pub fn new(candidates: Vec<Candidate>) -> Self {
        let pair = match &candidates[..] {
            [a, b] if a.curve.is_empty() && b.curve.is_empty() => {
                Some(compare(&a.result, &b.result))
            }
            _ => None,
        };
        let mut groups: Vec<Vec<Entry>> = Vec::new();
        for (index, candidate) in candidates.into_iter().enumerate() {
            let entry = Entry::new(index, candidate);
            let is_alike = |group: &&mut Vec<Entry>| {
                difference::in_work(&group[0].result, &entry.result).is_empty()
            };
            match groups.iter_mut().find(is_alike) {
                Some(group) => group.push(entry),
                None => groups.push(vec![entry]),
            }
        }
        let first = groups.first().map(|group| group[0].result.clone());
        let groups = groups
            .into_iter()
            .filter_map(|entries| Some(Group::new(entries, first.as_ref()?)));
        Self {
            groups: groups.collect(),
            pair,
        }
    }

    /// B against A, if the candidates are exactly two results. The text and the JSON start with it.
    pub fn pair(&self) -> Option<&Comparison> {
        self.pair.as_ref()
    }

    /// A report with charts, in one file that loads nothing else.
    pub fn to_html(&self) -> String {
        crate::html::page("Horsepower: results compared", html::HtmlReport(self))
    }
}

impl Serialize for Ranking {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Report<'a> {
            /// A pair has its own.
            #[serde(skip_serializing_if = "Option::is_none")]
            format: Option<u64>,
            #[serde(flatten)]
            pair: Option<&'a Comparison>,
            groups: &'a [Group],
        }
        Report {
            format: self.pair.is_none().then_some(FORMAT),
            pair: self.pair(),
            groups: &self.groups,
        }
        .serialize(serializer)
    }
}
