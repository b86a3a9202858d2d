//! The menu of a paused round.

use super::theme::{FADED, GOLD, LIGHT, Theme, clock};
use crate::play::round::Round;
use crate::play::session::{Choice, Session};

pub fn show(theme: &Theme, session: &Session, round: &Round) -> Option<Choice> {
    let (game, level) = (&round.game, round.game.level());
    let card = theme.card("pause", theme.at_left(), 250.0, |ui| {
        theme.label(ui, "Paused", 30.0, GOLD);
        theme.label(
            ui,
            format!("{}. {}", round.config.level + 1, level.name),
            16.0,
            LIGHT,
        );
        let (penned, count) = (game.penned(), level.horse_count());
        theme.label(
            ui,
            format!("{penned} of {count} penned in {}", clock(game.time())),
            14.0,
            FADED,
        );
        theme.space(ui, 4.0);
        theme.label(ui, level.briefing(), 14.0, FADED);
        theme.space(ui, 8.0);
        theme.choices(ui, session)
    });
    card.inner
}
