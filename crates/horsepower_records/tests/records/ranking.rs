//! Ranking many results and sweeps, and finding them by name.

use std::fs;

use horsepower_records::{
    Candidate, Conditions, DataDir, Error, PowerSource, Ranking, RunResult, Workload, compare,
};
use serde_json::{Value, json};

use crate::samples::{
    assert_markup_is_text, data_dir_with, frame, json, score, setup, sweep, utf16_crlf,
};

/// Each is named by its place: `0`, `1` and so on.
fn rank(results: &[RunResult]) -> Ranking {
    let named = results.iter().cloned().enumerate();
    let candidates = named.map(|(index, result)| Candidate::result(index.to_string(), result));
    Ranking::new(candidates.collect())
}

/// A field of each entry, group by group.
fn column(ranking: &Ranking, pointer: &str) -> Value {
    let column = |group: &Value| -> Value {
        let entries = group["entries"].as_array().unwrap().iter();
        (entries.map(|entry| entry.pointer(pointer).cloned())).collect()
    };
    let report = json(ranking);
    report["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(column)
        .collect()
}

fn labelled(mut result: RunResult, label: &str) -> RunResult {
    result.label = Some(label.into());
    result
}

fn find(data_dir: &DataDir, name: &str) -> Result<Candidate, Error> {
    Ok(Candidate::find_all(&[name], Some(data_dir))?.remove(0))
}

#[test]
fn the_fastest_comes_first_and_a_result_with_no_score_last() {
    let hidden = RunResult::hidden(setup());
    let ranking = rank(&[hidden, score(1000), score(4000), score(3960)]);
    assert_eq!(column(&ranking, "/key"), json!([["C", "D", "B", "A"]]));
    assert_eq!(column(&ranking, "/rank"), json!([[1, 2, 3, null]]));
    assert_eq!(
        column(&ranking, "/share_of_best"),
        json!([[1.0, 0.99, 0.25, null]])
    );
    assert_eq!(
        column(&ranking, "/overlaps_previous"),
        json!([[false, true, false, false]])
    );
    let chart = ranking.to_string();
    let quarter = "███████▒                         1,000   25%  990 to 1,010";
    assert!(chart.contains(quarter), "{chart}");
    assert!(chart.lines().all(|line| line.chars().count() <= 80));
}

#[test]
fn different_work_is_never_ranked_together() {
    let (mut scene, mut faster) = (score(9000), score(9000));
    scene.setup.workload = Workload::Scene(2);
    faster.setup.target_fps = 60.0;
    let ranking = rank(&[score(1000), scene, faster, score(2000)]);
    assert_eq!(column(&ranking, "/key"), json!([["D", "A"], ["B"], ["C"]]));
    assert_eq!(column(&ranking, "/rank"), json!([[1, 2], [1], [1]]));
    for report in [ranking.to_string(), ranking.to_html()] {
        assert!(report.contains("workload is scene-2 here"), "{report}");
    }
}

#[test]
fn fixed_counts_are_ranked_by_frame_time() {
    let timed = |ms| RunResult::fixed(setup(), 500, &[frame(500, ms); 8]);
    let ranking = rank(&[timed(20.0), timed(10.0), timed(40.0)]);
    assert_eq!(column(&ranking, "/key"), json!([["B", "A", "C"]]));
    assert!(ranking.to_string().contains("10.000 ms  100%"));
}

#[test]
fn two_results_keep_the_text_and_json_of_their_comparison() {
    let (a, b) = (score(1000), score(1100));
    let (comparison, ranking) = (compare(&a, &b), rank(&[a, b]));
    assert!(ranking.to_string().starts_with(&comparison.to_string()));
    let mut report = json(&ranking);
    report.as_object_mut().unwrap().remove("groups").unwrap();
    assert_eq!(report, json(&comparison));
}

#[test]
fn only_conditions_that_are_known_to_differ_are_pointed_out() {
    let run_on = |power_source, clock_mhz| {
        let mut conditions = Conditions::default();
        (conditions.power_source, conditions.clock_mhz) = (Some(power_source), Some(clock_mhz));
        let mut result = score(1000);
        result.conditions = Some(conditions);
        result
    };
    let mains = run_on(PowerSource::Mains, 4000);
    let battery = run_on(PowerSource::Battery, 3950);
    assert_eq!(
        json(&compare(&mains, &battery))["conditions"],
        json!([{"name": "power source", "a": "mains", "b": "battery"}])
    );
    assert_eq!(compare(&mains, &score(1000)).conditions, []);

    let chart = rank(&[
        mains,
        score(1000),
        battery,
        run_on(PowerSource::Mains, 3000),
    ])
    .to_string();
    for line in [
        "power source: mains in A, D; battery in C",
        "clock: 4.00 GHz in A; 3.95 GHz in C; 3.00 GHz in D",
    ] {
        assert!(chart.contains(line), "{chart}");
    }
}

#[test]
fn a_sweep_in_a_file_is_ranked_by_its_best_score_and_shows_its_curve() {
    let folder = tempfile::tempdir().unwrap();
    let files = ["sweep.json", "one.json"].map(|name| folder.path().join(name));
    let sweep = json(&sweep(&[(1, 1000), (2, 1900), (4, 1700)]));
    fs::write(&files[0], utf16_crlf(&format!("{sweep:#}"))).unwrap();
    fs::write(&files[1], json(&score(1800)).to_string()).unwrap();
    let ranking = Ranking::new(Candidate::find_all(&files, None).unwrap());
    assert_eq!(column(&ranking, "/result/horses"), json!([[1900, 1800]]));
    assert_eq!(ranking.pair(), None);
    assert!(ranking.to_string().contains("4  1,700"));
    assert_eq!(ranking.to_html().matches("<circle").count(), 3);
}

#[test]
fn a_label_means_its_latest_result_or_sweep() {
    let mut results = vec![labelled(score(100), "old"), labelled(score(200), "old")];
    let sweep = sweep(&[(1, 1000), (2, 1900)]);
    results.extend((sweep.results().iter()).map(|result| labelled(result.clone(), "curve")));
    let (data_dir, _folder) = data_dir_with(&results);
    let candidates = Candidate::find_all(&["old", "curve", "1"], Some(&data_dir)).unwrap();
    assert_eq!(
        Vec::from_iter(candidates.iter().filter_map(Candidate::note)),
        ["2 results have the label \"old\"; this is the latest, number 2"]
    );
    let ranking = Ranking::new(candidates);
    assert_eq!(
        column(&ranking, "/result/horses"),
        json!([[1900, 200, 100]])
    );
    assert_eq!(
        column(&ranking, "/sweep/0/horses"),
        json!([[1000, null, null]])
    );
}

#[test]
fn a_name_that_is_ambiguous_or_unknown_is_refused() {
    let results = [score(100), labelled(score(200), "1")];
    let (data_dir, _folder) = data_dir_with(&results);
    let message = |name| find(&data_dir, name).unwrap_err().to_string();
    assert!(message("1").ends_with("write number:1 or label:1"));
    for unknown in ["0", "3", "number:3", "label:2", "missing.json"] {
        assert!(message(unknown).contains("no such number or label"));
    }
    let [first, second] = results;
    assert_eq!(
        ["number:1", "label:1"].map(|name| find(&data_dir, name).unwrap()),
        [
            Candidate::result("No. 1", first),
            Candidate::result("1", second)
        ]
    );
}

#[test]
fn names_stay_text_in_the_report() {
    assert_markup_is_text(|marked, markup| {
        let mut other_work = marked.clone();
        other_work.setup.model = setup().model;
        let mut other_setup = score(900);
        other_setup.setup.model = marked.setup.model.clone();
        let mut sweep = sweep(&[]);
        sweep.push(marked);
        let candidates = vec![
            Candidate::sweep(markup, &sweep).unwrap(),
            Candidate::result(markup, other_setup),
            Candidate::result(markup, other_work),
        ];
        Ranking::new(candidates).to_html()
    });
}
