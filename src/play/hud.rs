//! The count, the clock, the instructions and the end of a round.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{
    Align2, Area, Color32, Context, Frame, Id, Margin, RichText, TextWrapMode, Ui,
};
use bevy_horsepower::Handoff;
use horsepower_game::{Level, Outcome};
use horsepower_records::Home;

use super::round::Round;
use super::{Start, leave};

const INSTRUCTIONS: &str = "Drive the marked horses between the flags.  WASD or hold the mouse: ride   Shift: gallop   R: restart   N: next level   Esc: leave";

pub const INK: Color32 = Color32::from_rgb(26, 29, 34);
pub const PAPER: Color32 = Color32::from_rgb(244, 238, 226);
const FADED: Color32 = Color32::from_rgb(186, 182, 172);
pub const GOLD: Color32 = Color32::from_rgb(255, 190, 80);

/// What is known of this level's best time.
#[derive(Resource, Default)]
pub struct Best {
    before: Option<Duration>,
    is_kept: bool,
    /// What came of keeping this round's time.
    remark: Option<String>,
}

pub fn begin(world: &mut World, start: Start) {
    world.insert_resource(Best::default());
    let name = Level::ALL[start.level].name;
    // If the file cannot be read, the player hears of it when a time cannot be kept.
    let read = move || {
        Home::locate()
            .and_then(|home| home.best_times())
            .ok()?
            .get(name)
    };
    world
        .resource::<Handoff>()
        .run("read best time", read, move |before, world| {
            if world.resource::<Start>().level == start.level {
                world.resource_mut::<Best>().before = before;
            }
        });
}

pub fn keep_time(
    mut best: ResMut<Best>,
    round: Res<Round>,
    start: Res<Start>,
    handoff: Res<Handoff>,
) {
    if round.game.outcome() != Some(Outcome::Won) || start.autopilot || best.is_kept {
        return;
    }
    best.is_kept = true;
    let (name, time) = (round.game.level().name, round.game.time());
    let write = move || match Home::locate().and_then(|home| home.record_time(name, time)) {
        Ok(is_best) => is_best.then(|| "A new best time!".to_owned()),
        Err(error) => Some(format!(
            "The time was not kept: {:#}",
            anyhow::Error::from(error)
        )),
    };
    handoff.run("keep time", write, |remark, world| {
        world.resource_mut::<Best>().remark = remark
    });
}

fn clock(time: Duration) -> String {
    format!(
        "{}:{:02}.{}",
        time.as_secs() / 60,
        time.as_secs() % 60,
        time.subsec_millis() / 100
    )
}

fn text(text: impl Into<String>, size: f32, color: Color32) -> RichText {
    RichText::new(text).size(size).color(color)
}

fn card(ctx: &Context, name: &str, anchor: Align2, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(INK)
        .corner_radius(8)
        .inner_margin(Margin::symmetric(14, 7));
    let inset = anchor.to_sign() * -10.0;
    Area::new(Id::new(name))
        .anchor(anchor, inset)
        .show(ctx, |ui| {
            ui.style_mut().interaction.selectable_labels = false;
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            frame.show(ui, contents)
        });
}

pub fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    round: Res<Round>,
    start: Res<Start>,
    best: Res<Best>,
) -> Result {
    let (ctx, game) = (contexts.ctx_mut()?, &round.game);
    let level = game.level();
    card(ctx, "standing", Align2::RIGHT_TOP, |ui| {
        ui.label(text(
            format!(
                "Level {} of {}: {}",
                start.level + 1,
                Level::ALL.len(),
                level.name
            ),
            13.0,
            FADED,
        ));
        ui.label(text(
            format!("{} of {} penned", game.penned(), level.horse_count()),
            24.0,
            GOLD,
        ));
        ui.label(text(
            format!("{} of {}", clock(game.time()), clock(level.time_limit)),
            17.0,
            PAPER,
        ));
        if let Some(before) = best.before {
            ui.label(text(format!("Best {}", clock(before)), 13.0, FADED));
        }
    });
    let Some(outcome) = game.outcome() else {
        card(ctx, "instructions", Align2::CENTER_BOTTOM, |ui| {
            ui.label(text(INSTRUCTIONS, 13.0, PAPER));
        });
        return Ok(());
    };
    card(ctx, "outcome", Align2::CENTER_CENTER, |ui| {
        let won = outcome == Outcome::Won;
        let headline = if won {
            format!("All penned in {}", clock(game.time()))
        } else {
            "Out of time".into()
        };
        ui.label(text(headline, 30.0, GOLD));
        if let Some(remark) = &best.remark {
            ui.label(text(remark, 16.0, PAPER));
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let choices: &[_] = if won {
                &[("Next level (Enter)", 1), ("Again (R)", 0)]
            } else {
                &[("Again (Enter)", 0)]
            };
            for &(label, steps) in choices {
                if ui.button(text(label, 15.0, PAPER)).clicked() {
                    let next = start.skip(steps);
                    commands.queue(move |world: &mut World| next.begin(world));
                }
            }
            if ui.button(text("Leave (Esc)", 15.0, PAPER)).clicked() {
                commands.queue(leave);
            }
        });
    });
    Ok(())
}
