//! Refusing an output that would overwrite an input or another output.

use std::{fs, path::Path};

use horsepower_records::{DataDir, Error, check_distinct};

fn count_entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

/// Checks two paths in `folder` in every pair of roles, and that nothing is left behind.
fn clash(folder: &Path, a: &str, b: &str) -> bool {
    let entries = count_entries(folder);
    let (a, b) = (("A", &*folder.join(a)), ("B", &*folder.join(b)));
    let refused = [
        check_distinct(&[a], &[b]),
        check_distinct(&[b], &[a]),
        check_distinct(&[], &[a, b]),
        check_distinct(&[], &[b, a]),
    ]
    .map(|checked| matches!(checked, Err(Error::SameFile { .. })));
    assert_eq!(refused, [refused[0]; 4], "{a:?}, {b:?}");
    assert!(check_distinct(&[a, b], &[]).is_ok(), "inputs may repeat");
    assert_eq!(count_entries(folder), entries);
    refused[0]
}

#[test]
fn one_file_is_refused_under_any_spelling() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("sub")).unwrap();
    fs::write(folder.join("old"), "kept").unwrap();
    fs::write(folder.join("empty"), "").unwrap();
    fs::hard_link(folder.join("old"), folder.join("hard")).unwrap();
    for name in ["old", "empty", "new", "absent/new"] {
        for prefix in ["", "./", "sub/../"] {
            assert!(
                clash(folder, name, &format!("{prefix}{name}")),
                "{prefix}{name}"
            );
        }
    }
    assert!(clash(folder, "old", "hard"));
    assert_eq!(fs::read_to_string(folder.join("old")).unwrap(), "kept");
}

#[test]
fn different_files_pass() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a"), "equal").unwrap();
    fs::write(folder.path().join("b"), "equal").unwrap();
    for (a, b) in [
        ("a", "b"),
        ("a", "new"),
        ("new", "other"),
        ("a", "absent/a"),
        ("absent/a", "absent/b"),
    ] {
        assert!(!clash(folder.path(), a, b), "{a}, {b}");
    }
}

#[test]
fn case_matters_only_if_it_does_to_the_file_system() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("old"), "").unwrap();
    let ignores_case = folder.path().join("OLD").exists();
    assert_eq!(clash(folder.path(), "old", "OLD"), ignores_case);
    assert_eq!(clash(folder.path(), "new", "NEW"), ignores_case);
}

#[test]
fn a_history_is_protected_before_its_folder_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let data_dir = DataDir::at(folder.path().join("data"));
    let files = data_dir.files();
    let inputs: Vec<_> = files.iter().map(|file| ("the history", &**file)).collect();
    let output = data_dir.folder().join("scores.jsonl");
    let error = check_distinct(&inputs, &[("--json", &output)]).unwrap_err();
    let path = output.display();
    assert_eq!(
        error.to_string(),
        format!(
            "--json ({path}) is the same file as the history ({path}); give it a file of its own"
        )
    );
    assert_eq!(count_entries(folder.path()), 0);
}

#[test]
fn a_relative_path_is_the_same_as_its_absolute_one() {
    let absolute = std::env::current_dir().unwrap().join("Cargo.toml");
    assert!(check_distinct(&[("A", &absolute)], &[("B", Path::new("Cargo.toml"))]).is_err());
}

#[test]
fn standard_output_is_exempt() {
    let dash = ("--json", Path::new("-"));
    check_distinct(&[dash], &[dash, dash]).unwrap();
}

#[cfg(unix)]
mod unix {
    use std::{os::unix::fs::symlink, process::Command};

    use super::*;

    #[test]
    fn links_are_followed_even_when_they_dangle() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("old"), "kept").unwrap();
        let links = [
            ("old", "link"),
            ("new", "dangling"),
            ("dangling", "chain"),
            (".", "here"),
            ("loop", "loop"),
        ];
        for (target, link) in links {
            symlink(target, folder.join(link)).unwrap();
        }
        for (a, b) in [
            ("old", "link"),
            ("new", "dangling"),
            ("chain", "dangling"),
            ("here/new", "chain"),
        ] {
            assert!(clash(folder, a, b), "{a}, {b}");
        }
        assert!(!clash(folder, "link", "dangling"));
        assert!(!clash(folder, "loop", "old"));
        assert!(folder.join("dangling").is_symlink());
    }

    #[test]
    fn devices_and_fifos_are_exempt_and_not_opened() {
        let folder = tempfile::tempdir().unwrap();
        let made = Command::new("mkfifo")
            .arg(folder.path().join("fifo"))
            .status();
        assert!(made.unwrap().success());
        assert!(!clash(folder.path(), "fifo", "fifo"));
        assert!(!clash(folder.path(), "/dev/null", "/dev/null"));
    }
}
