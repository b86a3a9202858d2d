//! The line of advice above the status bar.

use std::time::Duration;

use bevy::math::Vec2;
use bevy_egui::egui::{Align2, Color32, Rect, vec2};
use horsepower_game::{Lesson, Medal, StallionState};

use super::theme::{BLUE, FADED, GOLD, LIGHT, RED, Theme};
use crate::play::records::Records;
use crate::play::round::Round;

/// The briefing stays up for this long after the start.
const BRIEFING_TIME: Duration = Duration::from_secs(3);

struct Hint {
    text: String,
    color: Color32,
    footnote: Option<&'static str>,
}

/// The first level teaches until the player has gold on it.
pub fn lesson(round: &Round, records: &Records) -> Option<(Lesson, Vec2)> {
    let is_mastered = records.medal(round.game.level()) == Some(Medal::Gold);
    let teaches = round.config.level == 0 && !round.config.autopilot && !is_mastered;
    teaches.then(|| round.game.lesson())?
}

/// Shows a hint at the bottom of `field`, if there is one, and returns the room that it takes.
pub fn show(theme: &Theme, round: &Round, lesson: Option<Lesson>, field: Rect) -> Option<Rect> {
    const WIDEST: f32 = 720.0;
    let Hint {
        text,
        color,
        footnote,
    } = hint(round, lesson)?;
    let width_of = |text: &str, size| {
        let galley = theme
            .painter()
            .layout_no_wrap(text.into(), theme.font(size), color);
        galley.size().x / theme.scale + 2.0
    };
    let width = width_of(&text, 16.0).max(width_of(footnote.unwrap_or_default(), 13.0));
    let inset = field.bottom() - theme.ctx.content_rect().bottom() - 6.0 * theme.scale;
    let place = (Align2::CENTER_BOTTOM, vec2(0.0, inset));
    let card = theme.card("hint", place, width.min(WIDEST), |ui| {
        ui.vertical_centered(|ui| {
            theme.label(ui, text, 16.0, color);
            if let Some(footnote) = footnote {
                theme.label(ui, footnote, 13.0, FADED);
            }
        });
    });
    Some(card.response.rect)
}

fn hint(round: &Round, lesson: Option<Lesson>) -> Option<Hint> {
    let (game, level) = (&round.game, round.game.level());
    let (text, color, footnote) = if round.journey.is_some() {
        let who = if round.config.autopilot {
            "The autopilot is riding"
        } else {
            "Riding"
        };
        let text = format!("{who} to level {}, {}", round.config.level + 1, level.name);
        (
            text,
            GOLD,
            Some("A and D steer through the herd. Enter skips the ride."),
        )
    } else if round.config.autopilot {
        (
            "The autopilot is driving. Enter lets you play this level.".into(),
            BLUE,
            None,
        )
    } else if let Some(lesson) = lesson {
        let footnote = round
            .is_waiting()
            .then_some("The clock starts when you move.");
        (wording(lesson).into(), LIGHT, footnote)
    } else if game.time() < BRIEFING_TIME {
        let footnote = round
            .is_waiting()
            .then_some("The clock starts when you move.");
        (level.briefing().into(), LIGHT, footnote)
    } else if game
        .stallion()
        .is_some_and(|(_, state)| state != StallionState::Calm)
    {
        (
            "The stallion is breaking out! Gallop at him to head him off.".into(),
            RED,
            None,
        )
    } else if game.wolves().any(|wolf| wolf.is_busy) {
        (
            "A wolf is hunting! Ride at it, or send the dog with E.".into(),
            RED,
            None,
        )
    } else {
        return None;
    };
    Some(Hint {
        text,
        color,
        footnote,
    })
}

fn wording(lesson: Lesson) -> &'static str {
    match lesson {
        Lesson::Ride => {
            "Ride to the ring, with W A S D or the arrows, or by holding the mouse button."
        }
        Lesson::Approach => {
            "Horses move away from you. The ring is behind them, so they will go to the pen."
        }
        Lesson::GoRound => {
            "From here you would push them the wrong way. Hold Shift, and gallop round by the ring."
        }
        Lesson::Pen => "Nearly there. Push them between the flags.",
        _ => "They are moving. Follow the ring, to keep them between you and the flags.",
    }
}
