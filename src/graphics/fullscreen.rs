//! The fullscreen setting, and its key.

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RawHandleWrapper, WindowMode};
use bevy_horsepower::CrowdTuning;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (toggle, apply).chain());
}

fn toggle(keys: Res<ButtonInput<KeyCode>>, mut tuning: ResMut<CrowdTuning>) {
    if keys.just_pressed(KeyCode::F11) {
        tuning.fullscreen = !tuning.fullscreen;
    }
}

/// The window opens at its ordinary size first, so that it has one to come back to.
fn apply(
    tuning: Res<CrowdTuning>,
    window: Single<&mut Window, (With<PrimaryWindow>, With<RawHandleWrapper>)>,
) {
    let mode = if tuning.fullscreen {
        WindowMode::BorderlessFullscreen(MonitorSelection::Current)
    } else {
        WindowMode::Windowed
    };
    let window = window.into_inner();
    window
        .map_unchanged(|window| &mut window.mode)
        .set_if_neq(mode);
}
