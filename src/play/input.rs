//! The player's keyboard and mouse.

use bevy::input::ButtonInput;
use bevy::prelude::*;
use horsepower_game::{Input, Outcome};

use super::round::{RiderControl, Round};
use super::round_config::{ChangeRound, RoundConfig};
use crate::scene::camera::{OrbitCamera, Pointer};

const DIRECTION_KEYS: [([KeyCode; 2], Vec2); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], Vec2::Y),
    ([KeyCode::KeyS, KeyCode::ArrowDown], Vec2::NEG_Y),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec2::NEG_X),
    ([KeyCode::KeyD, KeyCode::ArrowRight], Vec2::X),
];

pub fn read_input(
    mut commands: Commands,
    mut round: ResMut<Round>,
    mut follows_pointer: Local<bool>,
    start: Res<RoundConfig>,
    keys: Res<ButtonInput<KeyCode>>,
    pointer: Pointer,
    orbit: Single<&OrbitCamera>,
) {
    if pointer.is_typing() {
        return;
    }
    let outcome = round.game.outcome();
    for key in keys.get_just_pressed() {
        let steps = match key {
            KeyCode::KeyR => 0,
            KeyCode::KeyN => 1,
            KeyCode::KeyP => -1,
            KeyCode::Enter if outcome.is_some() => isize::from(outcome == Some(Outcome::Won)),
            KeyCode::Escape => return commands.trigger(ChangeRound::Leave),
            _ => continue,
        };
        return commands.trigger(ChangeRound::Begin(start.skip(steps)));
    }

    let pressed_on_ground =
        pointer.buttons.just_pressed(MouseButton::Left) && !pointer.is_over_overlay();
    *follows_pointer =
        pressed_on_ground || (*follows_pointer && pointer.buttons.pressed(MouseButton::Left));
    let sprint = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight, KeyCode::Space]);
    let input = match follows_pointer.then(|| pointer.on_ground()).flatten() {
        Some(spot) => Input::toward(round.game.rider().motion.position, spot.xz(), sprint),
        None => {
            let held = DIRECTION_KEYS
                .iter()
                .filter(|(codes, _)| keys.any_pressed(*codes));
            Input {
                direction: orbit.over_ground(held.map(|(_, direction)| direction).sum()),
                sprint,
            }
        }
    };
    match round.control {
        RiderControl::Waiting if input.direction == Vec2::ZERO => {}
        RiderControl::Waiting | RiderControl::Player(_) => {
            round.control = RiderControl::Player(input)
        }
        RiderControl::Script(_) => {}
    }
}
