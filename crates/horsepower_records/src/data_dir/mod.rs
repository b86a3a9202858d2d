//! The per-user data directory.

mod ghosts;
mod times;

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use directories::{ProjectDirs, UserDirs};
use serde::{
    Deserialize, Serialize,
    de::{DeserializeOwned, IgnoredAny},
};

use self::times::TimeRecord;
pub use self::{ghosts::Ghost, times::BestTimes};
use crate::{
    Error, History, Imported, Listing, RunResult,
    atomic_write::Destination,
    file_system,
    format::{self, FORMAT},
    history::{self, Incoming},
    jsonl::{self, Snapshot},
    read::read_document,
};

const SCORES: &str = "scores.jsonl";
const TIMES: &str = "times.jsonl";
const SETTINGS: &str = "settings.json";
const SETTINGS_LOCK: &str = "settings.lock";
const DAMAGED_SETTINGS: &str = "settings.damaged.json";

/// The folder that holds a user's scores, settings, best times and ghosts. The first write makes
/// it.
///
/// Any number of programs may use it at once. A kill, a full disk or a damaged line loses nothing
/// that was saved before, and what a later Horsepower wrote is never overwritten.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataDir {
    folder: PathBuf,
    user_folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct SettingsFile<T> {
    format: u64,
    settings: T,
}

impl DataDir {
    /// `HORSEPOWER_HOME`, or else the system's place for this user's data.
    pub fn locate() -> Result<Self, Error> {
        match env::var_os("HORSEPOWER_HOME").filter(|folder| !folder.is_empty()) {
            Some(folder) => Ok(Self::at(folder)),
            None => Self::of_this_user().ok_or(Error::NoHome),
        }
    }

    fn of_this_user() -> Option<Self> {
        let (project, user) = (ProjectDirs::from("", "", "horsepower")?, UserDirs::new()?);
        let documents = user.document_dir().unwrap_or(user.home_dir());
        Some(Self {
            folder: project.data_local_dir().into(),
            user_folder: documents.join("Horsepower"),
        })
    }

