//! A bar for each thread: its time in each stage, out of the whole frame.

use std::fmt::Write as _;
use std::time::Duration;

use egui::{Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::averages::{Averages, ThreadLoad};
use crate::widgets::{self, Blocks};
use crate::{Readings, format, theme};

/// More threads than this get further columns, so that the card stays small.
const MAX_ROWS: usize = 16;
const MAX_HEIGHT: f32 = 64.0;
const ROOMIEST_PITCH: f32 = 8.0;

/// A stage that has less of the threads' work than this is too thin to see, and is not named.
const NAMED_SHARE: f32 = 0.02;

pub(super) fn show(ui: &mut Ui, readings: &Readings, averages: &Averages) {
    let threads = &averages.threads;
    if threads.is_empty() {
        return;
    }
    let columns = threads.len().div_ceil(MAX_ROWS);
    let rows = threads.len().div_ceil(columns);
    let pitch = (MAX_HEIGHT / rows as f32).floor().min(ROOMIEST_PITCH);
    let gap = (pitch / 4.0).floor();
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), rows as f32 * pitch - gap),
        Sense::hover(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Time per thread"));

    let cell_size = vec2((rect.width() + gap) / columns as f32, pitch);
    let mut blocks = Blocks::new(ui);
    for (index, thread) in threads.iter().enumerate() {
        let corner = rect.min + cell_size * vec2((index / rows) as f32, (index % rows) as f32);
        let cell = Rect::from_min_size(corner, cell_size);
        blocks.add_stack(
            Rect::from_min_max(cell.min, cell.max - vec2(gap, gap)),
            stage_shares(thread, averages),
        );
        if response.hover_pos().is_some_and(|pointer| {
            cell.contains(pointer) && pointer.x < cell.right() && pointer.y < cell.bottom()
        }) {
            widgets::hint_at_pointer(&response, &describe(index, thread, readings, averages));
        }
    }
    blocks.paint(ui);
    legend(ui, readings, averages);
}

/// A thread's stages as shares of the frame, each with its colour.
pub(crate) fn stage_shares(
    thread: &ThreadLoad,
    averages: &Averages,
) -> impl Iterator<Item = (f32, Color32)> {
    let stages = thread.stages.iter().enumerate();
    stages.map(|(index, &time)| (averages.share_of_frame(time), theme::stage_color(index)))
}

/// The stages, each with the time that the mean thread spends in it.
pub(crate) fn legend(ui: &mut Ui, readings: &Readings, averages: &Averages) {
    let times = || (0..readings.stages.len()).map(|stage| averages.stage_time(stage));
    let least = times().sum::<Duration>().mul_f32(NAMED_SHARE);
    widgets::legend(ui, |ui| {
        for (index, time) in times().enumerate().filter(|&(_, time)| time >= least) {
            let label = format!(
                "{} {:.1} ms",
                readings.stages[index],
                format::milliseconds(time)
            );
            widgets::legend_entry(ui, theme::stage_color(index), label);
        }
    });
}

fn describe(index: usize, thread: &ThreadLoad, readings: &Readings, averages: &Averages) -> String {
    let busy_percent = averages.share_of_frame(thread.busy) * 100.0;
    let mut text = format!(
        "{}: busy for {busy_percent:.0}% of a frame",
        format::thread(index)
    );
    for (name, &time) in readings.stages.iter().zip(&thread.stages) {
        let _ = write!(text, "\n{name}: {}", format::time(time));
    }
    text
}
