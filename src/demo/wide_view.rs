//! Keeps the live count at what the wide view can hold. Another view culls horses, and so would
//! hold more.

use bevy::prelude::*;
use bevy_horsepower::{CountLimits, CrowdStats, CrowdSystems, CrowdTuning};
use horsepower_settings::Tuning;

use super::pause::Paused;
use crate::scene::camera::{CameraMode, Director, MoveCamera};

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (
            go_wide_on_a_change
                .after(CrowdSystems::Populate)
                .before(MoveCamera),
            limit_count.after(MoveCamera),
        ),
    );
}

/// Takes the camera from the user too, if the change is one that is meant to move the count.
fn go_wide_on_a_change(
    mut mode: ResMut<CameraMode>,
    mut director: ResMut<Director>,
    mut last: Local<Option<Tuning>>,
    tuning: Res<CrowdTuning>,
) {
    if last.as_ref() == Some(&**tuning) {
        return;
    }
    let Some(last) = last.replace(Tuning::clone(&tuning)) else {
        return;
    };
    let aims = |tuning: &Tuning| {
        (
            tuning.threads,
            tuning.target_fps,
            tuning.fixed_count.is_none(),
        )
    };
    if aims(&last) != aims(&tuning) && *mode != CameraMode::Game {
        mode.set_if_neq(CameraMode::Cinematic);
    }
    director.go_wide();
}

fn limit_count(
    mut limits: ResMut<CountLimits>,
    mode: Res<CameraMode>,
    director: Res<Director>,
    stats: Res<CrowdStats>,
    paused: Option<Res<Paused>>,
) {
    let is_cinematic = *mode == CameraMode::Cinematic;
    let is_free = *mode == CameraMode::Game || (is_cinematic && director.is_wide());
    // The user may stay in a view that is too slow, so there the count can still fall.
    limits.is_paused = paused.is_some() || (is_cinematic && !is_free && !director.is_hurrying());
    limits.ceiling =
        (!is_free && !limits.is_paused).then(|| limits.ceiling.unwrap_or(stats.frame.count));
}
