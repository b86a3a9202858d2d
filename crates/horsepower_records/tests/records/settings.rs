//! Remembered settings.

use std::{fs, thread};

use horsepower_records::{DataDir, Error};

use crate::samples::{home, utf16_crlf};

fn load(home: &DataDir) -> Result<Option<Vec<u32>>, Error> {
    home.load_settings()
}

#[test]
fn the_last_settings_saved_come_back() {
    let (home, _folder) = home();
    assert_eq!(load(&home).unwrap(), None);
    home.save_settings(&vec![1, 2]).unwrap();
    home.save_settings(&vec![3]).unwrap();
    assert_eq!(load(&home).unwrap(), Some(vec![3]));

    let path = home.folder().join("settings.json");
    fs::write(&path, utf16_crlf(&fs::read_to_string(&path).unwrap())).unwrap();
    assert_eq!(load(&home).unwrap(), Some(vec![3]));
}

#[test]
fn newer_settings_are_never_overwritten() {
    let (home, _folder) = home();
    let (path, newer) = (home.folder().join("settings.json"), r#"{"format": 2}"#);
    fs::create_dir(home.folder()).unwrap();
    fs::write(&path, newer).unwrap();
    assert!(matches!(load(&home), Err(Error::Newer { format: 2, .. })));
    assert!(matches!(
        home.save_settings(&vec![1]),
        Err(Error::Newer { .. })
    ));
    assert_eq!(fs::read_to_string(path).unwrap(), newer);
}

#[test]
fn damaged_settings_are_reported_and_put_aside() {
    let (home, _folder) = home();
    let slip = "{\"format\": 1,\n\"settings\": [1, 2,]}";
    fs::create_dir(home.folder()).unwrap();
    fs::write(home.folder().join("settings.json"), slip).unwrap();
    assert!(load(&home).unwrap_err().to_string().contains("line 2"));
    home.save_settings(&vec![7]).unwrap();
    assert_eq!(load(&home).unwrap(), Some(vec![7]));
    assert_eq!(
        fs::read_to_string(home.folder().join("settings.damaged.json")).unwrap(),
        slip
    );
}

#[test]
fn a_reader_never_sees_half_a_save() {
    let (home, _folder) = home();
    thread::scope(|scope| {
        for value in 0..3 {
            let home = &home;
            scope.spawn(move || {
                for _ in 0..10 {
                    home.save_settings(&vec![value; 2000]).unwrap();
                    let seen = load(home).unwrap().unwrap();
                    assert_eq!(seen, [seen[0]; 2000]);
                }
            });
        }
    });
}

#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_old_settings() {
    let (home, _folder) = home();
    home.save_settings(&vec![1]).unwrap();
    if let Some(folder) = crate::samples::on_a_full_disk(home.folder()) {
        assert!(matches!(
            DataDir::at(folder).save_settings(&vec![2; 20_000]),
            Err(Error::Write { .. })
        ));
    }
    assert_eq!(load(&home).unwrap(), Some(vec![1]));
}
