//! A bar for each thread, split by stage and grouped by kind of core.
//!
//! The busiest thread sets the scale. Against the whole frame, the bars would be slivers whenever
//! the GPU is the limit.

use std::fmt::Write as _;

use egui::{Align, Color32, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use horsepower_topology::Topology;

use crate::averages::{Averages, ThreadLoad};
use crate::core_kind::CoreKind;
use crate::widgets::{self, RectBatch};
use crate::{Readings, format, stages, theme};

/// The same for any number of threads, so that nothing moves while the slider is dragged.
const BARS_HEIGHT: f32 = 56.0;
const LABEL_HEIGHT: f32 = 14.0;
/// Bars that would be closer together than this go in more rows.
const MIN_PITCH: f32 = 5.0;
const MAX_ROWS: usize = 3;
const ROW_GAP: f32 = 2.0;
const GROUP_GAP: f32 = 8.0;
/// A bar this wide has room for its thread's name.
const NAMED_BAR_WIDTH: f32 = 48.0;
/// Room for “16 on performance cores”.
const LONG_LABEL_WIDTH: f32 = 140.0;

/// The threads on one kind of core.
struct Group<'a> {
    threads: &'a [usize],
    kind: CoreKind,
    label: String,
    /// Room for the label.
    min_width: f32,
    columns: usize,
}

impl Group<'_> {
    fn width(&self, pitch: f32) -> f32 {
        self.min_width.max(self.columns as f32 * pitch)
    }
}

pub(crate) fn show(ui: &mut Ui, readings: &Readings, averages: &Averages) {
    if averages.threads.is_empty() {
        return;
    }
    let (rect, response) = ui.allocate_exact_size(
        vec2(ui.available_width(), BARS_HEIGHT + 2.0 * LABEL_HEIGHT),
        Sense::hover(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Time per thread"));
    heading(
        ui,
        rect.with_max_y(rect.top() + LABEL_HEIGHT - 2.0),
        averages,
    );

    let area = rect.shrink2(vec2(0.0, LABEL_HEIGHT));
    let rows = (averages.threads.len() as f32 * MIN_PITCH / area.width()).ceil() as usize;
    let rows = rows.clamp(1, MAX_ROWS);
    let groups = groups(ui, &readings.topology, averages, rows, area.width());
    let pitch = pitch(&groups, area.width());
    let gap = gap(pitch, ui.pixels_per_point());
    let cell_size = vec2(pitch, (BARS_HEIGHT + ROW_GAP) / rows as f32);
    let colors = stages::colors(readings);
    let mut rects = RectBatch::new(ui);
    let mut names = Vec::new();
    let mut left = area.left();
    for group in groups {
        for (place, &index) in group.threads.iter().enumerate() {
            let (column, row) = (place % group.columns, place / group.columns);
            let corner = area.with_min_x(left).min + cell_size * vec2(column as f32, row as f32);
            let cell = Rect::from_min_size(corner, cell_size);
            let bar = Rect::from_min_max(cell.min, cell.max - vec2(gap, ROW_GAP));
            let thread = &averages.threads[index];
            rects.add_column(bar, stage_shares(thread, averages, &colors));
            if bar.width() >= NAMED_BAR_WIDTH {
                names.push((bar, index));
            }
            if response.hover_pos().is_some_and(|at| cell.contains(at)) {
                widgets::hint_at_pointer(&response, &describe(index, readings, averages));
            }
        }
        let right = left + group.width(pitch);
        let room = Rect::from_x_y_ranges(left..=right, area.bottom() + 2.0..=rect.bottom());
        let label = widgets::text(ui, room, Align::Min, group.label, theme::SMALL, theme::TEXT);
        widgets::hint(&label, group.kind.hint());
        left = right + GROUP_GAP;
    }
    rects.paint(ui);
    for (bar, index) in names {
        name_bar(ui, bar, index);
    }
}

fn heading(ui: &mut Ui, rect: Rect, averages: &Averages) {
    let title = "Each thread's work";
    let title = widgets::text(ui, rect, Align::Min, title, theme::SMALL, theme::MUTED);
    widgets::hint(
        &title,
        "A bar for each thread: the time that it works in a frame, coloured by what it does. \
         The busiest thread fills its bar.",
    );
    let scale = format!("up to {}", format::time(averages.busiest));
    widgets::text(ui, rect, Align::Max, scale, theme::SMALL, theme::MUTED);
}

/// On a dark patch, since any colour may lie beneath.
fn name_bar(ui: &Ui, bar: Rect, index: usize) {
    let font = egui::FontId::proportional(theme::SMALL);
    let painter = ui.painter();
    let name = painter.layout_no_wrap(format::thread(index), font, theme::TEXT);
    let patch = Rect::from_min_size(bar.min, name.size() + vec2(6.0, 1.0)).intersect(bar);
    painter.rect_filled(patch, 0, theme::DARK.gamma_multiply(0.6));
    painter.galley(bar.min + vec2(3.0, 0.0), name, theme::TEXT);
}

fn groups<'a>(
    ui: &Ui,
    topology: &Topology,
    averages: &'a Averages,
    rows: usize,
    width: f32,
) -> Vec<Group<'a>> {
    let kind_of = |index: usize| averages.threads[index].kind;
    let chunks = averages.by_kind.chunk_by(|&a, &b| kind_of(a) == kind_of(b));
    let count = chunks.clone().count() as f32;
    let has_room = count == 1.0 || width / count >= LONG_LABEL_WIDTH;
    let groups = chunks.map(|threads| {
        let kind = kind_of(threads[0]);
        let label = label(kind, threads.len(), has_room, topology);
        Group {
            threads,
            kind,
            min_width: widgets::text_width(ui, &label, theme::SMALL),
            label,
            columns: threads.len().div_ceil(rows),
        }
    });
    let mut groups: Vec<_> = groups.collect();
    let room = width - (count - 1.0) * GROUP_GAP;
    let needed: f32 = groups.iter().map(|group| group.min_width).sum();
    for group in &mut groups {
        group.min_width *= (room / needed).min(1.0);
    }
    groups
}

