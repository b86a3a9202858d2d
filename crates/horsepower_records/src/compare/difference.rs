//! What two runs did differently.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use serde::Serialize;

use crate::{Method, RunResult, text::printable};

/// One respect in which two runs differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Such as `workload` or `threads`.
    pub name: String,
    /// Its value in the first run, or `none`.
    pub a: String,
    /// Its value in the second run, or `none`.
    pub b: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&format!(
            "{}: {} in A, {} in B",
            self.name, self.a, self.b
        )))
    }
}

type Properties = BTreeMap<String, String>;

/// Differences in what was measured.
pub(crate) fn in_work(a: &RunResult, b: &RunResult) -> Vec<Difference> {
    between([a, b].map(|result| {
        let setup = &result.setup;
        let measure = match result.method {
            Method::Fixed => (
                "fixed count",
                result.horses.map(|horses| horses.to_string()),
            ),
            Method::Search | Method::Controller => {
                ("target fps", Some(setup.target_fps.to_string()))
            }
        };
        let build = if setup.debug_build {
            "debug"
        } else {
            "release"
        };
        let properties = [
            measure,
            ("workload", Some(setup.workload.to_string())),
            ("model", Some(setup.model.to_string())),
            ("render size", result.render_size()),
            ("build", Some(build.to_owned())),
        ];
        with_settings(properties, &setup.settings.work)
    }))
}

/// Differences in the hardware and tuning, which are usually the point of a comparison.
pub(super) fn in_setup(a: &RunResult, b: &RunResult) -> Vec<Difference> {
    between([a, b].map(setup_properties))
}

pub(crate) fn setup_properties(result: &RunResult) -> Properties {
    let setup = &result.setup;
    let properties = [
        ("threads", Some(setup.threads.to_string())),
        ("kernel", Some(setup.kernel.clone())),
        ("machine", Some(setup.machine.to_string())),
        ("adapter", setup.adapter.as_ref().map(ToString::to_string)),
        ("version", Some(result.version.clone())),
    ];
    with_settings(properties, &setup.settings.tuning)
}

fn with_settings<const N: usize>(
    properties: [(&str, Option<String>); N],
    settings: &Properties,
) -> Properties {
    let known = properties
        .into_iter()
        .filter_map(|(name, value)| Some((name.to_owned(), value?)));
    settings.clone().into_iter().chain(known).collect()
}

fn between([a, b]: [Properties; 2]) -> Vec<Difference> {
    let value = |properties: &Properties, name: &str| {
        properties
            .get(name)
            .map_or("none", String::as_str)
            .to_owned()
    };
    let names: BTreeSet<_> = a.keys().chain(b.keys()).collect();
    names
        .into_iter()
        .filter(|&name| a.get(name) != b.get(name))
        .map(|name| Difference {
            name: name.clone(),
            a: value(&a, name),
            b: value(&b, name),
        })
        .collect()
}
