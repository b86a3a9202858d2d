//! Where the main thread's frame goes, and a row for each job thread.

use std::time::Duration;

use egui::{Ui, vec2};
use horsepower_topology::Topology;

use crate::averages::{Averages, ThreadLoad};
use crate::table::{Column, Table};
use crate::widgets::RectBatch;
use crate::{Panel, View, format, stages, theme, thread_bars, widgets};

/// The table takes the rest of the window, less this for the notes under it.
const NOTES_HEIGHT: f32 = 2.0 * theme::ROW_HEIGHT;
const MIN_TABLE_HEIGHT: f32 = 4.0 * theme::ROW_HEIGHT;
const BAR_COLUMN: usize = 3;

const TABLE: Table<9> = Table([
    Column::text("Thread", 74.0),
    Column::number("CPU", 36.0).hint("The logical CPU that it last ran on"),
    Column::text("Kind of core", 84.0),
    Column::text("", 68.0),
    Column::number("Working", 68.0).hint("Time spent running jobs"),
    Column::number("Waiting", 68.0).hint("Time spent awake, looking for a job"),
    Column::number("Asleep", 68.0).hint("Time with nothing to do, when its CPU is free"),
    Column::number("Jobs", 44.0).hint("The small pieces of work that it ran"),
    Column::number("Taken over", 64.0).hint("The jobs that it took from busier threads"),
]);

pub(crate) struct Threads;

impl<Host> Panel<Host> for Threads {
    fn title(&self) -> &str {
        "Threads"
    }

    fn width(&self) -> f32 {
        TABLE.width()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        let (readings, averages) = (view.readings, view.averages);
        main_thread(ui, averages);
        ui.separator();
        thread_bars::show(ui, readings, averages);
        widgets::legend(ui, |ui| {
            for (stage, name) in readings.stages.iter().enumerate() {
                let label = thread_bars::stage_label(stage, readings, averages);
                widgets::stage_entry(ui, name, label);
            }
        });
        ui.separator();
        TABLE.header(ui, None);
        let colors = stages::colors(readings);
        let height = (ui.available_height() - NOTES_HEIGHT).max(MIN_TABLE_HEIGHT);
        TABLE.body(ui, averages.by_kind.len(), height, |row, place| {
            let index = averages.by_kind[place];
            let thread = &averages.threads[index];
            row.texts(theme::TEXT, cells(index, thread, &readings.topology));
            let mut rects = RectBatch::new(row.ui);
            let track = row.cells[BAR_COLUMN].shrink2(vec2(0.0, 3.0));
            rects.add_stack(track, thread_bars::stage_shares(thread, averages, &colors));
            rects.paint(row.ui);
        });
        widgets::note(
            ui,
            "All figures are for one frame. The main thread's row counts only the work that threads share.",
        );
        for refusal in &readings.refusals {
            widgets::warning(ui, refusal);
        }
    }
}

fn main_thread(ui: &mut Ui, averages: &Averages) {
    let frame = &averages.frame;
    let rest = frame
        .total
        .saturating_sub(frame.crowd + frame.spawning + frame.render_wait);
    let parts: [(&str, Duration, _); 4] = [
        ("the horses", frame.crowd, theme::TEXT),
        ("adding and removing", frame.spawning, theme::MUTED),
        ("waiting for the renderer", frame.render_wait, theme::ALERT),
        ("all else", rest, theme::SLATE),
    ];
    widgets::key_value(ui, "A frame on the main thread", format::time(frame.total));
    let mut rects = RectBatch::new(ui);
    rects.add_stack(
        widgets::row(ui, 8.0),
        parts.map(|(_, time, color)| (averages.share_of_frame(time), color)),
    );
    rects.paint(ui);
    widgets::legend(ui, |ui| {
        for (name, time, color) in parts {
            widgets::legend_entry(ui, color, format!("{name} {}", format::time(time)));
        }
    });
}

fn cells(index: usize, thread: &ThreadLoad, topology: &Topology) -> [String; 9] {
    [
        format::thread(index),
        thread
            .cpu
            .map_or_else(|| "–".to_owned(), |id| id.to_string()),
        thread.kind.name(topology),
        String::new(),
        format::time(thread.busy),
        format::time(thread.spinning),
        format::time(thread.parked),
        format::rate(thread.jobs),
        format::rate(thread.steals),
    ]
}
