//! The inputs of the herding game's best rounds. Each level's are in a file of their own, which a
//! faster round replaces.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Error,
    atomic_write::Destination,
    format::{self, FORMAT},
    read::read_document,
};

const PREFIX: &str = "ghost-";

/// A won round that can be played again.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ghost<T> {
    /// Its finishing time.
    pub time: Duration,
    /// The player's inputs.
    pub inputs: T,
}

#[derive(Serialize, Deserialize)]
struct GhostFile<T> {
    format: u64,
    seconds: f64,
    inputs: T,
}

/// A name that every file system allows, such as `ghost-the-ford.json`.
pub(super) fn file_name(level: &str) -> String {
    let plain = level.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    format!("{PREFIX}{}.json", plain.to_ascii_lowercase())
}

/// The ghosts' files that exist in a folder.
pub(super) fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX))
        .map(|entry| entry.path())
}

pub(super) fn read<T: DeserializeOwned>(path: &Path) -> Result<Option<Ghost<T>>, Error> {
    let text = match read_document(path) {
        Err(Error::Read { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
            return Ok(None);
        }
        text => text?,
    };
    let ghost = format::parse(&text).and_then(|file: GhostFile<T>| {
        let time = Duration::try_from_secs_f64(file.seconds);
        Ok(Ghost {
            time: time.map_err(|error| format::ParseError::Damaged(error.to_string()))?,
            inputs: file.inputs,
        })
    });
    ghost.map(Some).map_err(Error::parsing(path))
}

pub(super) fn write_if_faster<T: Serialize + DeserializeOwned>(
    path: &Path,
    time: Duration,
    inputs: &T,
) -> Result<bool, Error> {
    match read::<T>(path) {
        Ok(Some(stored)) if stored.time <= time => return Ok(false),
        Ok(_) | Err(Error::Invalid { .. }) => {}
        Err(error) => return Err(error),
    }
    let file = GhostFile {
        format: FORMAT,
        seconds: time.as_secs_f64(),
        inputs,
    };
    serde_json::to_vec(&file)
        .map_err(io::Error::from)
        .and_then(|json| Destination::open(path)?.write(&json))
        .map_err(Error::writing(path))?;
    Ok(true)
}
