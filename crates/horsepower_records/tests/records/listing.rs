//! Reading the history without holding it in memory.

use std::fs;

use horsepower_records::{DataDir, Listing, Outcome, Pass, Rendered, RunResult};
use serde_json::{Value, json};

use crate::samples::{data_dir_with, frame, json, new_data_dir, score, setup};

fn write_lines(data_dir: &DataDir, lines: &[Value]) {
    fs::create_dir_all(data_dir.folder()).unwrap();
    let text = String::from_iter(lines.iter().map(|line| format!("{line}\n")));
    fs::write(data_dir.folder().join("scores.jsonl"), text).unwrap();
}

fn csv(listing: &Listing) -> String {
    let mut bytes = Vec::new();
    listing.write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn assert_listing_is_history(data_dir: &DataDir) {
    let (listing, history) = (data_dir.listing().unwrap(), data_dir.history().unwrap());
    assert_eq!(listing.skipped(), history.skipped());
    assert_eq!(listing.to_string(), history.to_string());
    assert_eq!(json(&listing), json(&history));
    assert_eq!(csv(&listing), history.to_csv());
}

#[test]
fn a_listing_shows_what_the_whole_history_does() {
    let mut unstable = score(900);
    (unstable.outcome, unstable.label) = (Outcome::Unstable, Some("a\t\"b\"\n🐎".into()));
    let fixed = RunResult::fixed(setup(), 500, &[frame(500, 9.0); 8]);
    let (data_dir, _folder) = data_dir_with(&[score(100), unstable, score(300), fixed]);
    assert_listing_is_history(&data_dir);
    assert_listing_is_history(&new_data_dir().0);
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1/0.1.0");
    assert_listing_is_history(&DataDir::at(released));
}

/// A listing has a faster parser of its own, which must accept exactly the same lines.
#[test]
fn a_listing_and_the_history_agree_on_damage_to_any_field() {
    let mut result = score(1000);
    result.set_single(&score(500), None);
    result.set_passes(vec![Pass::new(10.0, 1000)]);
    result.conditions = Some(Default::default());
    result.rendered = Some(Rendered {
        horses_drawn: 1000.0,
        triangles_drawn: 8e3,
        render_size: [1280, 720],
    });
    let sound = json(&result);
    let mut lines = vec![sound.clone()];
    for name in sound.as_object().unwrap().keys() {
        for damage in [json!(null), json!("?"), json!(2.0), json!([9, 1])] {
            lines.push(sound.clone());
            lines.last_mut().unwrap()[name] = damage;
        }
        let mut without = sound.clone();
        without.as_object_mut().unwrap().remove(name);
        lines.push(without);
    }
    let (data_dir, _folder) = new_data_dir();
    write_lines(&data_dir, &lines);
    assert_listing_is_history(&data_dir);
}

#[test]
fn a_listing_leaves_out_later_scores_and_notices_an_edit() {
    let (data_dir, _folder) = data_dir_with(&[score(100), score(200)]);
    let listing = data_dir.listing().unwrap();
    data_dir.record(&score(300)).unwrap();
    assert_eq!(csv(&listing).lines().count(), 3);

    write_lines(&data_dir, &[json(&score(100))]);
    let error = listing.write_csv(Vec::new()).unwrap_err();
    assert!(error.to_string().contains("edited"), "{error}");
}

#[test]
fn the_latest_results_come_first_with_the_numbers_of_their_lines() {
    let (data_dir, _folder) = new_data_dir();
    assert_eq!(data_dir.latest(3).unwrap(), []);

    let mut lines = Vec::from([100, 200].map(|horses| json(&score(horses))));
    lines.extend(vec![json!("damaged"); 50]);
    lines.push(json(&score(300)));
    write_lines(&data_dir, &lines);
    let latest = |count| {
        let results = data_dir.latest(count).unwrap().into_iter();
        Vec::from_iter(results.map(|(number, result)| (number, result.horses.unwrap())))
    };
    assert_eq!(latest(0), []);
    assert_eq!(latest(2), [(53, 300), (2, 200)]);
    assert_eq!(latest(usize::MAX), [(53, 300), (2, 200), (1, 100)]);
    assert_eq!(
        json(&data_dir.listing().unwrap())["scores"][2]["number"],
        53
    );
}
