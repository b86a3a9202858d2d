//! Files of format 1 must open for ever. Never edit those in `tests/format-1`.

use std::{collections::BTreeMap, fs, path::Path, time::Duration};

use horsepower_records::{DataDir, Method, Outcome, RunResult, Workload};
use serde_json::Value;

use crate::samples::json;

fn fixtures() -> DataDir {
    DataDir::at(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1"))
}

#[test]
fn a_result_opens_and_is_written_back_unchanged() {
    let path = fixtures().folder().join("result.json");
    let result = RunResult::read(&path).unwrap();
    assert_eq!(
        (result.setup.workload, result.score()),
        (Workload::Scene(1), Some(18_450))
    );
    assert_eq!(result.rendered.unwrap().render_size, [1280, 720]);
    assert_eq!(
        json(&result),
        serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap()
    );
}

#[test]
fn a_result_with_only_the_required_fields_opens() {
    let result = RunResult::read(fixtures().folder().join("least-result.json")).unwrap();
    assert_eq!(
        (result.score(), result.interval),
        (Some(18_450), Some([18_300, 18_600]))
    );
}

#[test]
fn a_history_opens() {
    let history = fixtures().history().unwrap();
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
    let times = fixtures().best_times().unwrap();
    assert_eq!(
        (times.get("meadow"), times.skipped()),
        (Some(Duration::from_millis(41_250)), None)
    );
}

#[test]
fn settings_open() {
    let settings: BTreeMap<String, u32> = fixtures().load_settings().unwrap().unwrap();
    assert_eq!(settings["threads"], 6);
}

/// Files as version 0.1.0 wrote them.
fn released() -> DataDir {
    DataDir::at(fixtures().folder().join("0.1.0"))
}

/// Every JSON document in a file.
fn documents(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    let documents = serde_json::Deserializer::from_str(&text).into_iter();
    documents.map(Result::unwrap).collect()
}

#[test]
fn released_results_open_with_every_field() {
    for (name, score) in [("cpu.json", 20_629), ("scene.json", 3171)] {
        let path = released().folder().join(name);
        let result = RunResult::read(&path).unwrap();
        assert_eq!(result.score(), Some(score));
        assert_eq!(documents(&path), [json(&result)]);
    }
}

#[test]
fn a_released_data_directory_opens_with_every_line_and_field() {
    let stored = |name| documents(&released().folder().join(name));
    let history = released().history().unwrap();
    let lines: Vec<_> = history.results().iter().map(json).collect();
    assert_eq!((lines.len(), history.skipped()), (4, None));
    assert_eq!(lines, stored("scores.jsonl"));

    let settings: Value = released().load_settings().unwrap().unwrap();
    assert_eq!(settings, stored("settings.json")[0]["settings"]);

    let times = released().best_times().unwrap();
    assert_eq!(
        (times.get("Home Paddock"), times.skipped()),
        (Some(Duration::from_millis(100_450)), None)
    );
}

fn integers_to_floats(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(integers_to_floats),
        Value::Object(fields) => fields.values_mut().for_each(integers_to_floats),
        Value::Number(number) => *value = number.as_f64().into(),
        _ => {}
    }
}

#[test]
fn every_kind_of_file_opens_with_its_integers_written_as_floats() {
    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Saved {
        job_time_us: u32,
        target_fps: f64,
    }
    let contents = |data_dir: &DataDir| {
        (
            RunResult::read(data_dir.folder().join("scene.json")).unwrap(),
            data_dir.history().unwrap(),
            data_dir.best_times().unwrap(),
            data_dir.load_settings::<Saved>().unwrap(),
        )
    };
    for pointer in ["", "/format", "/render_size"] {
        let folder = tempfile::tempdir().unwrap();
        for name in ["scene.json", "scores.jsonl", "times.jsonl", "settings.json"] {
            let mut text = String::new();
            for mut document in documents(&released().folder().join(name)) {
                if let Some(part) = document.pointer_mut(pointer) {
                    integers_to_floats(part);
                }
                text += &format!("{document}\n");
            }
            assert_eq!(text.contains(r#""format":1.0"#), pointer != "/render_size");
            fs::write(folder.path().join(name), text).unwrap();
        }
        assert_eq!(
            contents(&DataDir::at(folder.path())),
            contents(&released()),
            "{pointer}"
        );
    }
}
