//! A bar for each thread: its time in each stage, out of the whole frame.

use std::cmp::Reverse;
use std::fmt::Write as _;

use egui::{Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};

use crate::averages::{Averages, ThreadLoad};
use crate::widgets::{self, RectBatch};
use crate::{Readings, format, theme};

/// More threads than this get further columns, so that the summary stays small.
const MAX_ROWS: usize = 16;
const MAX_HEIGHT: f32 = 48.0;
const MAX_PITCH: f32 = 8.0;

/// The legend names this many of the longest stages, on a grid so that the summary keeps its height.
const LEGEND_COLUMNS: usize = 2;
const LEGEND_ENTRIES: usize = 4;
const LEGEND_PITCH: f32 = 14.0;

pub(super) fn show(ui: &mut Ui, readings: &Readings, averages: &Averages) {
    let threads = &averages.threads;
    if threads.is_empty() {
        return;
    }
    let columns = threads.len().div_ceil(MAX_ROWS);
    let rows = threads.len().div_ceil(columns);
    let pitch = (MAX_HEIGHT / rows as f32).floor().min(MAX_PITCH);
    let gap = (pitch / 4.0).round();
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), rows as f32 * pitch - gap),
        Sense::hover(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Time per thread"));

    let cell_size = vec2((rect.width() + gap) / columns as f32, pitch);
    let mut rects = RectBatch::new(ui);
    for (index, thread) in threads.iter().enumerate() {
        let corner = rect.min + cell_size * vec2((index / rows) as f32, (index % rows) as f32);
        let cell = Rect::from_min_size(corner, cell_size);
        rects.add_stack(
            Rect::from_min_max(cell.min, cell.max - vec2(gap, gap)),
            stage_shares(thread, averages),
        );
    }
    rects.paint(ui);
    if let Some(pointer) = response.hover_pos() {
        let cell = (pointer - rect.min) / cell_size;
        let index = cell.x as usize * rows + (cell.y as usize).min(rows - 1);
        if let Some(thread) = threads.get(index) {
            widgets::hint_at_pointer(&response, &describe(index, thread, readings, averages));
        }
    }
    short_legend(ui, readings, averages);
}

/// A thread's stages as shares of the frame, each with its colour.
pub(crate) fn stage_shares(
    thread: &ThreadLoad,
    averages: &Averages,
) -> impl Iterator<Item = (f32, Color32)> {
    let stages = thread.stages.iter().enumerate();
    stages.map(|(index, &time)| (averages.share_of_frame(time), theme::stage_color(index)))
}

/// `animate 19.7 ms`: the time that the mean thread spends in a stage.
pub(crate) fn stage_label(stage: usize, readings: &Readings, averages: &Averages) -> String {
    format!(
        "{} {}",
        readings.stages[stage],
        format::fixed_time(averages.stage_time(stage))
    )
}

fn short_legend(ui: &mut Ui, readings: &Readings, averages: &Averages) {
    let mut stages: Vec<_> = (0..readings.stages.len()).collect();
    stages.sort_by_cached_key(|&stage| Reverse(averages.stage_time(stage)));
    stages.truncate(LEGEND_ENTRIES);
    stages.sort_unstable();
    let rect = widgets::row(
        ui,
        stages.len().div_ceil(LEGEND_COLUMNS) as f32 * LEGEND_PITCH,
    );
    let size = vec2(rect.width() / LEGEND_COLUMNS as f32, LEGEND_PITCH);
    for (index, stage) in stages.into_iter().enumerate() {
        let corner = rect.min
            + size
                * vec2(
                    (index % LEGEND_COLUMNS) as f32,
                    (index / LEGEND_COLUMNS) as f32,
                );
        let label = stage_label(stage, readings, averages);
        widgets::legend_entry_at(
            ui,
            Rect::from_min_size(corner, size),
            theme::stage_color(stage),
            label,
        );
    }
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
