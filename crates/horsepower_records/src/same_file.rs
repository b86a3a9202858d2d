//! Checks that no output would overwrite an input or another output.

use std::{
    fs::{self, File},
    io,
    path::{self, Component, Path, PathBuf},
};

use same_file::Handle;

use crate::{Error, file_system::is_windows_device, output::is_stdout};

/// Refuses an output that is the same file as an input or as another output.
///
/// Each path comes with a description for the message, such as `--json` or `the model`. Files are
/// compared by identity, so links and other spellings are caught, and none of them has to exist
/// yet. An output of `-`, a device or a pipe is exempt, as it has no contents to lose.
///
/// The only error is [`Error::SameFile`]. Whether an output can be written is for
/// [`Output::prepare`](crate::Output::prepare) to say. The disk is left as it was.
pub fn check_distinct(inputs: &[(&str, &Path)], outputs: &[(&str, &Path)]) -> Result<(), Error> {
    let inputs = inputs.iter().filter(|(_, path)| !is_windows_device(path));
    let is_exempt = |path| is_stdout(path) || is_windows_device(path);
    let outputs = || outputs.iter().filter(|(_, path)| !is_exempt(path));
    // Declared first so that it is dropped last: the handles below must close before it deletes.
    let _placeholders: Vec<_> = outputs()
        .filter_map(|(_, path)| Placeholder::create(path))
        .collect();

    let mut seen: Vec<_> = inputs.filter_map(Identity::of).collect();
    for output in outputs().filter_map(Identity::of) {
        if let Some(other) = seen.iter().find(|other| other.is_same_file(&output)) {
            return Err(Error::SameFile {
                output: output.description.to_owned(),
                path: output.path.to_owned(),
                other: other.description.to_owned(),
                other_path: other.path.to_owned(),
            });
        }
        seen.push(output);
    }
    Ok(())
}

/// An empty file that stands for an output until it is dropped.
///
/// Only the file system knows which names it treats as equal, and it tells only of files that exist.
struct Placeholder(PathBuf);

impl Placeholder {
    /// `None` if the file exists already or cannot be made.
    fn create(path: &Path) -> Option<Self> {
        if path.try_exists().ok()? {
            return None;
        }
        // Not `create_new`, which refuses to follow a dangling link.
        File::options().append(true).create(true).open(path).ok()?;
        Some(Self(resolve(path)))
    }
}

impl Drop for Placeholder {
    fn drop(&mut self) {
        // If it has contents, another program has written to it since.
        if fs::metadata(&self.0).is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(&self.0);
        }
    }
}

/// The regular file that a path names, or will name once it is made.
struct Identity<'a> {
    description: &'a str,
    path: &'a Path,
    resolved: PathBuf,
    /// `None` if the file is missing or unreadable.
    handle: Option<Handle>,
}

impl<'a> Identity<'a> {
    /// `None` for anything but a regular or missing file. Opening a FIFO would block.
    fn of(&(description, path): &(&'a str, &'a Path)) -> Option<Self> {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            _ => return None,
        }
        let resolved = resolve(path);
        let handle = resolved.is_file().then(|| Handle::from_path(&resolved));
        Some(Self {
            description,
            path,
            handle: handle.and_then(Result::ok),
            resolved,
        })
    }

    fn is_same_file(&self, other: &Self) -> bool {
        self.resolved == other.resolved || (self.handle.is_some() && self.handle == other.handle)
    }
}

/// Like `fs::canonicalize`, but the end of the path does not have to exist.
fn resolve(path: &Path) -> PathBuf {
    let absolute = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    fs::canonicalize(&absolute).unwrap_or_else(|_| {
        let (Some(parent), Some(last)) = (absolute.parent(), absolute.components().next_back())
        else {
            return absolute;
        };
        let mut resolved = resolve(parent);
        if last == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(last);
        }
        resolved
    })
}
