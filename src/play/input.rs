//! The player's keyboard and mouse.

use bevy::input::ButtonInput;
use bevy::prelude::*;
use bevy::window::WindowFocused;
use bevy_egui::{EguiInput, egui};
use horsepower_game::Input;

use super::round::Round;
use super::session::{Screen, Session};
use crate::scene::camera::{OrbitCamera, Pointer};

const DIRECTION_KEYS: [([KeyCode; 2], Vec2); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], Vec2::Y),
    ([KeyCode::KeyS, KeyCode::ArrowDown], Vec2::NEG_Y),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec2::NEG_X),
    ([KeyCode::KeyD, KeyCode::ArrowRight], Vec2::X),
];
const GALLOP_KEYS: [KeyCode; 3] = [KeyCode::ShiftLeft, KeyCode::ShiftRight, KeyCode::Space];

/// A right press that moves further than this turns the camera, and does not send the dog.
const CLICK_SLOP_PX: f32 = 4.0;

pub fn read_menu_keys(
    mut commands: Commands,
    mut session: ResMut<Session>,
    round: Option<Res<Round>>,
    keys: Res<ButtonInput<KeyCode>>,
    pointer: Pointer,
) {
    if pointer.is_typing() {
        return;
    }
    let is_at_stake = round.is_some_and(|round| round.is_at_stake());
    let mut pressed = keys.get_just_pressed();
    if let Some(choice) = pressed.find_map(|&key| session.press(key, is_at_stake)) {
        commands.trigger(choice);
    }
}

pub fn steer(
    mut round: ResMut<Round>,
    mut follows_pointer: Local<bool>,
    session: Res<Session>,
    keys: Res<ButtonInput<KeyCode>>,
    pointer: Pointer,
    orbit: Single<&OrbitCamera>,
) {
    let pressed_on_ground =
        pointer.buttons.just_pressed(MouseButton::Left) && !pointer.is_over_overlay();
    *follows_pointer =
        pressed_on_ground || (*follows_pointer && pointer.buttons.pressed(MouseButton::Left));
    let sprint = keys.any_pressed(GALLOP_KEYS);
    round.input.riding = if !session.is_riding() || pointer.is_typing() {
        Input::default()
    } else if let Some(spot) = follows_pointer.then(|| pointer.on_ground()).flatten() {
        Input::toward(round.rider().position, spot.xz(), sprint)
    } else {
        let held = (DIRECTION_KEYS.iter()).filter(|(codes, _)| keys.any_pressed(*codes));
        Input {
            direction: orbit.over_ground(held.map(|(_, direction)| direction).sum()),
            sprint,
        }
    };
}

pub fn send_dog(
    mut round: ResMut<Round>,
    mut pressed_at: Local<Option<Vec2>>,
    session: Res<Session>,
    keys: Res<ButtonInput<KeyCode>>,
    pointer: Pointer,
) {
    let can_send = session.is_riding() && round.journey.is_none() && round.game.dog().is_some();
    if pointer.buttons.just_pressed(MouseButton::Right) && !pointer.is_over_overlay() {
        *pressed_at = pointer.position();
    }
    pressed_at.take_if(|start| {
        pointer
            .position()
            .is_none_or(|at| at.distance(*start) > CLICK_SLOP_PX)
    });
    let is_clicked =
        pointer.buttons.just_released(MouseButton::Right) && pressed_at.take().is_some();
    if can_send && is_clicked {
        round.input.dog_order = pointer.on_ground().map(Vec3Swizzles::xz);
    } else if can_send && keys.just_pressed(KeyCode::KeyE) && !pointer.is_typing() {
        round.input.dog_order = round.game.dog_target();
    }
}

pub fn pause_on_losing_focus(
    mut changes: MessageReader<WindowFocused>,
    mut session: ResMut<Session>,
    round: Res<Round>,
) {
    let is_lost = changes.read().last().is_some_and(|change| !change.focused);
    if is_lost && session.is_riding() && round.is_at_stake() {
        *session = Session::on(Screen::Paused);
    }
}

/// The overlay would answer F1 with the demo's keys.
pub fn keep_f1_from_overlay(mut inputs: Query<&mut EguiInput>) {
    for mut input in &mut inputs {
        (input.events).retain(|event| {
            !matches!(
                event,
                egui::Event::Key {
                    key: egui::Key::F1,
                    ..
                }
            )
        });
    }
}
