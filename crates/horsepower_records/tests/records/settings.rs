//! Remembered settings.

use std::{fs, path::PathBuf, thread, time::Duration};

use horsepower_records::{DataDir, Error};

use crate::samples::{new_data_dir, score, utf16_crlf};

fn load(data_dir: &DataDir) -> Result<Option<Vec<u32>>, Error> {
    data_dir.load_settings()
}

#[test]
fn the_last_settings_saved_come_back() {
    let (data_dir, _folder) = new_data_dir();
    assert_eq!(load(&data_dir).unwrap(), None);
    data_dir.save_settings(&vec![1, 2]).unwrap();
    data_dir.save_settings(&vec![3]).unwrap();
    assert_eq!(load(&data_dir).unwrap(), Some(vec![3]));

    let path = data_dir.folder().join("settings.json");
    fs::write(&path, utf16_crlf(&fs::read_to_string(&path).unwrap())).unwrap();
    assert_eq!(load(&data_dir).unwrap(), Some(vec![3]));
}

#[test]
fn newer_settings_are_never_overwritten() {
    let (data_dir, _folder) = new_data_dir();
    let path = data_dir.folder().join("settings.json");
    fs::create_dir(data_dir.folder()).unwrap();
    for newer in [r#"{"format": 2}"#, r#"{"format": 2.0}"#] {
        fs::write(&path, newer).unwrap();
        assert!(matches!(
            load(&data_dir),
            Err(Error::Newer { format: 2, .. })
        ));
        assert!(matches!(
            data_dir.save_settings(&vec![1]),
            Err(Error::Newer { .. })
        ));
        assert!(matches!(
            data_dir.reset_settings(),
            Err(Error::Newer { .. })
        ));
        assert_eq!(fs::read_to_string(&path).unwrap(), newer);
    }
}

#[test]
fn damaged_settings_are_reported_and_put_aside() {
    let (data_dir, _folder) = new_data_dir();
    let slip = "{\"format\": 1,\n\"settings\": [1, 2,]}";
    fs::create_dir(data_dir.folder()).unwrap();
    fs::write(data_dir.folder().join("settings.json"), slip).unwrap();
    assert!(load(&data_dir).unwrap_err().to_string().contains("line 2"));
    data_dir.save_settings(&vec![7]).unwrap();
    assert_eq!(load(&data_dir).unwrap(), Some(vec![7]));
    assert_eq!(
        fs::read_to_string(data_dir.folder().join("settings.damaged.json")).unwrap(),
        slip
    );
}

#[test]
fn a_reader_never_sees_half_a_save() {
    let (data_dir, _folder) = new_data_dir();
    thread::scope(|scope| {
        for value in 0..3 {
            let data_dir = &data_dir;
            scope.spawn(move || {
                for _ in 0..10 {
                    data_dir.save_settings(&vec![value; 2000]).unwrap();
                    let seen = load(data_dir).unwrap().unwrap();
                    assert_eq!(seen, [seen[0]; 2000]);
                }
            });
        }
    });
}

#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_old_settings() {
    let (data_dir, _folder) = new_data_dir();
    data_dir.save_settings(&vec![1]).unwrap();
    if let Some(folder) = crate::samples::on_a_full_disk(data_dir.folder()) {
        assert!(matches!(
            DataDir::at(folder).save_settings(&vec![2; 20_000]),
            Err(Error::Write { .. })
        ));
    }
    assert_eq!(load(&data_dir).unwrap(), Some(vec![1]));
}

#[test]
fn settings_are_read_under_the_lock() {
    /// Saved as the lock file's path. While it is being loaded, it tries to take that lock.
    #[derive(serde::Deserialize)]
    #[serde(from = "PathBuf")]
    struct WasLocked(bool);

    impl From<PathBuf> for WasLocked {
        fn from(lock: PathBuf) -> Self {
            let attempt = fs::File::open(lock).unwrap().try_lock();
            Self(matches!(attempt, Err(fs::TryLockError::WouldBlock)))
        }
    }

    let (data_dir, _folder) = new_data_dir();
    data_dir
        .save_settings(&data_dir.folder().join("settings.lock"))
        .unwrap();
    assert!(matches!(
        data_dir.load_settings(),
        Ok(Some(WasLocked(true)))
    ));
}

#[test]
fn a_reset_forgets_only_the_settings() {
    let (data_dir, _folder) = new_data_dir();
    data_dir.reset_settings().unwrap();
    assert!(!data_dir.folder().exists());

    data_dir.record(&score(100)).unwrap();
    data_dir.save_settings(&vec![1]).unwrap();
    data_dir.reset_settings().unwrap();
    assert_eq!(load(&data_dir).unwrap(), None);
    assert_eq!(data_dir.history().unwrap().results().len(), 1);

    fs::write(data_dir.folder().join("settings.json"), "{oops").unwrap();
    data_dir.reset_settings().unwrap();
    assert_eq!(load(&data_dir).unwrap(), None);
    let backup = fs::read_to_string(data_dir.folder().join("settings.damaged.json"));
    assert_eq!(backup.unwrap(), "{oops");
}

#[test]
fn the_list_of_files_is_what_use_leaves_in_the_folder() {
    let (data_dir, _folder) = new_data_dir();
    let mut listed = data_dir.files();
    data_dir.record(&score(100)).unwrap();
    data_dir
        .record_time("meadow", Duration::from_secs(60))
        .unwrap();
    fs::write(data_dir.folder().join("settings.json"), "{oops").unwrap();
    data_dir.save_settings(&vec![1]).unwrap();
    let entries = fs::read_dir(data_dir.folder()).unwrap();
    let mut found: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    listed.sort();
    found.sort();
    assert_eq!(listed, found);
}
