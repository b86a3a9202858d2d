//! What each release stored, from `tests/released/`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sandbox::Sandbox;

/// The folders of `tests/released/`, oldest first.
const RELEASES: [&str; 2] = ["457e471", "0.1.1"];

fn folder_of(release: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    root.join("tests/released").join(release)
}

/// A sandbox that holds these files of the first release.
pub fn sandbox_with(names: &[&str]) -> Sandbox {
    sandbox_from(RELEASES[0], names)
}

fn sandbox_from(release: &str, names: &[&str]) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("home")).unwrap();
    for name in names {
        fs::copy(folder_of(release).join(name), sandbox.path(name)).unwrap();
    }
    sandbox
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A later version may add fields.
fn has_every_field(read: &Value, stored: &Value) -> bool {
    let fields = stored.as_object().unwrap();
    fields.iter().all(|(name, value)| read[name] == *value)
}

#[test]
fn each_released_history_is_listed_whole() {
    for release in RELEASES {
        let sandbox = sandbox_from(release, &["home/scores.jsonl"]);
        let stored = fs::read_to_string(sandbox.path("home/scores.jsonl")).unwrap();
        let listed = sandbox.json("scores");
        let listed = listed["scores"].as_array().unwrap();
        assert_eq!(listed.len(), stored.lines().count());
        for line in stored.lines() {
            let score = serde_json::from_str(line).unwrap();
            let is_whole = |entry| has_every_field(entry, &score);
            assert!(listed.iter().any(is_whole), "{release}: {line}");
        }
    }
}

#[test]
fn each_released_result_and_recording_opens_whole() {
    for release in RELEASES {
        let sandbox = sandbox_from(release, &["cpu.json", "scene.json", "topology.txt"]);
        for file in ["cpu.json", "scene.json"] {
            let comparison = sandbox.json(&format!("compare {file} {file}"));
            assert_eq!(comparison["comparable"], true, "{release}: {file}");
            let read = &comparison["groups"][0]["entries"][0]["result"];
            let stored = read_json(sandbox.path(file));
            assert!(has_every_field(read, &stored), "{release}: {file}");
        }
        let machine = sandbox.json("topology --from topology.txt");
        assert_eq!(machine["logical_cpus"], 2, "{release}");
    }
}

#[test]
fn a_released_sweep_and_long_run_are_imported_whole() {
    let sandbox = sandbox_from("0.1.1", &["sweep.json", "minutes.json"]);
    let sweep = read_json(sandbox.path("sweep.json"));
    let long_run = read_json(sandbox.path("minutes.json"));
    let mut import = sandbox.command("scores --import sweep.json minutes.json");
    assert!(import.output().unwrap().status.success());

    let listed = sandbox.json("scores");
    let listed = listed["scores"].as_array().unwrap();
    let points = sweep["points"].as_array().unwrap();
    let results = points.iter().map(|point| &point["result"]);
    for stored in results.chain([&long_run]) {
        let is_whole = |entry| has_every_field(entry, stored);
        assert!(listed.iter().any(is_whole), "{stored}");
    }
}

#[test]
fn each_released_setting_keeps_its_value() {
    for release in RELEASES {
        let file = read_json(folder_of(release).join("home/settings.json"));
        let sandbox = sandbox_from(release, &["home/settings.json"]);
        let loaded = horsepower_records::DataDir::at(sandbox.path("home"))
            .load_settings::<horsepower_settings::Tuning>();
        let loaded = serde_json::to_value(loaded.unwrap()).unwrap();
        assert!(has_every_field(&loaded, &file["settings"]), "{release}");
    }
}

#[test]
fn a_released_workload_is_never_pinned_again() {
    let pinned: Value = serde_json::from_str(include_str!("../../assets/cpu-2.json")).unwrap();
    for release in RELEASES {
        let released = read_json(folder_of(release).join("hashes.json"));
        if released["workload"] == pinned["workload"] {
            let (now, then) = (&pinned["state_hash"], &released["state_hash"]);
            assert!(has_every_field(now, then), "{release}");
        }
    }
}
