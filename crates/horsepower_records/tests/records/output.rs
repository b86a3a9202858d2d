//! Output files.

use std::{fs, path::Path};

use horsepower_records::Output;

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
    assert_eq!(std::io::read_to_string(reader).unwrap(), "old");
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
