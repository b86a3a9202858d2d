//! What the window shows while the CPU score runs.

use bevy::prelude::*;
use bevy_egui::egui::{
    Align2, Area, Color32, Frame, Id, Key, LayerId, ProgressBar, RichText, Ui, Vec2,
};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use horsepower_settings::format::plural;

use super::cpu_score::{CpuScoreRun, SharedProgress};

const BACKGROUND: Color32 = Color32::from_rgb(17, 20, 26);
const WIDTH: f32 = 380.0;
const TITLE_SIZE: f32 = 22.0;
const COUNT_SIZE: f32 = 40.0;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show.run_if(resource_exists::<CpuScoreRun>),
    );
}

fn show(mut contexts: EguiContexts, run: Res<CpuScoreRun>) -> Result {
    let area = Area::new(Id::new("cpu score")).anchor(Align2::CENTER_CENTER, Vec2::ZERO);
    let ctx = contexts.ctx_mut()?;
    // With nothing drawn, the window would have the colour of the fog.
    let background = ctx.layer_painter(LayerId::background());
    background.rect_filled(ctx.viewport_rect(), 0, BACKGROUND);
    area.fade_in(false).show(ctx, |ui| {
        ui.set_style(horsepower_overlay::style());
        Frame::window(ui.style()).inner_margin(24).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.spacing_mut().item_spacing.y = 10.0;
            ui.vertical_centered(|ui| contents(ui, &run.progress));
        });
    });
    Ok(())
}

fn contents(ui: &mut Ui, progress: &SharedProgress) {
    let step = progress.step();
    let (stage, stages_done) = if progress.uses_all_threads() {
        ("2 of 2: all threads", 1.0)
    } else {
        ("1 of 2: one thread", 0.0)
    };
    let horses = step
        .horses
        .map_or("…".into(), |horses| plural(horses as usize, "horse"));
    let accent = ui.visuals().selection.bg_fill;
    ui.label(RichText::new("Measuring the CPU score").size(TITLE_SIZE));
    ui.label(RichText::new(horses).size(COUNT_SIZE).color(accent));
    ui.add(ProgressBar::new((stages_done + step.share as f32) / 2.0).desired_height(8.0));
    if step.is_extended {
        ui.label(format!(
            "{stage}, with extra rounds because the machine is not steady"
        ));
    } else {
        ui.label(stage);
    }
    ui.weak("Drawing has stopped, so that the horses have the whole CPU. Leave the computer alone for a minute or two.");
    if ui.button("Cancel (Esc)").clicked() || ui.input(|input| input.key_pressed(Key::Escape)) {
        progress.cancel();
    }
}
