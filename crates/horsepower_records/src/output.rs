//! Output files, which are checked before a run and written after it.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    Error,
    atomic_write::{Destination, buffered},
};

/// Whether an output's path means standard output.
pub(crate) fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file, or standard output, that is checked before a run and written after it.
///
/// Nothing on disk changes until it is written, so dropping it loses no earlier file.
#[derive(Debug)]
pub struct Output {
    path: PathBuf,
    /// `None` for standard output.
    destination: Option<Destination>,
}

impl Output {
    /// Checks that `path` can be written. `-` is standard output.
    pub fn prepare(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let destination = (!is_stdout(path)).then(|| Destination::open(path));
        Ok(Self {
            path: path.to_owned(),
            destination: destination.transpose().map_err(Error::writing(path))?,
        })
    }

    /// Whether this is standard output, which must then carry nothing else.
    pub fn is_stdout(&self) -> bool {
        self.destination.is_none()
    }

    /// Replaces the file with `contents` in one step. If that fails, the old file stays.
    ///
    /// If Windows refuses because another program has the file open, it is overwritten in place.
    pub fn write(self, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        self.write_with(|out| out.write_all(contents.as_ref()))
    }

    /// [Writes](Self::write) what `write` gives, without holding it all in memory.
    pub fn write_with(
        self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Error> {
        let written = match self.destination {
            Some(destination) => destination.write_with(write),
            None => buffered(io::stdout().lock(), write),
        };
        match written {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written.map_err(Error::writing(&self.path)),
        }
    }

    /// [Writes](Self::write) `value` as indented JSON.
    pub fn write_json(self, value: &impl Serialize) -> Result<(), Error> {
        self.write_with(|out| {
            serde_json::to_writer_pretty(&mut *out, value)?;
            writeln!(out)
        })
    }
}
