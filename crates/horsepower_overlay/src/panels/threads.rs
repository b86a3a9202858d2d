//! Where the main thread's frame goes, and a row for each job thread.

use std::time::Duration;

use egui::{Ui, vec2};
use horsepower_topology::Topology;

use crate::averages::{Averages, ThreadLoad};
use crate::summary::thread_bars;
use crate::table::{Column, Table};
use crate::widgets::RectBatch;
use crate::{Panel, View, format, theme, widgets};

const MAX_HEIGHT: f32 = 16.0 * theme::ROW_HEIGHT;
const BAR_COLUMN: usize = 3;

const TABLE: Table<9> = Table([
    Column::text("Thread", 74.0),
    Column::number("CPU", 36.0),
    Column::text("Class", 84.0),
    Column::text("", 120.0),
    Column::number("Busy", 60.0),
    Column::number("Spinning", 60.0),
    Column::number("Parked", 60.0),
    Column::number("Jobs", 44.0),
    Column::number("Steals", 44.0),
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
        TABLE.header(ui, None);
        TABLE.body(ui, averages.threads.len(), MAX_HEIGHT, |row, index| {
            let thread = &averages.threads[index];
            row.texts(theme::TEXT, cells(index, thread, &readings.topology));
            let spinning = (averages.share_of_frame(thread.spinning), theme::SLATE);
            let mut rects = RectBatch::new(row.ui);
            let track = row.cells[BAR_COLUMN].shrink2(vec2(0.0, 5.0));
            rects.add_stack(
                track,
                thread_bars::stage_shares(thread, averages).chain([spinning]),
            );
            rects.paint(row.ui);
        });
        widgets::legend(ui, |ui| {
            for stage in 0..readings.stages.len() {
                widgets::legend_entry(
                    ui,
                    theme::stage_color(stage),
                    thread_bars::stage_label(stage, readings, averages),
                );
            }
            widgets::legend_entry(ui, theme::SLATE, "spinning");
        });
        widgets::note(
            ui,
            "All per frame. The main thread's row counts only its time in the pool.",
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
        ("the crowd", frame.crowd, theme::TEXT),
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
            widgets::legend_entry(ui, color, format!("{name} {}", format::fixed_time(time)));
        }
    });
}

fn cells(index: usize, thread: &ThreadLoad, topology: &Topology) -> [String; 9] {
    let class = thread
        .cpu
        .and_then(|id| topology.cpu(id))
        .map(|cpu| format::class(topology, cpu.class));
    let unknown = || "–".to_owned();
    [
        format::thread(index),
        thread.cpu.map_or_else(unknown, |id| id.to_string()),
        class.unwrap_or_else(unknown),
        String::new(),
        format::fixed_time(thread.busy),
        format::fixed_time(thread.spinning),
        format::fixed_time(thread.parked),
        format::rate(thread.jobs),
        format::rate(thread.steals),
    ]
}