    /// Uses `folder`, which does not have to exist yet.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            user_folder: folder.join("saved"),
            folder,
        }
    }

    /// The folder's path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where to save what the user will open, such as cards: `Horsepower` in their documents or, if
    /// the data folder was chosen, `saved` in that. It may not exist yet.
    pub fn user_folder(&self) -> &Path {
        &self.user_folder
    }

    /// Every file that it keeps. All but the ghosts are listed even before they exist.
    pub fn files(&self) -> Vec<PathBuf> {
        [SCORES, TIMES, SETTINGS, SETTINGS_LOCK, DAMAGED_SETTINGS]
            .map(|name| self.folder.join(name))
            .into_iter()
            .chain(ghosts::files_in(&self.folder))
            .collect()
    }

    /// Adds a result to the history.
    pub fn record(&self, result: &RunResult) -> Result<(), Error> {
        self.append(SCORES, result)
    }

    /// Every recorded result, in memory. A [listing](Self::listing) suits a long history better.
    pub fn history(&self) -> Result<History, Error> {
        History::read(&self.scores()?)
    }

    /// The history as `scores` shows it, in a small part of the memory that its results would take.
    pub fn listing(&self) -> Result<Listing, Error> {
        Listing::read(self.scores()?)
    }

    /// The last `count` results with their numbers, newest first. No older line is parsed.
    pub fn latest(&self, count: usize) -> Result<Vec<(usize, RunResult)>, Error> {
        history::latest(&self.scores()?, count)
    }

    /// Adds the scores in `files` that the history does not have yet. If any file cannot be used,
    /// nothing is added.
    ///
    /// A file holds results, sweeps, the output of `scores --json`, or another history.
    pub fn import(&self, files: &[impl AsRef<Path>]) -> Result<Imported, Error> {
        Incoming::read(files)?.add_to(&self.path_to_write(SCORES)?)
    }

    /// Records a win on `level`, if it is a new best. Returns whether it is.
    pub fn record_time(&self, level: &str, time: Duration) -> Result<bool, Error> {
        let is_best = self.best_times()?.get(level).is_none_or(|best| time < best);
        if is_best {
            self.append(TIMES, &TimeRecord::now(level, time))?;
        }
        Ok(is_best)
    }

    /// The best time on each level.
    pub fn best_times(&self) -> Result<BestTimes, Error> {
        let (wins, skipped) = jsonl::read(&self.folder.join(TIMES), TimeRecord::parse)?;
        Ok(BestTimes::new(wins, skipped))
    }

    /// Keeps the inputs of a win on `level`, unless a ghost as fast is there. Returns whether it
    /// did. A damaged ghost is replaced, and one that a later Horsepower wrote is not.
    pub fn record_ghost<T: Serialize + DeserializeOwned>(
        &self,
        level: &str,
        time: Duration,
        inputs: &T,
    ) -> Result<bool, Error> {
        ghosts::write_if_faster(
            &self.path_to_write(&ghosts::file_name(level))?,
            time,
            inputs,
        )
    }

    /// The fastest round on `level` whose inputs were kept, if there is one.
    pub fn ghost<T: DeserializeOwned>(&self, level: &str) -> Result<Option<Ghost<T>>, Error> {
        ghosts::read(&self.folder.join(ghosts::file_name(level)))
    }

    /// The settings last saved, if any. Give `T` `#[serde(default)]`, so that it can gain fields.
    pub fn load_settings<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        // A writer makes the lock file before the settings, so look for them in the other order.
        if !self.has_settings()? {
            return Ok(None);
        }
        let lock_path = self.folder.join(SETTINGS_LOCK);
        // Reading never makes the lock file, so that it works in a read-only folder.
        let _lock = match File::open(&lock_path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(
                opened
                    .and_then(|lock| file_system::lock_shared(&lock).map(|()| lock))
                    .map_err(Error::reading(&lock_path))?,
            ),
        };
        self.read_settings()
    }

    /// Replaces the saved settings, unless a later Horsepower saved them.
    ///
    /// A file that is not a `T` is first copied to `settings.damaged.json`, since it may be a hand
    /// edit with one typing error.
    pub fn save_settings<T: Serialize + DeserializeOwned>(
        &self,
        settings: &T,
    ) -> Result<(), Error> {
        let _lock = self.lock_settings_to_replace::<T>()?;
        let path = self.folder.join(SETTINGS);
        let failed = Error::writing(&path);
        let json = serde_json::to_string_pretty(&SettingsFile {
            format: FORMAT,
            settings,
        });
        let json = json.map_err(|error| failed(error.into()))? + "\n";
        Destination::open(&path)
            .and_then(|file| file.write(json.as_bytes()))
            .map_err(&failed)
    }

    /// Forgets the saved settings. Scores and best times stay.
    ///
    /// Settings that a later Horsepower saved are kept, and give [`Error::Newer`]. A damaged file
    /// is first copied to `settings.damaged.json`.
    pub fn reset_settings(&self) -> Result<(), Error> {
        if !self.has_settings()? {
            return Ok(());
        }
        let _lock = self.lock_settings_to_replace::<IgnoredAny>()?;
        let path = self.folder.join(SETTINGS);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(Error::writing(&path)),
        }
    }

    fn scores(&self) -> Result<Snapshot, Error> {
        Snapshot::of(&self.folder.join(SCORES))
    }

    fn has_settings(&self) -> Result<bool, Error> {
        let path = self.folder.join(SETTINGS);
        path.try_exists().map_err(Error::reading(&path))
    }

    /// The caller holds the lock.
    fn read_settings<T: DeserializeOwned>(&self) -> Result<Option<T>, Error> {
        let path = self.folder.join(SETTINGS);
        let text = match read_document(&path) {
            Err(Error::Read { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
                return Ok(None);
            }
            text => text?,
        };
        let file: SettingsFile<T> = format::parse(&text).map_err(Error::parsing(&path))?;
        Ok(Some(file.settings))
    }

    /// Takes the exclusive lock, refuses newer settings and backs up damaged ones.
    ///
    /// The caller keeps the lock until it has written, so that no newer file arrives in between.
    fn lock_settings_to_replace<T: DeserializeOwned>(&self) -> Result<File, Error> {
        let lock_path = self.path_to_write(SETTINGS_LOCK)?;
        let lock = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&lock_path)
            .and_then(|lock| file_system::lock(&lock).map(|()| lock))
            .map_err(Error::writing(&lock_path))?;
        match self.read_settings::<T>() {
            Ok(_) => {}
            Err(Error::Invalid { path, .. }) => {
                let backup = self.folder.join(DAMAGED_SETTINGS);
                fs::copy(path, &backup).map_err(Error::writing(&backup))?;
            }
            Err(error) => return Err(error),
        }
        Ok(lock)
    }

    fn append(&self, name: &str, entry: &impl Serialize) -> Result<(), Error> {
        let path = self.path_to_write(name)?;
        jsonl::append(&path, entry).map_err(Error::writing(&path))
    }

    fn path_to_write(&self, name: &str) -> Result<PathBuf, Error> {
        fs::create_dir_all(&self.folder).map_err(Error::writing(&self.folder))?;
        Ok(self.folder.join(name))
    }
}
