//! The score history and the best times, and all that can happen to their files.

use std::{collections::HashMap, fs, path::PathBuf, thread, time::Duration};

use horsepower_records::{DataDir, Outcome, RunResult};

use crate::samples::{frame, json, new_data_dir, score, setup, utf16_crlf};

fn file(data_dir: &DataDir) -> PathBuf {
    data_dir.folder().join("scores.jsonl")
}

fn horses(data_dir: &DataDir) -> Vec<u32> {
    data_dir
        .history()
        .unwrap()
        .results()
        .iter()
        .filter_map(|result| result.horses)
        .collect()
}

fn line(horses: u32) -> String {
    json(&score(horses)).to_string()
}

#[test]
fn a_new_data_directory_is_empty_and_reading_does_not_make_it() {
    let (data_dir, _folder) = new_data_dir();
    assert!(
        data_dir
            .history()
            .unwrap()
            .to_string()
            .starts_with("No scores yet")
    );
    assert_eq!(data_dir.history().unwrap().to_csv().lines().count(), 1);
    assert_eq!(data_dir.best_times().unwrap().get("meadow"), None);
    assert!(!data_dir.folder().exists());
}

#[test]
fn each_setup_has_its_own_best() {
    let (data_dir, _folder) = new_data_dir();
    let marked = |horses, threads, outcome| {
        let mut result = score(horses);
        (result.setup.threads, result.outcome) = (threads, outcome);
        result
    };
    let results = [
        marked(100, 2, Outcome::Ok),
        marked(300, 2, Outcome::Ok),
        marked(900, 2, Outcome::Unstable),
        marked(300, 2, Outcome::Ok),
        marked(150, 1, Outcome::Unstable),
        marked(160, 1, Outcome::Capped),
        marked(170, 1, Outcome::DebugBuild),
        RunResult::fixed(setup(), 5000, &[frame(5000, 99.0)]),
    ];
    results
        .iter()
        .for_each(|result| data_dir.record(result).unwrap());

    let history = data_dir.history().unwrap();
    assert_eq!(history.results(), results);
    assert_eq!(history.best_for(&results[0]), Some(&results[1]));
    assert_eq!(history.best_for(&marked(100, 3, Outcome::Ok)), None);
    assert_eq!(history.best_for(&results[4]), None);
    let report = json(&history);
    let best: Vec<_> = report["scores"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["best"] == true)
        .collect();
    assert_eq!(
        best,
        [false, true, false, false, false, false, false, false]
    );
    let table = history.to_string();
    let starred: Vec<_> = table
        .lines()
        .skip(1)
        .take(results.len())
        .map(|row| row.contains('*'))
        .collect();
    assert_eq!(starred, best, "{table}");
    assert!(
        table.contains("2  No `ok` score yet\n     1 thread,"),
        "{table}"
    );
}

#[test]
fn a_kill_at_any_byte_of_a_write_loses_no_other_score() {
    let (data_dir, _folder) = new_data_dir();
    data_dir.record(&score(100)).unwrap();
    let (before, next) = (fs::read(file(&data_dir)).unwrap(), score(300));
    let mut killed = score(200);
    killed.label = Some("🐎".repeat(8));
    let killed = json(&killed).to_string().into_bytes();
    for written in (1..killed.len()).step_by(13) {
        fs::write(file(&data_dir), [&before, &killed[..written]].concat()).unwrap();
        data_dir.record(&next).unwrap();
        assert_eq!(horses(&data_dir), [100, 300]);
        assert_eq!(data_dir.history().unwrap().skipped().unwrap().damaged, [2]);
    }
}

