//! The herding game in the valley. Its rules are in `horsepower_game`.

mod camera;
mod canines;
mod field;
mod ghost;
mod input;
mod markers;
mod props;
mod records;
mod riders;
mod round;
mod round_config;
mod session;
mod transitions;
mod ui;

use bevy::prelude::*;
use bevy_egui::{EguiPreUpdateSet, EguiPrimaryContextPass};
use bevy_horsepower::{CrowdOverlay, CrowdSystems, OverlayAction};
use horsepower_overlay::Action;

use self::round::{AdvanceRound, Round};
pub use self::round_config::{GameStart, RoundConfig};
pub use self::session::Session;
use crate::scene::camera::MoveCamera;

const PLAY: &str = "Play";

/// Adds the game, and its button if there is an overlay. With a `start`, it opens at once.
pub fn add_to(app: &mut App, start: Option<GameStart>) {
    let (is_open, has_round) = (resource_exists::<Session>, resource_exists::<Round>);
    // A key can end the round, so what needs one is checked again after the keys.
    let before_round = (
        input::read_menu_keys.run_if(is_open),
        transitions::ride_on_by_autopilot.run_if(has_round),
        (input::pause_on_losing_focus, input::steer, input::send_dog).run_if(has_round),
    );
    let after_round = (
        (
            ghost::advance,
            transitions::show_results,
            riders::follow_mounts,
            markers::follow_horses,
            canines::animate,
            field::swing_gate,
        )
            .chain()
            .run_if(has_round),
        camera::move_camera.run_if(is_open),
        field::set_hour,
    );
    app.add_plugins(round::plugin)
        .init_resource::<records::Records>()
        .init_resource::<camera::Framing>()
        .add_observer(transitions::on_choice)
        .add_systems(
            PreUpdate,
            input::keep_f1_from_overlay
                .run_if(is_open)
                .after(EguiPreUpdateSet::ProcessInput)
                .before(EguiPreUpdateSet::BeginPass),
        )
        .add_systems(
            Update,
            (
                before_round.chain().before(CrowdSystems::Populate),
                after_round.chain().after(AdvanceRound).before(MoveCamera),
            ),
        )
        .add_systems(EguiPrimaryContextPass, ui::show.run_if(is_open));
    if let Some(mut overlay) = app.world_mut().get_resource_mut::<CrowdOverlay>() {
        overlay.add_button(PLAY, "Drive horses into a pen, against the clock");
        app.add_systems(Update, open_on_button.before(CrowdSystems::Populate));
    }
    if let Some(start) = start {
        app.add_systems(Startup, move |world: &mut World| {
            transitions::open(world, start)
        });
    }
}

/// In the game, the button only puts the overlay away.
fn open_on_button(
    mut commands: Commands,
    mut actions: MessageReader<OverlayAction>,
    mut overlay: ResMut<CrowdOverlay>,
    session: Option<Res<Session>>,
) {
    if actions
        .read()
        .any(|action| **action == Action::Button(PLAY))
    {
        overlay.set_visible(false);
        if session.is_none() {
            commands.queue(|world: &mut World| transitions::open(world, GameStart::LevelMenu));
        }
    }
}
