//! Saves what the user changes, for the next run.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{CrowdTuning, Handoff};
use horsepower_records::DataDir;
use horsepower_settings::Tuning;

use super::notice::notify;
use super::scores::LiveMeasurement;
use crate::run::RunEnd;
use crate::terminal::{describe, say};

/// A dragged slider changes in every frame, so saving waits until nothing has for this long.
const SAVE_DELAY: Duration = Duration::from_millis(500);

/// Settings that cannot be read or reset are no reason not to run.
pub fn load_settings(reset: bool) -> Tuning {
    let loaded = DataDir::locate().and_then(|data| {
        if reset {
            data.reset_settings()?;
        }
        data.load_settings()
    });
    let warn = |error| {
        say(format_args!(
            "warning: using default settings: {}",
            describe(error)
        ));
        None
    };
    loaded.unwrap_or_else(warn).unwrap_or_default()
}

#[derive(Resource)]
struct SavedSettings {
    saved: Tuning,
    /// The settings in force in the last frame, flags included.
    seen: Tuning,
    /// When the last change was made, until its save has been started.
    changed_at: Option<Duration>,
    file: Arc<SettingsFile>,
}

/// Shared with the background threads, and with the end of the run.
#[derive(Default)]
struct SettingsFile {
    unsaved: Mutex<Option<Tuning>>,
    /// Held while writing, so that an older save cannot land after a newer one.
    writing: Mutex<()>,
}

impl SettingsFile {
    /// The error is a sentence for the user.
    fn save(&self) -> Result<(), String> {
        let _writing = lock(&self.writing);
        let Some(settings) = lock(&self.unsaved).take() else {
            return Ok(());
        };
        DataDir::locate()
            .and_then(|data| data.save_settings(&settings))
            .map_err(|error| format!("The settings were not saved: {}", describe(error)))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn add_to(app: &mut App, saved: Tuning) {
    let file = Arc::<SettingsFile>::default();
    app.insert_resource(SavedSettings {
        saved,
        seen: Tuning::clone(app.world().resource::<CrowdTuning>()),
        changed_at: None,
        file: Arc::clone(&file),
    })
    // The thread counts of a sweep are not the user's choice.
    .add_systems(
        Last,
        save_changes.run_if(not(resource_exists::<LiveMeasurement>)),
    );
    let mut end = app.world_mut().resource_mut::<RunEnd>();
    end.at_exit(move || file.save().unwrap_or_else(say));
}

fn save_changes(
    settings: ResMut<SavedSettings>,
    tuning: Res<CrowdTuning>,
    handoff: Res<Handoff>,
    time: Res<Time<Real>>,
) {
    let SavedSettings {
        saved,
        seen,
        changed_at,
        file,
    } = settings.into_inner();
    if *seen != **tuning {
        saved.adopt_changes(seen, &tuning);
        seen.clone_from(&tuning);
        *lock(&file.unsaved) = Some(saved.clone());
        *changed_at = Some(time.elapsed());
    }
    let is_due = |at: &mut Duration| time.elapsed() - *at > SAVE_DELAY;
    if changed_at.take_if(is_due).is_some() {
        let file = Arc::clone(file);
        let save = move || file.save();
        handoff.run("save settings", save, |saved, world| {
            saved.unwrap_or_else(|notice| notify(world, notice));
        });
    }
}
