//! Files of format 1 must open for ever. Never edit those in `tests/format-1`.

use std::{collections::BTreeMap, time::Duration};

use horsepower_records::{DataDir, Method, Outcome, RunResult, Workload};
use serde_json::Value;

use crate::samples::json;

fn home() -> DataDir {
    DataDir::at(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1"))
}

#[test]
fn a_result_opens_and_is_written_back_unchanged() {
    let path = home().folder().join("result.json");
    let result = RunResult::read(&path).unwrap();
    assert_eq!(
        (result.setup.workload, result.score()),
        (Workload::Scene(1), Some(18_450))
    );
    assert_eq!(result.rendered.unwrap().render_size, [1280, 720]);
    assert_eq!(
        json(&result),
        serde_json::from_slice::<Value>(&std::fs::read(path).unwrap()).unwrap()
    );
}

#[test]
fn a_result_with_only_the_required_fields_opens() {
    let result = RunResult::read(home().folder().join("least-result.json")).unwrap();
    assert_eq!(
        (result.score(), result.interval),
        (Some(18_450), Some([18_300, 18_600]))
    );
}

#[test]
fn a_history_opens() {
    let history = home().history().unwrap();
    let seen: Vec<_> = history
        .results()
        .iter()
        .map(|result| (result.method, result.outcome, result.horses))
        .collect();
    let expected = [
        (Method::Search, Outcome::Ok, Some(18_450)),
        (Method::Controller, Outcome::DebugBuild, Some(412)),
        (Method::Fixed, Outcome::Ok, Some(2000)),
    ];
    assert_eq!((&seen[..], history.skipped()), (&expected[..], None));
}

#[test]
fn best_times_open() {
    let times = home().best_times().unwrap();
    assert_eq!(
        (times.get("meadow"), times.skipped()),
        (Some(Duration::from_millis(41_250)), None)
    );
}

#[test]
fn settings_open() {
    let settings: BTreeMap<String, u32> = home().load_settings().unwrap().unwrap();
    assert_eq!(settings["threads"], 6);
}
