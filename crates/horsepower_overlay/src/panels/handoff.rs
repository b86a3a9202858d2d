//! How long background work waited to get back onto the main thread.

use egui::Ui;

use crate::table::{Column, Table};
use crate::{Panel, View, format, theme, widgets};

const MAX_HEIGHT: f32 = 10.0 * theme::ROW_HEIGHT;

const TABLE: Table<3> = Table([
    Column::text("Task, newest first", 160.0),
    Column::number("Wait", 84.0),
    Column::number("Frames", 56.0).hint("The frames that ended while it waited"),
]);

pub(crate) struct Handoff;

impl<Host> Panel<Host> for Handoff {
    fn title(&self) -> &str {
        "Hand-off"
    }

    fn width(&self) -> f32 {
        TABLE.width()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        widgets::note(
            ui,
            "Slow tasks, such as saving a file, run in the background. This is how long each result then waited for the main thread.",
        );
        let hops = &view.readings.hops;
        let mut delays: Vec<_> = hops.iter().map(|hop| hop.delay).collect();
        delays.sort_unstable();
        let Some(&worst) = delays.last() else {
            ui.label("No task has finished yet.");
            return;
        };
        let same_frame_hops = hops.iter().filter(|hop| hop.frames == 0).count();
        widgets::key_value(
            ui,
            "Within the same frame",
            format!("{same_frame_hops} of {}", hops.len()),
        );
        widgets::key_value(ui, "Typical wait", format::time(delays[delays.len() / 2]));
        widgets::key_value(ui, "Longest wait", format::time(worst));
        ui.separator();
        TABLE.header(ui, None);
        TABLE.body(ui, hops.len(), MAX_HEIGHT, |row, index| {
            let hop = hops[hops.len() - 1 - index];
            let color = if hop.frames == 0 {
                theme::TEXT
            } else {
                theme::ACCENT
            };
            row.texts(
                color,
                [
                    hop.name.to_owned(),
                    format::time(hop.delay),
                    hop.frames.to_string(),
                ],
            );
        });
    }
}
