//! The herding game in the valley. Its rules are in `horsepower_game`.

mod best_time;
mod field;
mod hud;
mod input;
mod offscreen_indicator;
mod round;
mod round_config;
mod transitions;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_horsepower::{CrowdOverlay, CrowdSystems, OverlayAction};
use horsepower_overlay::Action;

pub use self::round::Round;
use self::round_config::ChangeRound;
pub use self::round_config::RoundConfig;
use crate::scene::camera::MoveCamera;

const PLAY: &str = "Play";

/// Adds the game, and its button if there is an overlay. With a `start`, it begins at once.
pub fn add_to(app: &mut App, start: Option<RoundConfig>) {
    let playing = resource_exists::<Round>;
    app.add_plugins(round::plugin)
        .add_observer(transitions::change_round)
        .add_systems(
            Update,
            (
                input::read_input.before(CrowdSystems::Populate),
                (field::move_rider_and_markers, field::follow_rider)
                    .after(CrowdSystems::Steer)
                    .before(MoveCamera),
                best_time::save.after(CrowdSystems::Steer),
            )
                // Each checks for itself, because a key can end the round in mid-frame.
                .distributive_run_if(playing),
        )
        .add_systems(
            EguiPrimaryContextPass,
            (offscreen_indicator::show, hud::show)
                .chain()
                .run_if(playing),
        );
    if let Some(mut overlay) = app.world_mut().get_resource_mut::<CrowdOverlay>() {
        overlay.add_button(PLAY, "Drive a band of horses into a pen");
        app.add_systems(Update, begin_on_button);
    }
    if let Some(start) = start {
        let begin = move |mut commands: Commands| commands.trigger(ChangeRound::Begin(start));
        app.add_systems(Startup, begin);
    }
}

fn begin_on_button(
    mut commands: Commands,
    mut actions: MessageReader<OverlayAction>,
    mut overlay: ResMut<CrowdOverlay>,
) {
    if actions
        .read()
        .any(|action| **action == Action::Button(PLAY))
    {
        overlay.set_visible(false);
        commands.trigger(ChangeRound::Begin(RoundConfig {
            level: 0,
            autopilot: false,
        }));
    }
}
