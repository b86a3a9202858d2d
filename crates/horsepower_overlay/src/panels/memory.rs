//! What the herd costs in memory, and what it sends to the GPU.

use egui::Ui;

use crate::widgets::{key_value, note};
use crate::{Panel, View, format};

pub(crate) struct Memory;

impl<Host> Panel<Host> for Memory {
    fn title(&self) -> &str {
        "Memory"
    }

    fn width(&self) -> f32 {
        260.0
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        let (readings, frame) = (view.readings, &view.averages.frame);
        key_value(
            ui,
            "One more horse",
            format::bytes(readings.bytes_per_horse),
        );
        key_value(
            ui,
            "All the horses",
            format::bytes(
                readings
                    .bytes_per_horse
                    .saturating_mul(readings.frame.count.into()),
            ),
        );
        note(ui, "The scene, the models and spare room take more.");
        ui.separator();
        let is_counted = readings.allocations_so_far > 0;
        key_value(
            ui,
            "Allocations a frame",
            if is_counted {
                format::rate(frame.allocations)
            } else {
                "not counted".to_owned()
            },
        );
        if is_counted && readings.crowd_allocations_so_far.is_some() {
            key_value(
                ui,
                "Of those, for the horses",
                format::rate(frame.crowd_allocations),
            );
        }
        note(ui, "An allocation is a request for more memory.");
        ui.separator();
        key_value(
            ui,
            "Sent to the GPU a frame",
            format::bytes(frame.upload_bytes),
        );
        key_value(
            ui,
            "Sent a second",
            format::bytes((frame.upload_bytes as f64 * frame.fps()) as u64),
        );
        key_value(ui, "Time to send it", format::time(frame.upload));
        ui.separator();
        key_value(ui, "Draw calls", format::count(readings.draw_calls.into()));
        key_value(ui, "Triangles", format::count(readings.triangles));
        note(ui, "A draw call is one batch of horses for the GPU.");
    }
}
