//! Errors in reading and writing files.

use std::{io, path::Path, path::PathBuf};

use crate::format::{FORMAT, ParseError};

/// Why a file could not be read or written. Each message names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system knows no folder for this user.
    #[error("this user has no home folder; set HORSEPOWER_HOME to a folder for scores")]
    NoHome,
    /// Reading failed.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Writing failed. What the file held is still there.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The file does not hold what it should.
    #[error("cannot use {}: {reason}", path.display())]
    #[non_exhaustive]
    Invalid {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A later Horsepower wrote the file, so it is left alone.
    #[error(
        "{} has format {format}, and this Horsepower knows only format {FORMAT}; update it",
        path.display()
    )]
    #[non_exhaustive]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format version.
        format: u64,
    },
    /// An output is the same file as an input, or as another output.
    #[error(
        "{output} ({}) is the same file as {other} ({}); give it a file of its own",
        path.display(),
        other_path.display()
    )]
    #[non_exhaustive]
    SameFile {
        /// The caller's description of the output, such as `--json`.
        output: String,
        /// The output's path.
        path: PathBuf,
        /// The caller's description of the file that it would overwrite.
        other: String,
        /// That file's path.
        other_path: PathBuf,
    },
}

impl Error {
    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Read {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }

    pub(crate) fn parsing(path: &Path) -> impl Fn(ParseError) -> Self {
        |error| match error {
            ParseError::Newer(format) => Self::Newer {
                path: path.to_owned(),
                format,
            },
            ParseError::Damaged(reason) => Self::invalid(path, reason),
        }
    }

    pub(crate) fn invalid(path: &Path, reason: impl Into<String>) -> Self {
        Self::Invalid {
            path: path.to_owned(),
            reason: reason.into(),
        }
    }
}
