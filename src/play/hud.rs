//! The count, the clock, the instructions and the end of a round.

use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{
    Align2, Area, Color32, Context, Frame, Id, Margin, RichText, TextWrapMode, Ui,
};
use horsepower_game::{Level, Outcome};

use super::best_time::BestTime;
use super::round::Round;
use super::round_config::{ChangeRound, RoundConfig};

const INSTRUCTIONS: &str = "Drive the marked horses between the flags.  WASD or hold the mouse: ride   Shift: gallop   R: restart   N: next level   Esc: leave";

pub const DARK: Color32 = Color32::from_rgb(26, 29, 34);
pub const LIGHT: Color32 = Color32::from_rgb(244, 238, 226);
const FADED: Color32 = Color32::from_rgb(186, 182, 172);
pub const GOLD: Color32 = Color32::from_rgb(255, 190, 80);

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
        .fill(DARK)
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
    start: Res<RoundConfig>,
    best: Res<BestTime>,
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
            LIGHT,
        ));
        if let Some(before) = best.before {
            ui.label(text(format!("Best {}", clock(before)), 13.0, FADED));
        }
    });
    let Some(outcome) = game.outcome() else {
        card(ctx, "instructions", Align2::CENTER_BOTTOM, |ui| {
            ui.label(text(INSTRUCTIONS, 13.0, LIGHT));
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
            ui.label(text(remark, 16.0, LIGHT));
        }
        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let choices: &[_] = if won {
                &[("Next level (Enter)", 1), ("Again (R)", 0)]
            } else {
                &[("Again (Enter)", 0)]
            };
            for &(label, steps) in choices {
                if ui.button(text(label, 15.0, LIGHT)).clicked() {
                    commands.trigger(ChangeRound::Begin(start.skip(steps)));
                }
            }
            if ui.button(text("Leave (Esc)", 15.0, LIGHT)).clicked() {
                commands.trigger(ChangeRound::Leave);
            }
        });
    });
    Ok(())
}
