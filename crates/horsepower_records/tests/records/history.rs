//! The score history and the best times, and all that can happen to their files.

use std::{collections::HashMap, fs, path::PathBuf, thread, time::Duration};

use horsepower_records::{DataDir, Outcome, RunResult};

use crate::samples::{frame, home, json, score, setup, utf16_crlf};

fn file(home: &DataDir) -> PathBuf {
    home.folder().join("scores.jsonl")
}

fn horses(home: &DataDir) -> Vec<u32> {
    home.history()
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
fn a_new_home_is_empty_and_reading_does_not_make_it() {
    let (home, _folder) = home();
    assert!(
        home.history()
            .unwrap()
            .to_string()
            .starts_with("No scores yet")
    );
    assert_eq!(home.history().unwrap().to_csv().lines().count(), 1);
    assert_eq!(home.best_times().unwrap().get("meadow"), None);
    assert!(!home.folder().exists());
}

#[test]
fn each_setup_has_its_own_best() {
    let (home, _folder) = home();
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
        RunResult::fixed(setup(), 5000, &[frame(5000, 99.0)]),
    ];
    results
        .iter()
        .for_each(|result| home.record(result).unwrap());

    let history = home.history().unwrap();
    assert_eq!(history.results(), results);
    assert_eq!(history.best_for(&results[0]), Some(&results[1]));
    assert_eq!(history.best_for(&marked(100, 3, Outcome::Ok)), None);
    let report = json(&history);
    let best: Vec<_> = report["scores"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["best"] == true)
        .collect();
    assert_eq!(best, [false, true, false, false, true, false]);
    let table = history.to_string();
    let starred: Vec<_> = table
        .lines()
        .skip(1)
        .take(results.len())
        .map(|row| row.contains('*'))
        .collect();
    assert_eq!(starred, best, "{table}");
}

#[test]
fn a_kill_at_any_byte_of_a_write_loses_no_other_score() {
    let (home, _folder) = home();
    home.record(&score(100)).unwrap();
    let (before, next) = (fs::read(file(&home)).unwrap(), score(300));
    let mut killed = score(200);
    killed.label = Some("🐎".repeat(8));
    let killed = json(&killed).to_string().into_bytes();
    for written in (1..killed.len()).step_by(13) {
        fs::write(file(&home), [&before, &killed[..written]].concat()).unwrap();
        home.record(&next).unwrap();
        assert_eq!(horses(&home), [100, 300]);
        assert_eq!(home.history().unwrap().skipped().unwrap().damaged, [2]);
    }
}

#[test]
fn runs_at_once_lose_nothing() {
    let (home, _folder) = home();
    thread::scope(|scope| {
        for first in [100, 110, 120, 130] {
            let home = &home;
            scope.spawn(move || {
                for horses in first..first + 10 {
                    home.record(&score(horses)).unwrap();
                    assert_eq!(home.history().unwrap().skipped(), None);
                }
            });
        }
    });
    let mut recorded = horses(&home);
    recorded.sort_unstable();
    assert_eq!(recorded, Vec::from_iter(100..140));
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_reported_and_leaves_the_history_as_it_was() {
    let (home, _folder) = home();
    home.record(&score(100)).unwrap();
    let before = fs::read(file(&home)).unwrap();
    if let Some(folder) = crate::samples::on_a_full_disk(home.folder()) {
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
    assert_eq!(fs::read(file(&home)).unwrap(), before);
}

#[test]
fn damaged_and_newer_lines_are_reported_and_kept() {
    let (home, _folder) = home();
    fs::create_dir(home.folder()).unwrap();
    let newer = br#"{"format":2,"herd":"large"}"#;
    let lines: [&[u8]; _] = [
        &line(100).into_bytes(),
        b"\0\0\xff\xfe",
        newer,
        br#"{"format":1}"#,
        &line(200).into_bytes(),
    ];
    let before = lines.join(&b'\n');
    fs::write(file(&home), &before).unwrap();

    home.record(&score(300)).unwrap();
    assert_eq!(horses(&home), [100, 200, 300]);
    assert!(fs::read(file(&home)).unwrap().starts_with(&before));
    let warning = home.history().unwrap().skipped().unwrap().to_string();
    assert!(
        warning.starts_with("skipped 2 damaged lines (at 2, 4) and 1 newer-format line (at 3) in "),
        "{warning}"
    );
}

#[test]
fn a_history_survives_an_editor() {
    let (home, _folder) = home();
    fs::create_dir(home.folder()).unwrap();
    fs::write(
        file(&home),
        format!("\u{feff}{}\r\n\r\n\u{feff}{}", line(100), line(200)),
    )
    .unwrap();
    home.record(&score(300)).unwrap();
    assert_eq!(
        (horses(&home), home.history().unwrap().skipped()),
        (vec![100, 200, 300], None)
    );

    fs::write(file(&home), utf16_crlf(&line(100))).unwrap();
    assert!(
        home.record(&score(300))
            .unwrap_err()
            .to_string()
            .contains("save it as UTF-8")
    );
    assert_eq!(horses(&home), [100]);
}

#[test]
fn a_home_that_cannot_be_made_is_an_error() {
    let (home, _folder) = home();
    fs::write(home.folder(), "a file").unwrap();
    assert!(
        home.record(&score(100))
            .unwrap_err()
            .to_string()
            .contains("new home")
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
        let (home, _folder) = home();
        let mut result = score(18_000);
        (result.label, result.setup.model.name, result.drift) =
            (Some(name.into()), name.into(), Some(-0.01));
        home.record(&result).unwrap();
        let text = home.history().unwrap().to_csv();
        let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
        let rows: Vec<HashMap<String, String>> = rows.map(Result::unwrap).collect();
        let cells = ["label", "model", "horses", "drift"].map(|column| rows[0][column].as_str());
        assert_eq!((rows.len(), cells), (1, [cell, cell, "18000", "-0.01"]));
    }
}

#[test]
fn each_level_keeps_its_best_time() {
    let (home, _folder) = home();
    let time = |ticks: u32| Duration::from_secs(1) / 60 * ticks;
    let wins = [
        ("meadow", 4001),
        ("meadow", 4001),
        ("ford", 9000),
        ("meadow", 3001),
        ("meadow", 3500),
    ];
    let records = wins.map(|(level, ticks)| home.record_time(level, time(ticks)).unwrap());
    assert_eq!(records, [true, false, true, true, false]);

    let path = home.folder().join("times.jsonl");
    let damage = "{\"format\":1,\"level\":\"ford\",\"seconds\":-1}\n{\"format\":2}\n{\"form";
    fs::write(&path, fs::read_to_string(&path).unwrap() + damage).unwrap();
    assert!(home.record_time("ford", time(8000)).unwrap());
    let times = home.best_times().unwrap();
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
