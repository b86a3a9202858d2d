//! The overlay's settings, remembered from run to run.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{CrowdTuning, Handoff};
use horsepower_overlay::Tuning;
use horsepower_records::Home;

use super::notify;
use crate::commands::say;
use crate::run::Ending;

/// A dragged slider changes in every frame, so saving waits for this much quiet.
const SETTLE: Duration = Duration::from_millis(500);

#[derive(Resource)]
pub struct Memory {
    remembered: Tuning,
    /// The settings in force when they were last looked at, flags included.
    seen: Tuning,
    /// When the last unsaved change was made.
    changed_at: Option<Duration>,
}

impl Memory {
    /// Settings that cannot be read are no reason not to run.
    pub fn recall() -> Self {
        let stored = Home::locate()
            .and_then(|home| home.load_settings::<Tuning>())
            .unwrap_or_else(|error| {
                say(format_args!(
                    "warning: using default settings: {:#}",
                    anyhow::Error::from(error)
                ));
                None
            });
        Self {
            remembered: stored.unwrap_or_default(),
            seen: default(),
            changed_at: None,
        }
    }

    pub fn tuning(&self) -> &Tuning {
        &self.remembered
    }

    pub fn add_to(mut self, app: &mut App) {
        self.seen = Tuning::clone(app.world().resource::<CrowdTuning>());
        app.insert_resource(self)
            .add_systems(Last, remember.after(super::recent::Ends));
    }
}

fn remember(
    mut memory: ResMut<Memory>,
    tuning: Res<CrowdTuning>,
    handoff: Res<Handoff>,
    time: Res<Time<Real>>,
    ending: Res<Ending>,
) {
    let Memory {
        remembered,
        seen,
        changed_at,
    } = &mut *memory;
    if *seen != **tuning {
        remembered.adopt_changes(seen, &tuning);
        seen.clone_from(&tuning);
        *changed_at = Some(time.elapsed());
    }
    let is_ending = !Ending::is_far_off(ending);
    if changed_at
        .take_if(|at| is_ending || time.elapsed() - *at > SETTLE)
        .is_some()
    {
        let settings = remembered.clone();
        let save = move || Home::locate().and_then(|home| home.save_settings(&settings));
        handoff.run("save settings", save, |saved, world| {
            if let Err(error) = saved {
                notify(
                    world,
                    format!(
                        "The settings were not saved: {:#}",
                        anyhow::Error::from(error)
                    ),
                );
            }
        });
    }
}
