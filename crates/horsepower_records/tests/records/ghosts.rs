//! The stored inputs of the game's best rounds.

use std::{fs, time::Duration};

use horsepower_records::{DataDir, Error};

use crate::samples::new_data_dir;

const LEVEL: &str = "The Ford";
const FILE: &str = "ghost-the-ford.json";

fn record(data_dir: &DataDir, seconds: u8) -> Result<bool, Error> {
    data_dir.record_ghost(LEVEL, Duration::from_secs(seconds.into()), &vec![seconds])
}

#[test]
fn only_a_faster_round_replaces_a_ghost() {
    let (data_dir, _folder) = new_data_dir();
    assert_eq!(data_dir.ghost::<Vec<u8>>(LEVEL).unwrap(), None);
    let kept = [60, 70, 50, 50].map(|seconds| record(&data_dir, seconds).unwrap());
    assert_eq!(kept, [true, false, true, false]);

    let ghost = data_dir.ghost::<Vec<u8>>(LEVEL).unwrap().unwrap();
    assert_eq!((ghost.time.as_secs(), ghost.inputs), (50, vec![50]));
    assert_eq!(data_dir.ghost::<Vec<u8>>("Two Bands").unwrap(), None);
    assert!(data_dir.files().contains(&data_dir.folder().join(FILE)));
}

#[test]
fn a_best_time_from_before_ghosts_does_not_keep_out_a_slower_ghost() {
    let (data_dir, _folder) = new_data_dir();
    let best = Duration::from_secs(30);
    data_dir.record_time(LEVEL, best).unwrap();
    assert!(record(&data_dir, 60).unwrap());
    assert_eq!(data_dir.best_times().unwrap().get(LEVEL), Some(best));
}

#[test]
fn a_damaged_ghost_is_replaced_and_a_newer_one_is_kept() {
    let (data_dir, _folder) = new_data_dir();
    record(&data_dir, 10).unwrap();
    let path = data_dir.folder().join(FILE);
    for damaged in ["", "{oops", r#"{"format":1,"seconds":-1,"inputs":[]}"#] {
        fs::write(&path, damaged).unwrap();
        let read = data_dir.ghost::<Vec<u8>>(LEVEL);
        assert!(matches!(read, Err(Error::Invalid { .. })), "{read:?}");
        assert!(record(&data_dir, 60).unwrap());
    }

    let newer = r#"{"format":2}"#;
    fs::write(&path, newer).unwrap();
    assert!(matches!(record(&data_dir, 1), Err(Error::Newer { .. })));
    assert_eq!(fs::read_to_string(path).unwrap(), newer);
}
