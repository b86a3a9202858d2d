//! The player's keyboard and mouse.

use bevy::input::ButtonInput;
use bevy::prelude::*;
use horsepower_game::{Input, Outcome};

use super::round::{Round, Seat};
use super::{Start, leave};
use crate::camera::{Pointer, Rig};

const WAYS: [([KeyCode; 2], Vec2); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], Vec2::Y),
    ([KeyCode::KeyS, KeyCode::ArrowDown], Vec2::NEG_Y),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec2::NEG_X),
    ([KeyCode::KeyD, KeyCode::ArrowRight], Vec2::X),
];

pub fn take_reins(
    mut commands: Commands,
    mut round: ResMut<Round>,
    mut leading: Local<bool>,
    start: Res<Start>,
    keys: Res<ButtonInput<KeyCode>>,
    pointer: Pointer,
    rig: Single<&Rig>,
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
            KeyCode::Escape => return commands.queue(leave),
            _ => continue,
        };
        let next = start.skip(steps);
        return commands.queue(move |world: &mut World| next.begin(world));
    }

    let pressed_on_ground =
        pointer.buttons.just_pressed(MouseButton::Left) && !pointer.is_over_overlay();
    *leading = pressed_on_ground || (*leading && pointer.buttons.pressed(MouseButton::Left));
    let sprint = keys.any_pressed([KeyCode::ShiftLeft, KeyCode::ShiftRight, KeyCode::Space]);
    let input = match leading.then(|| pointer.on_ground()).flatten() {
        Some(spot) => Input::toward(round.game.rider().motion.position, spot.xz(), sprint),
        None => {
            let held = WAYS.iter().filter(|(codes, _)| keys.any_pressed(*codes));
            Input {
                direction: rig.over_ground(held.map(|(_, way)| way).sum()),
                sprint,
            }
        }
    };
    match round.seat {
        Seat::Waiting if input.direction == Vec2::ZERO => {}
        Seat::Waiting | Seat::Player(_) => round.seat = Seat::Player(input),
        Seat::Script(_) => {}
    }
}