#[test]
fn runs_at_once_lose_nothing() {
    let (data_dir, _folder) = new_data_dir();
    thread::scope(|scope| {
        for first in [100, 110, 120, 130] {
            let data_dir = &data_dir;
            scope.spawn(move || {
                for horses in first..first + 10 {
                    data_dir.record(&score(horses)).unwrap();
                    assert_eq!(data_dir.history().unwrap().skipped(), None);
                }
            });
        }
    });
    let mut recorded = horses(&data_dir);
    recorded.sort_unstable();
    assert_eq!(recorded, Vec::from_iter(100..140));
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_leaves_the_history_as_it_was() {
    let (data_dir, _folder) = new_data_dir();
    data_dir.record(&score(100)).unwrap();
    let before = fs::read(file(&data_dir)).unwrap();
    if let Some(folder) = crate::samples::on_a_full_disk(data_dir.folder()) {
        let mut large = score(200);
        large.label = Some("x".repeat(20_000));
        assert!(
            DataDir::at(folder)
                .record(&large)
                .unwrap_err()
                .to_string()
                .starts_with("cannot write")
        );
    }
    assert_eq!(fs::read(file(&data_dir)).unwrap(), before);
}

#[test]
fn damaged_and_newer_lines_are_reported_and_kept() {
    let (data_dir, _folder) = new_data_dir();
    fs::create_dir(data_dir.folder()).unwrap();
    let newer = br#"{"format":2,"herd":"large"}"#;
    let lines: [&[u8]; _] = [
        &line(100).into_bytes(),
        b"\0\0\xff\xfe",
        newer,
        br#"{"format":1}"#,
        &line(200).into_bytes(),
    ];
    let before = lines.join(&b'\n');
    fs::write(file(&data_dir), &before).unwrap();

    data_dir.record(&score(300)).unwrap();
    assert_eq!(horses(&data_dir), [100, 200, 300]);
    assert!(fs::read(file(&data_dir)).unwrap().starts_with(&before));
    let warning = data_dir.history().unwrap().skipped().unwrap().to_string();
    assert!(
        warning.starts_with("skipped 2 damaged lines (at 2, 4) and 1 newer-format line (at 3) in "),
        "{warning}"
    );
}

#[test]
fn a_history_survives_an_editor() {
    let (data_dir, _folder) = new_data_dir();
    fs::create_dir(data_dir.folder()).unwrap();
    fs::write(
        file(&data_dir),
        format!("\u{feff}{}\r\n\r\n\u{feff}{}", line(100), line(200)),
    )
    .unwrap();
    data_dir.record(&score(300)).unwrap();
    assert_eq!(
        (horses(&data_dir), data_dir.history().unwrap().skipped()),
        (vec![100, 200, 300], None)
    );

    fs::write(file(&data_dir), utf16_crlf(&line(100))).unwrap();
    assert!(
        data_dir
            .record(&score(300))
            .unwrap_err()
            .to_string()
            .contains("save it as UTF-8")
    );
    assert_eq!(horses(&data_dir), [100]);
}

#[test]
fn a_data_directory_that_cannot_be_made_is_an_error() {
    let (data_dir, _folder) = new_data_dir();
    fs::write(data_dir.folder(), "a file").unwrap();
    assert!(
        data_dir
            .record(&score(100))
            .unwrap_err()
            .to_string()
            .contains("new 馬 folder")
    );
}

#[test]
fn names_stay_text_in_csv() {
    let names = [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-5% clock", "'-5% clock"),
        ("+", "'+"),
        ("\tx", "'\tx"),
        ("a, \"b\"\nc", "a, \"b\"\nc"),
    ];
    for (name, cell) in names {
        let (data_dir, _folder) = new_data_dir();
        let mut result = score(18_000);
        (result.label, result.setup.model.name, result.drift) =
            (Some(name.into()), name.into(), Some(-0.01));
        data_dir.record(&result).unwrap();
        let text = data_dir.history().unwrap().to_csv();
        let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
        let rows: Vec<HashMap<String, String>> = rows.map(Result::unwrap).collect();
        let cells = ["label", "model", "horses", "drift"].map(|column| rows[0][column].as_str());
        assert_eq!((rows.len(), cells), (1, [cell, cell, "18000", "-0.01"]));
    }
}

#[test]
fn each_level_keeps_its_best_time() {
    let (data_dir, _folder) = new_data_dir();
    let time = |ticks: u32| Duration::from_secs(1) / 60 * ticks;
    let wins = [
        ("meadow", 4001),
        ("meadow", 4001),
        ("ford", 9000),
        ("meadow", 3001),
        ("meadow", 3500),
    ];
    let records = wins.map(|(level, ticks)| data_dir.record_time(level, time(ticks)).unwrap());
    assert_eq!(records, [true, false, true, true, false]);

    let path = data_dir.folder().join("times.jsonl");
    let damage = "{\"format\":1,\"level\":\"ford\",\"seconds\":-1}\n{\"format\":2}\n{\"form";
    fs::write(&path, fs::read_to_string(&path).unwrap() + damage).unwrap();
    assert!(data_dir.record_time("ford", time(8000)).unwrap());
    let times = data_dir.best_times().unwrap();
    assert_eq!(
        [times.get("meadow"), times.get("ford")],
        [Some(time(3001)), Some(time(8000))]
    );
    let skipped = times.skipped().unwrap();
    assert_eq!(
        (&skipped.damaged[..], &skipped.newer[..]),
        (&[4, 6][..], &[5][..])
    );
}
