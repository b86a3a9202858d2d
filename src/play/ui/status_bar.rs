//! The count and the clock, along the bottom of the screen.

use std::time::Duration;

use bevy_egui::egui::{Align2, Color32, Rect, Sense, vec2};

use super::theme::{
    BLUE, FADED, GREEN, LIGHT, ORANGE, RED, Theme, clock, medal_name_and_color, minutes,
};
use crate::play::ghost::Ghost;
use crate::play::records::Records;
use crate::play::round::Round;

/// The clock turns red when this much time is left.
const LAST_MOMENTS: Duration = Duration::from_secs(15);

/// A figure under its caption. Its width is fixed, so that nothing moves as it changes.
struct Cell {
    caption: String,
    value: String,
    color: Color32,
    width: f32,
}

fn cell(caption: impl Into<String>, value: impl Into<String>, color: Color32, width: f32) -> Cell {
    let (caption, value) = (caption.into(), value.into());
    Cell {
        caption,
        value,
        color,
        width,
    }
}

/// Returns the room that it takes.
pub fn show(theme: &Theme, round: &Round, ghost: Option<&Ghost>, records: &Records) -> Rect {
    let cells = cells(round, ghost, records);
    let width = cells.iter().map(|cell| cell.width).sum();
    let place = (Align2::CENTER_BOTTOM, vec2(0.0, -8.0 * theme.scale));
    let card = theme.card("status", place, width, |ui| {
        let mut corner = theme.row(ui, 38.0, Sense::hover()).rect.left_top();
        for Cell {
            caption,
            value,
            color,
            width,
        } in cells
        {
            let painter = ui.painter();
            painter.text(corner, Align2::LEFT_TOP, caption, theme.font(12.0), FADED);
            let below = corner + vec2(0.0, 14.0 * theme.scale);
            painter.text(below, Align2::LEFT_TOP, value, theme.font(21.0), color);
            corner.x += width * theme.scale;
        }
    });
    card.response.rect
}

fn cells(round: &Round, ghost: Option<&Ghost>, records: &Records) -> Vec<Cell> {
    let (game, level) = (&round.game, round.game.level());
    let title = format!("{}. {}", round.config.level + 1, level.name);
    let penned = format!("{} of {} penned", game.penned(), level.horse_count());
    let is_late = game.time() + LAST_MOMENTS > level.time_limit;
    let medal = level.medal_for(game.time());
    let (medal_name, medal_color) = medal_name_and_color(medal);
    let mut cells = vec![
        cell(title, penned, ORANGE, 190.0),
        cell(
            format!("Time, of {}", minutes(level.time_limit)),
            clock(game.time()),
            if is_late { RED } else { LIGHT },
            96.0,
        ),
        cell(
            format!("{medal_name} within"),
            minutes(level.medal_time(medal)),
            medal_color,
            92.0,
        ),
    ];
    if let Some(ghost) = ghost {
        let standing = format!("{} penned", ghost.game.penned());
        cells.push(cell(
            format!("Ghost, {}", clock(ghost.time)),
            standing,
            BLUE,
            124.0,
        ));
    } else if let Some(best) = records.best_time(level) {
        cells.push(cell("Your best", clock(best), BLUE, 84.0));
    }
    cells.extend(game.dog().map(|dog| match dog.is_busy {
        true => cell("Dog", "At work", FADED, 100.0),
        false => cell("Dog", "E sends", GREEN, 100.0),
    }));
    cells.push(cell("Keys", "F1", FADED, 28.0));
    cells
}
