//! The end of a round: its time, its medal, and how they compare.

use std::time::Duration;

use bevy_egui::egui::{Align2, Color32, Sense, Ui, vec2};
use horsepower_game::{Level, Medal, Outcome};

use super::theme::{BLUE, FADED, GREEN, LIGHT, RED, Theme, clock, medal_name_and_color, minutes};
use crate::play::records::Records;
use crate::play::round::Round;
use crate::play::session::{Choice, Session};

pub fn show(theme: &Theme, session: &Session, round: &Round, records: &Records) -> Option<Choice> {
    let (game, level) = (&round.game, round.game.level());
    let medal = (game.outcome() == Some(Outcome::Won)).then(|| level.medal_for(game.time()));
    let card = theme.card("results", theme.at_left(), 270.0, |ui| {
        theme.label(
            ui,
            format!("{}. {}", round.config.level + 1, level.name),
            16.0,
            LIGHT,
        );
        if let Some(medal) = medal {
            headline(theme, ui, medal, game.time());
            let (remark, color) = remark(round, records.previous_best);
            theme.label(ui, remark, 15.0, color);
        } else {
            theme.label(ui, "Out of time", 32.0, RED);
            let (penned, count) = (game.penned(), level.horse_count());
            theme.label(
                ui,
                format!("You penned {penned} of {count}. {}", level.briefing()),
                14.0,
                LIGHT,
            );
        }
        theme.space(ui, 6.0);
        times(theme, ui, level, records);
        if let Some(problem) = &records.problem {
            theme.label(ui, problem, 12.0, RED);
        }
        theme.space(ui, 8.0);
        theme.choices(ui, session)
    });
    card.inner
}

fn headline(theme: &Theme, ui: &mut Ui, medal: Medal, time: Duration) {
    let rect = theme.row(ui, 88.0, Sense::hover()).rect;
    let at = |x, y| rect.left_top() + vec2(x, y) * theme.scale;
    let (painter, (name, color)) = (ui.painter(), medal_name_and_color(medal));
    theme.medal(painter, at(32.0, 53.0), 29.0, Some(medal));
    painter.text(
        at(80.0, 10.0),
        Align2::LEFT_TOP,
        format!("{name} medal"),
        theme.font(20.0),
        color,
    );
    painter.text(
        at(80.0, 34.0),
        Align2::LEFT_TOP,
        clock(time),
        theme.font(40.0),
        LIGHT,
    );
}

fn remark(round: &Round, previous_best: Option<Duration>) -> (String, Color32) {
    let time = round.game.time();
    let gap = |best: Duration| format!("{:.2} s", best.abs_diff(time).as_secs_f32());
    match previous_best {
        _ if round.config.autopilot => ("The autopilot drove. Its time is not kept.".into(), BLUE),
        None => (
            "Your first win here. Next time, race your ghost.".into(),
            GREEN,
        ),
        Some(best) if time < best => (format!("A new best time, by {}!", gap(best)), GREEN),
        Some(best) => (format!("{} behind your best.", gap(best)), FADED),
    }
}

fn times(theme: &Theme, ui: &mut Ui, level: &Level, records: &Records) {
    const ROW_HEIGHT: f32 = 22.0;
    for medal in Medal::BEST_FIRST {
        let rect = theme.row(ui, ROW_HEIGHT, Sense::hover()).rect;
        theme.medal(
            ui.painter(),
            rect.left_center() + vec2(12.0, 1.5) * theme.scale,
            6.5,
            Some(medal),
        );
        let time = minutes(level.medal_time(medal));
        theme.two_texts(
            ui,
            rect,
            28.0,
            [medal_name_and_color(medal), (&time, LIGHT)],
        );
    }
    if let Some(best) = records.best_time(level) {
        let rect = theme.row(ui, ROW_HEIGHT, Sense::hover()).rect;
        theme.two_texts(ui, rect, 28.0, [("Your best", BLUE), (&clock(best), LIGHT)]);
    }
}
