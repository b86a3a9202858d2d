//! The overlay's Model panel: what was guessed about the model, and controls to correct it.

use arboard::Clipboard;
use bevy::prelude::World;
use bevy_egui::egui::{ComboBox, DragValue, Grid, Label, RichText, ScrollArea, Ui};
use bevy_horsepower::{Facing, Model, Overrides, Panel, View};
use horsepower_anim::{Origin, Report, RoleReport};

use super::model_edit;
use crate::config::{HerdModel, model_flags};
use crate::terminal::say;

const CLIP_WIDTH: f32 = 150.0;
const NOTES_HEIGHT: f32 = 120.0;

#[derive(Default)]
pub struct ModelPanel {
    /// X11 forgets what was copied when this is dropped.
    clipboard: Option<Clipboard>,
}

impl Panel<World> for ModelPanel {
    fn title(&self) -> &'static str {
        "Model"
    }

    fn width(&self) -> f32 {
        400.0
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, World>) {
        let model = view.host.resource::<HerdModel>();
        let (report, mut overrides) = (model.report(), model_edit::wanted(view.host).clone());
        ui.add(Label::new(model.summary.to_string()).truncate());
        Grid::new("model").show(ui, |ui| {
            height_and_facing(ui, report, &mut overrides);
            for chosen in &report.roles {
                role(ui, &model.source, chosen, &mut overrides);
            }
        });
        if !report.notes.is_empty() {
            ui.separator();
            ScrollArea::vertical()
                .max_height(NOTES_HEIGHT)
                .show(ui, |ui| {
                    for note in &report.notes {
                        ui.add(Label::new(note).wrap());
                    }
                });
        }
        ui.separator();
        self.flags(ui, model, &mut overrides);

        model_edit::want(view.host, overrides);
        // Each bake starts the herd again, so it waits for the end of a drag.
        if !ui.input(|input| input.pointer.any_down()) {
            model_edit::apply(view.host);
        }
    }
}

impl ModelPanel {
    fn flags(&mut self, ui: &mut Ui, model: &HerdModel, overrides: &mut Overrides) {
        let flags = model_flags(model.file.as_deref(), overrides);
        if flags.is_empty() {
            ui.weak("Drop a glTF file on the window to use your own model.");
            return;
        }
        ui.add(Label::new(RichText::new(&flags).monospace()).wrap());
        ui.horizontal(|ui| {
            if ui.button("Copy flags").clicked() {
                let copied = Clipboard::new()
                    .and_then(|clipboard| self.clipboard.insert(clipboard).set_text(&flags));
                if let Err(error) = copied {
                    say(format_args!("Cannot copy `{flags}`: {error}"));
                }
            }
            if ui.button("Guess again").clicked() {
                let clip_files = std::mem::take(&mut overrides.clip_files);
                *overrides = Overrides::default();
                overrides.clip_files = clip_files;
            }
        });
    }
}

fn height_and_facing(ui: &mut Ui, report: &Report, overrides: &mut Overrides) {
    ui.label("Height");
    if let Some(height_m) = number(
        ui,
        overrides.height_m.unwrap_or(report.height_m),
        100.0,
        " m",
    ) {
        overrides.height_m = Some(height_m);
    }
    ui.weak(report.height_from.to_string());
    ui.end_row();

    ui.label("Facing");
    ui.horizontal(|ui| {
        let shown = overrides.facing.unwrap_or(report.facing);
        for facing in Facing::ALL {
            if ui
                .selectable_label(facing == shown, facing.to_string())
                .clicked()
            {
                overrides.facing = Some(facing);
            }
        }
    });
    ui.weak(report.facing_from.to_string());
    ui.end_row();
}

fn role(ui: &mut Ui, model: &Model, chosen: &RoleReport, overrides: &mut Overrides) {
    let role = chosen.role;
    ui.label(role.to_string());
    let shown = match (&chosen.clip, chosen.held_phase) {
        (Some(clip), None) => clip.clone(),
        (Some(clip), Some(_)) => format!("{clip}, held"),
        (None, _) => "(rest pose)".to_owned(),
    };
    let list = ComboBox::from_id_salt(role)
        .selected_text(shown)
        .width(CLIP_WIDTH)
        .truncate();
    let list = list.show_ui(ui, |ui| {
        if ui
            .selectable_label(chosen.clip_from != Origin::Override, "Guess")
            .clicked()
        {
            overrides.clips.remove(&role);
        }
        let given = (overrides.clips.get(&role)).and_then(|clip| model.find_clip(clip).ok());
        for (index, clip) in model.clips().iter().enumerate() {
            if ui
                .selectable_label(given == Some(index), &clip.name)
                .clicked()
            {
                overrides.clips.insert(role, flag_value(model, index));
            }
        }
    });
    list.response.on_hover_text(chosen.clip_from.to_string());
    ui.horizontal(|ui| {
        if role.is_gait() {
            let speed_mps = overrides.speeds_mps.get(&role).unwrap_or(&chosen.speed_mps);
            if let Some(speed_mps) = number(ui, *speed_mps, 50.0, " m/s") {
                overrides.speeds_mps.insert(role, speed_mps);
            }
            ui.weak(chosen.speed_from.to_string());
        }
    });
    ui.end_row();
}

/// A clip's name or, if that is not its alone or a shell might misread it, its index.
fn flag_value(model: &Model, clip: usize) -> String {
    let name = &model.clips()[clip].name;
    let is_plain = name
        .chars()
        .all(|letter| letter.is_alphanumeric() || " _-.|:".contains(letter));
    if is_plain && model.find_clip(name).ok() == Some(clip) {
        name.clone()
    } else {
        clip.to_string()
    }
}

/// The new value, if the user changed it.
fn number(ui: &mut Ui, mut value: f32, most: f32, unit: &str) -> Option<f32> {
    let step = 0.01 * value.max(0.1);
    let field = DragValue::new(&mut value)
        .range(0.01..=most)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(step)
        .max_decimals(2)
        .suffix(unit);
    ui.add(field).changed().then_some(value)
}
