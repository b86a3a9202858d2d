//! The per-user folder.

mod journal;
mod times;

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use directories::ProjectDirs;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use self::times::Win;
pub use self::{journal::Skipped, times::BestTimes};
use crate::{
    Error, History, RunResult,
    format::{self, FORMAT},
    replace::Destination,
};

const SCORES: &str = "scores.jsonl";
const TIMES: &str = "times.jsonl";
const SETTINGS: &str = "settings.json";
const SETTINGS_LOCK: &str = "settings.lock";
const DAMAGED_SETTINGS: &str = "settings.damaged.json";

/// The folder that holds a user's scores, settings and best times. The first write makes it.
///
/// Any number of programs may use it at once. A kill, a full disk or a damaged line loses nothing
/// that was saved before, and what a later Horsepower wrote is never overwritten.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Home {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct SettingsFile<T> {
    format: u64,
    settings: T,
}

impl Home {
    /// `HORSEPOWER_HOME`, or else the system's place for this user's data.
    pub fn locate() -> Result<Self, Error> {
        match env::var_os("HORSEPOWER_HOME").filter(|folder| !folder.is_empty()) {
            Some(folder) => Ok(Self::at(folder)),
            None => ProjectDirs::from("", "", "horsepower")
                .map(|folders| Self::at(folders.data_local_dir()))
                .ok_or(Error::NoHome),
        }
    }

    /// A given folder.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
        }
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Adds a result to the history.
    pub fn record(&self, result: &RunResult) -> Result<(), Error> {
        self.append(SCORES, result)
    }

    /// Every recorded result.
    pub fn history(&self) -> Result<History, Error> {
        let (results, skipped) = journal::read(&self.folder.join(SCORES), RunResult::parse)?;
        Ok(History::new(results, skipped))
    }

    /// Notes a win on `level`. Returns whether it is a new best.
    pub fn record_time(&self, level: &str, time: Duration) -> Result<bool, Error> {
        let is_best = self.best_times()?.get(level).is_none_or(|best| time < best);
        if is_best {
            self.append(TIMES, &Win::now(level, time))?;
        }
        Ok(is_best)
    }

    /// The best time on each level.
    pub fn best_times(&self) -> Result<BestTimes, Error> {
        let (wins, skipped) = journal::read(&self.folder.join(TIMES), Win::parse)?;
        Ok(BestTimes::new(wins, skipped))
    }

    /// The settings last saved, if any. Give `T` `#[serde(default)]`, so that it can gain fields.
    pub fn load_settings<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        let path = self.folder.join(SETTINGS);
        let text = match format::read_document(&path) {
            Err(Error::Read { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(None);
            }
            text => text?,
        };
        let file: SettingsFile<T> = format::parse(&text).map_err(|fault| fault.in_file(&path))?;
        Ok(Some(file.settings))
    }

    /// Replaces the saved settings, unless a later Horsepower saved them.
    ///
    /// A file that is not a `T` is first copied to `settings.damaged.json`: it may be a hand edit
    /// with one slip in it.
    pub fn save_settings<T: Serialize + DeserializeOwned>(
        &self,
        settings: &T,
    ) -> Result<(), Error> {
        let path = self.path_to_write(SETTINGS)?;
        let failed = Error::writing(&path);
        // Held until the end, so that no newer file arrives between the check and the write.
        let lock = fs::File::create(self.folder.join(SETTINGS_LOCK)).map_err(&failed)?;
        lock.lock().map_err(&failed)?;
        match self.load_settings::<T>() {
            Ok(_) => {}
            Err(Error::Invalid { .. }) => {
                fs::copy(&path, self.folder.join(DAMAGED_SETTINGS)).map_err(&failed)?;
            }
            Err(error) => return Err(error),
        }
        let json = serde_json::to_string_pretty(&SettingsFile {
            format: FORMAT,
            settings,
        });
        let json = json.map_err(|error| failed(error.into()))? + "\n";
        Destination::open(&path)
            .and_then(|file| file.write(json.as_bytes()))
            .map_err(&failed)
    }

    fn append(&self, name: &str, entry: &impl Serialize) -> Result<(), Error> {
        let path = self.path_to_write(name)?;
        journal::append(&path, entry).map_err(Error::writing(&path))
    }

    fn path_to_write(&self, name: &str) -> Result<PathBuf, Error> {
        fs::create_dir_all(&self.folder).map_err(Error::writing(&self.folder))?;
        Ok(self.folder.join(name))
    }
}
