//! What release 457e471 stored, from `tests/released/`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sandbox::Sandbox;

fn released(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/457e471");
    folder.join(name)
}

/// A sandbox that holds these files of the release.
pub fn sandbox_with(names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("home")).unwrap();
    for name in names {
        fs::copy(released(name), sandbox.path(name)).unwrap();
    }
    sandbox
}

#[test]
fn the_released_history_is_listed_whole() {
    let sandbox = sandbox_with(&["home/scores.jsonl"]);
    let stored = fs::read_to_string(released("home/scores.jsonl")).unwrap();
    let listed = sandbox.json("scores");
    let listed = listed["scores"].as_array().unwrap();
    assert_eq!(listed.len(), stored.lines().count());
    for line in stored.lines() {
        let score: Value = serde_json::from_str(line).unwrap();
        let fields = score.as_object().unwrap();
        let is_whole = |entry: &Value| fields.iter().all(|(name, value)| entry[name] == *value);
        assert!(listed.iter().any(is_whole), "{line}");
    }
}

#[test]
fn the_released_results_and_recording_open() {
    let sandbox = sandbox_with(&["cpu.json", "scene.json", "topology.txt"]);
    for file in ["cpu.json", "scene.json"] {
        let comparison = sandbox.json(&format!("compare {file} {file}"));
        assert_eq!(comparison["comparable"], true, "{file}");
    }
    let machine = sandbox.json("topology --from topology.txt");
    assert_eq!(machine["logical_cpus"], 2);
}