fn label(kind: CoreKind, threads: usize, has_room: bool, topology: &Topology) -> String {
    match kind.place(topology) {
        None => format!(
            "{}; this CPU has {}",
            format::plural(threads, "thread"),
            format::plural(topology.physical_cores(), "core")
        ),
        Some(place) if has_room => format!("{threads} {place}"),
        Some(_) => format!("{threads} {}", kind.name(topology)),
    }
}

/// The largest distance from bar to bar at which the groups fit in `width`.
fn pitch(groups: &[Group<'_>], width: f32) -> f32 {
    let room = width - (groups.len() - 1) as f32 * GROUP_GAP;
    let mut pitch = f32::INFINITY;
    // Each round finds more groups whose labels are wider than their bars, and sets those aside.
    for _ in groups {
        let (mut rest, mut columns) = (room, 0);
        for group in groups {
            if group.min_width > group.columns as f32 * pitch {
                rest -= group.min_width;
            } else {
                columns += group.columns;
            }
        }
        if columns > 0 {
            pitch = rest / columns as f32;
        }
    }
    pitch
}

/// Whole pixels, or none where the gaps would hide the bars.
fn gap(pitch: f32, pixels_per_point: f32) -> f32 {
    let pixels = match pitch * pixels_per_point {
        ..3.0 => 0.0,
        pixels => (pixels / 6.0).min(3.0 * pixels_per_point).round(),
    };
    pixels / pixels_per_point
}

/// A thread's stages as shares of the busiest thread's time, each with its colour.
pub(crate) fn stage_shares(
    thread: &ThreadLoad,
    averages: &Averages,
    colors: &[Color32],
) -> impl Iterator<Item = (f32, Color32)> {
    let shares = thread.stages.iter();
    shares
        .map(|&time| averages.share_of_busiest(time))
        .zip(colors.iter().copied())
}

/// `animate 19.7 ms`: the time that the mean thread spends in a stage.
pub(crate) fn stage_label(stage: usize, readings: &Readings, averages: &Averages) -> String {
    // One decimal, so that two labels fit side by side.
    let time_ms = format::milliseconds(averages.stage_time(stage));
    format!("{} {time_ms:.1} ms", readings.stages[stage])
}

fn describe(index: usize, readings: &Readings, averages: &Averages) -> String {
    let thread = &averages.threads[index];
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
