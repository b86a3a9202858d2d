//! Output files.

use std::{fs, path::Path};

use horsepower_records::{Output, check_distinct};

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_dash_is_standard_output() {
    assert!(Output::prepare("-").unwrap().is_stdout());
}

#[test]
fn an_unwritable_path_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    for name in [
        "",
        "absent/out.json",
        "absent/",
        "file/out.json",
        &"n".repeat(5000),
    ] {
        let message = Output::prepare(folder.path().join(name))
            .unwrap_err()
            .to_string();
        assert!(
            message.starts_with("cannot write") && message.contains(name),
            "{message}"
        );
    }
    assert_eq!(files_in(folder.path()), 1);
}

#[test]
fn nothing_changes_until_the_write() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["old.json", "new.json"].map(|name| folder.path().join(name));
    fs::write(&old, "an earlier result").unwrap();
    let outputs = [&old, &new].map(|path| Output::prepare(path).unwrap());
    assert_eq!(fs::read_to_string(&old).unwrap(), "an earlier result");
    assert_eq!(files_in(folder.path()), 1);

    for output in outputs {
        output.write_json(&7).unwrap();
    }
    assert_eq!(
        [old, new].map(|path| fs::read_to_string(path).unwrap()),
        ["7\n"; 2]
    );
    assert_eq!(files_in(folder.path()), 2);
}

#[test]
fn a_file_that_another_program_has_open_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    fs::write(&path, "old").unwrap();
    let reader = fs::File::open(&path).unwrap();
    Output::prepare(&path).unwrap().write("new").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    assert_eq!(files_in(folder.path()), 1);
    // Wine, and some of Windows's file systems, can only overwrite it.
    if !cfg!(windows) {
        assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
    }
}

#[test]
#[cfg(windows)]
fn a_file_that_may_not_be_renamed_is_overwritten_unless_that_is_forbidden_too() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;
    const SHARE_WRITE: u32 = 2;

    for (sharing, expected) in [(SHARE_READ | SHARE_WRITE, "new"), (SHARE_READ, "the old")] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out");
        fs::write(&path, "the old").unwrap();
        let output = Output::prepare(&path).unwrap();
        let _reader = fs::File::options()
            .read(true)
            .share_mode(sharing)
            .open(&path)
            .unwrap();
        assert_eq!(output.write("new").is_ok(), expected == "new");
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(files_in(folder.path()), 1);
    }
}

#[test]
fn a_failed_rename_leaves_no_temporary_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let output = Output::prepare(&path).unwrap();
    fs::create_dir(&path).unwrap();
    fs::write(path.join("file"), "").unwrap();
    assert!(output.write("new").is_err());
    assert_eq!(files_in(folder.path()), 1);
}

#[test]
fn a_long_path_with_spaces_and_any_letters_is_written_and_replaced() {
    let folder = tempfile::tempdir().unwrap();
    // Longer than Windows's `MAX_PATH` of 260.
    let inner = (0..20).fold(folder.path().to_owned(), |path, _| {
        path.join("Мои лошади é 馬")
    });
    fs::create_dir_all(&inner).unwrap();
    let path = inner.join("résumé 1.json");
    for text in ["first", "second"] {
        Output::prepare(&path).unwrap().write(text).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    assert_eq!(files_in(&inner), 1);
    assert!(check_distinct(&[("A", &path)], &[("B", &path)]).is_err());
}

#[test]
fn the_null_device_takes_any_number_of_outputs() {
    let null = Path::new(if cfg!(windows) { "NUL" } else { "/dev/null" });
    check_distinct(&[], &[("A", null), ("B", null)]).unwrap();
    Output::prepare(null).unwrap().write("hay").unwrap();
}

#[cfg(unix)]
mod unix {
    use std::{
        io::{self, Read},
        os::{
            fd::AsRawFd,
            unix::fs::{PermissionsExt, symlink},
        },
    };

    use super::*;

    #[test]
    fn links_and_permissions_survive() {
        let folder = tempfile::tempdir().unwrap();
        let [target, link] = ["target", "link"].map(|name| folder.path().join(name));
        symlink(&target, &link).unwrap();
        Output::prepare(&link).unwrap().write("first").unwrap();
        fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
        Output::prepare(&link).unwrap().write("second").unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), "second");
        assert_eq!(
            fs::metadata(&target).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn a_pipe_is_written_and_not_replaced() {
        let (mut reader, writer) = io::pipe().unwrap();
        let output = Output::prepare(format!("/dev/fd/{}", writer.as_raw_fd())).unwrap();
        output.write("hay").unwrap();
        let mut received = [0; 3];
        reader.read_exact(&mut received).unwrap();
        assert_eq!(&received, b"hay");
    }

    #[test]
    fn a_full_disk_keeps_the_old_file() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("out"), "old").unwrap();
        if let Some(folder) = crate::samples::on_a_full_disk(folder.path()) {
            assert!(
                Output::prepare(folder.join("out"))
                    .unwrap()
                    .write([b'x'; 20_000])
                    .is_err()
            );
        }
        assert_eq!(
            fs::read_to_string(folder.path().join("out")).unwrap(),
            "old"
        );
        assert_eq!(files_in(folder.path()), 1);
    }
}
