//! Bringing in another machine's scores.

use std::{fs, path::PathBuf, thread};

use horsepower_records::{DataDir, Error, Imported, RunResult};
use serde_json::json;

use crate::samples::{data_dir_with, frame, json, new_data_dir, score, setup, sweep, utf16_crlf};

fn save(data_dir: &DataDir, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = data_dir.folder().with_file_name(name);
    fs::write(&path, bytes).unwrap();
    path
}

fn import(data_dir: &DataDir, bytes: impl AsRef<[u8]>) -> Result<Imported, Error> {
    data_dir.import(&[save(data_dir, "other.json", bytes)])
}

fn stored(data_dir: &DataDir) -> String {
    fs::read_to_string(data_dir.folder().join("scores.jsonl")).unwrap()
}

#[test]
fn every_kind_of_file_gives_the_same_scores_once() {
    let sweep = sweep(&[(1, 1000), (2, 1900)]);
    let (other, _folder) = data_dir_with(sweep.results());
    let export = json(&other.listing().unwrap());
    let files = [
        json(&sweep).to_string(),
        stored(&other),
        format!("{export:#}"),
        export["scores"].to_string(),
        String::from_iter(
            sweep
                .results()
                .iter()
                .map(|one| format!("{:#}\n", json(one))),
        ),
    ];
    for first in &files {
        let (data_dir, _folder) = new_data_dir();
        assert_eq!(import(&data_dir, first).unwrap().added, 2, "{first}");
        assert_eq!(data_dir.history().unwrap().results(), sweep.results());
        for again in &files {
            let with_bom = format!("\u{feff}{again}").into_bytes();
            for bytes in [with_bom, utf16_crlf(again)] {
                let imported = import(&data_dir, bytes).unwrap();
                assert_eq!(imported.to_string(), "Added 0 scores; 2 already there.");
            }
        }
    }
}

#[test]
fn a_score_is_known_after_another_tool_has_rewritten_its_numbers() {
    let mut result = score(1000);
    result.drift = Some(0.012_345_678_901_234_567);
    let (data_dir, _folder) = data_dir_with(&[result.clone()]);
    let mut rewritten = json(&result);
    rewritten["horses"] = json!(1000.0);
    rewritten["drift"] = json!(0.012_345_678_901_234_6);
    assert_eq!(import(&data_dir, rewritten.to_string()).unwrap().added, 0);

    rewritten["threads"] = json!(1);
    assert_eq!(import(&data_dir, rewritten.to_string()).unwrap().added, 1);
}

#[test]
fn unknown_fields_are_kept_and_a_place_in_another_history_is_not() {
    let (other, _folder) = data_dir_with(&[score(1000)]);
    let mut export = json(&other.listing().unwrap());
    export["scores"][0]["fan_rpm"] = json!(1200);
    let (data_dir, _folder) = new_data_dir();
    import(&data_dir, export.to_string()).unwrap();
    let line = stored(&data_dir);
    assert!(line.contains(r#""fan_rpm":1200"#) && !line.contains(r#""best""#));
}

#[test]
fn results_that_are_not_scores_are_counted_and_left_out() {
    let (data_dir, _folder) = new_data_dir();
    let fixed = RunResult::fixed(setup(), 500, &[frame(500, 9.0)]);
    let imported = import(&data_dir, json!([fixed, score(1000)]).to_string()).unwrap();
    assert_eq!(
        imported.to_string(),
        "Added 1 score; 0 already there; 1 result is not a score."
    );
    assert_eq!(stored(&data_dir).lines().count(), 1);
}

#[test]
fn the_damaged_lines_of_a_history_are_reported_and_the_rest_imported() {
    let (data_dir, _folder) = new_data_dir();
    let [first, last] = [100, 200].map(|horses| json(&score(horses)));
    let history = format!("{first}\n{{\"form\n{{\"format\":2}}\n{last}");
    let imported = import(&data_dir, history).unwrap();
    assert_eq!((imported.added, imported.already_there), (2, 0));
    let skipped = &imported.skipped[0];
    assert_eq!((&skipped.damaged, &skipped.newer), (&vec![2], &vec![3]));
}

#[test]
fn a_bad_file_is_named_and_no_file_is_imported() {
    let (data_dir, _folder) = data_dir_with(&[score(100)]);
    let before = stored(&data_dir);
    let good = save(&data_dir, "good.json", json(&score(200)).to_string());
    let export = format!(
        "{:#}",
        json!({"format": 1, "scores": [score(300), score(400)]})
    );
    for (name, text, cause) in [
        ("empty.json", "", "empty"),
        ("notes.txt", "18,450 horses", "a result, a sweep or a list"),
        ("page.html", "<!doctype html>", "not JSON"),
        ("other.json", r#"{"name": "x"}"#, "Horsepower did not write"),
        ("quoted.json", r#"{"format": "1"}"#, "numbers are in quotes"),
        ("half.json", &export[..export.len() - 99], "cut short"),
        ("later.json", r#"{"format": 2, "scores": []}"#, "update it"),
        ("table.CSV", "date,label\n", "scores --json"),
    ] {
        let files = [good.clone(), save(&data_dir, name, text)];
        let message = data_dir.import(&files).unwrap_err().to_string();
        assert!(
            message.contains(name) && message.contains(cause),
            "{message}"
        );
        assert_eq!(stored(&data_dir), before);
    }
}

#[test]
fn imports_at_once_add_each_score_once() {
    let (data_dir, _folder) = new_data_dir();
    let scores = Vec::from_iter((100..120).map(score));
    let files = [save(&data_dir, "other.json", json(&scores).to_string())];
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| data_dir.import(&files).unwrap());
        }
    });
    assert_eq!(data_dir.history().unwrap().results(), scores);
}
