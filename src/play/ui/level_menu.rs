//! The title and the list of levels.

use bevy_egui::egui::{Align, Color32, Layout, Sense, Ui, vec2};
use horsepower_game::{Level, Medal};

use super::level_map;
use super::theme::{FADED, GOLD, LIGHT, RED, Theme, clock, medal_name_and_color, minutes};
use crate::play::records::Records;
use crate::play::round_config::RoundConfig;
use crate::play::session::{Choice, Session};

const LIST_WIDTH: f32 = 240.0;
const DETAILS_WIDTH: f32 = 240.0;
const GAP: f32 = 14.0;
const ROW_HEIGHT: f32 = 27.0;

pub fn show(theme: &Theme, session: &mut Session, records: &Records) -> Option<Choice> {
    let width = LIST_WIDTH + GAP + DETAILS_WIDTH;
    let card = theme.card("levels", theme.at_left(), width, |ui| {
        theme.label(ui, "Horsepower", 36.0, GOLD);
        theme.label(
            ui,
            "Drive the wild horses into the pen, against the clock.",
            15.0,
            LIGHT,
        );
        theme.space(ui, 8.0);
        let columns = ui.horizontal_top(|ui| {
            let size = |width: f32| vec2(width * theme.scale, 0.0);
            let down = Layout::top_down(Align::Min);
            let listed = ui.allocate_ui_with_layout(size(LIST_WIDTH), down, |ui| {
                list(theme, ui, session, records)
            });
            theme.space(ui, GAP - 3.0);
            let height = listed.response.rect.height();
            let detailed = ui.allocate_ui_with_layout(size(DETAILS_WIDTH), down, |ui| {
                details(theme, ui, session.selected, height)
            });
            listed.inner.or(detailed.inner)
        });
        if let Some(problem) = &records.problem {
            theme.label(ui, problem, 12.0, RED);
        }
        columns.inner
    });
    card.inner
}

/// A click selects a level, and a second click plays it.
fn list(theme: &Theme, ui: &mut Ui, session: &mut Session, records: &Records) -> Option<Choice> {
    let mut choice = None;
    for (index, level) in Level::all().iter().enumerate() {
        let (row, is_selected) = (
            theme.row(ui, ROW_HEIGHT, Sense::CLICK),
            index == session.selected,
        );
        if is_selected || row.hovered() {
            let fill = Color32::from_white_alpha(if is_selected { 30 } else { 12 });
            ui.painter().rect_filled(row.rect, 6.0 * theme.scale, fill);
        }
        let medal_at = row.rect.left_center() + vec2(15.0, 1.5) * theme.scale;
        theme.medal(ui.painter(), medal_at, 7.0, records.medal(level));
        let name = format!("{}. {}", index + 1, level.name);
        let best = records.best_time(level).map(clock).unwrap_or_default();
        let color = if is_selected { GOLD } else { LIGHT };
        theme.two_texts(ui, row.rect, 31.0, [(&name, color), (&best, FADED)]);
        if row.clicked() {
            choice = is_selected.then_some(play(index, false));
            session.selected = index;
        }
    }
    choice
}

fn details(theme: &Theme, ui: &mut Ui, index: usize, height: f32) -> Option<Choice> {
    const MAP_HEIGHT: f32 = 150.0;
    const BUTTONS_HEIGHT: f32 = 96.0;
    let (level, top) = (&Level::all()[index], ui.cursor().top());
    let map = theme.row(ui, MAP_HEIGHT, Sense::hover()).rect;
    level_map::paint(ui.painter(), map, level);
    let [gold, silver] = [Medal::Gold, Medal::Silver].map(|medal| {
        format!(
            "{} {}",
            medal_name_and_color(medal).0,
            minutes(level.medal_time(medal))
        )
    });
    theme.label(
        ui,
        format!("{} horses   {gold}   {silver}", level.horse_count()),
        13.0,
        GOLD,
    );
    theme.label(ui, level.briefing(), 14.0, LIGHT);
    // The buttons stay where they are, however long the briefing is.
    ui.add_space((top + height - BUTTONS_HEIGHT * theme.scale - ui.cursor().top()).max(0.0));
    let buttons = [
        ("Play", "Enter", play(index, false)),
        ("Watch the autopilot", "", play(index, true)),
        ("Back to the demo", "Esc", Choice::Leave),
    ];
    let clicked = buttons.map(|(label, key, choice)| {
        theme
            .button(ui, label, key, key == "Enter")
            .clicked()
            .then_some(choice)
    });
    clicked.into_iter().flatten().next()
}

fn play(level: usize, autopilot: bool) -> Choice {
    Choice::Play(RoundConfig { level, autopilot })
}
