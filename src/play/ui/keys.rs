//! The list of the game's keys.

use bevy_egui::egui::Sense;

use super::theme::{GOLD, LIGHT, Theme};
use crate::play::session::Choice;

const KEYS: [(&str, &str); 12] = [
    ("W A S D, or the arrows", "Ride"),
    ("Hold the left button", "Ride to the pointer"),
    ("Shift or Space", "Gallop"),
    ("E", "Send the dog where it is needed"),
    ("Right click", "Send the dog there"),
    ("Right drag, wheel", "Turn and zoom the view"),
    ("Esc or P", "Pause"),
    ("R, R", "Start again"),
    ("N, N", "Next level"),
    ("Enter", "Skip the ride to a field"),
    ("H", "Show the timings"),
    ("F11", "Fullscreen"),
];

pub fn show(theme: &Theme) -> Option<Choice> {
    let card = theme.card("keys", theme.at_left(), 370.0, |ui| {
        theme.label(ui, "Keys", 30.0, GOLD);
        for (keys, effect) in KEYS {
            let rect = theme.row(ui, 22.0, Sense::hover()).rect;
            theme.two_texts(ui, rect, 0.0, [(keys, GOLD), (effect, LIGHT)]);
        }
        theme.space(ui, 8.0);
        theme.button(ui, "Back", "F1", true).clicked()
    });
    card.inner.then_some(Choice::ToggleKeys)
}
