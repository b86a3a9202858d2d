//! The default view: the count, the frame rate, the limit, the thread slider and the threads' time.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use egui::{Align, Color32, Context, Id, Layout, Rect, Slider, Ui, UiBuilder, pos2, vec2};
use horsepower_budget::Limit;
use horsepower_pool::MAX_THREADS;
use horsepower_topology::Topology;

use crate::areas::{self, Card};
use crate::averages::Averages;
use crate::dock::Dock;
use crate::tab::Tab;
use crate::{Action, Readings, View, format, stages, theme, thread_bars, widgets};

const WIDTH: f32 = 212.0;

/// Where the thread slider is, to the nearest pixel, in points from the top left corner of the window.
///
/// Its left end is one thread, and its right end twice the logical CPUs, but at least four.
pub const THREAD_SLIDER: Rect = Rect::from_min_max(pos2(74.0, 122.0), pos2(204.0, 140.0));

pub(crate) const FULL_DETAIL_HINT: &str = "Makes the CPU pose every horse in full, seen or not, as the CPU score does. \
    It adds no detail to the picture, and the GPU may still be the limit.";

const COUNT_SIZE: f32 = 34.0;
const COUNT_HEIGHT: f32 = 34.0;
const FIGURES_HEIGHT: f32 = 30.0;

/// The legend names this many of the longest stages, on a grid so that the summary keeps its height.
const LEGEND_ENTRIES: usize = 4;
const LEGEND_COLUMNS: usize = 2;
const LEGEND_PITCH: f32 = 14.0;

/// One of the host's buttons.
pub(crate) struct Button {
    pub(crate) label: &'static str,
    pub(crate) hint: &'static str,
}

/// Draws it in the top left corner, and returns what it covers.
pub(crate) fn show<Host>(
    ctx: &Context,
    view: &mut View<'_, Host>,
    buttons: &[Button],
    dock: &mut Dock,
) -> Rect {
    let card = Card {
        id: Id::new("horsepower summary"),
        frame: theme::summary_frame(),
        left: areas::bounds(ctx).left(),
        width: WIDTH + 2.0 * theme::PADDING,
    };
    card.show(ctx, |ui| {
        areas::scrolling(ui, WIDTH, |ui| {
            contents(ui, view);
            toolbar(ui, buttons, dock, &mut view.actions);
        });
    })
}

/// What lies above the slider has a fixed height, so that the slider never moves.
fn contents<Host>(ui: &mut Ui, view: &mut View<'_, Host>) {
    count(ui, view.readings.frame.count);
    ui.add_space(2.0);
    figures(ui, view);
    ui.add_space(4.0);
    limit(ui, view);
    thread_slider(ui, view);
    thread_bars::show(ui, view.readings, view.averages);
    legend(ui, view.readings, view.averages);
    warnings(ui, view);
}

fn count(ui: &mut Ui, count: u32) {
    let row = widgets::row(ui, COUNT_HEIGHT);
    let number = widgets::text(
        ui,
        row,
        Align::Min,
        format::count(count.into()),
        COUNT_SIZE,
        theme::TEXT,
    );
    // Lowered onto the number's baseline.
    let rest = row
        .with_min_x(number.rect.right() + 6.0)
        .translate(vec2(0.0, 7.0));
    widgets::text(
        ui,
        rest,
        Align::Min,
        if count == 1 { "horse" } else { "horses" },
        theme::HEADING,
        theme::MUTED,
    );
}

fn figures<Host>(ui: &mut Ui, view: &View<'_, Host>) {
    let averages = view.averages;
    let figures = [
        (
            0.0,
            format!("{:.1}", averages.frame.fps()),
            "fps",
            "Frames a second",
        ),
        (
            0.19,
            format::time(averages.frame.total),
            "a frame",
            "The time that a frame takes, on average",
        ),
        (
            0.47,
            format::time(averages.one_percent_high),
            "slow 1%",
            "One frame in a hundred takes this long, or longer",
        ),
        (
            0.75,
            format::count(view.readings.drawn.into()),
            "drawn",
            "The horses that are on screen",
        ),
    ];
    let row = widgets::row(ui, FIGURES_HEIGHT).with_max_x(ui.max_rect().right() + theme::PADDING);
    for (indent, value, caption, hint) in figures {
        let (above, below) = row
            .with_min_x(row.left() + indent * WIDTH)
            .split_top_bottom_at_fraction(0.54);
        widgets::text(ui, above, Align::Min, value, theme::BODY, theme::TEXT);
        let caption = widgets::text(ui, below, Align::Min, caption, theme::SMALL, theme::MUTED);
        widgets::hint(&caption, hint);
    }
}

fn limit<Host>(ui: &mut Ui, view: &mut View<'_, Host>) {
    let limit = view.readings.limit;
    let mut row = widgets::row(ui, theme::ROW_HEIGHT);
    let is_fixed = view.tuning.fixed_count.is_some();
    if view.tuning.full_detail || (matches!(limit, Limit::Gpu | Limit::Upload) && !is_fixed) {
        let builder = UiBuilder::new()
            .max_rect(row)
            .layout(Layout::right_to_left(Align::Center));
        let offer = widgets::button(
            &mut ui.new_child(builder),
            "Full detail",
            view.tuning.full_detail,
        );
        widgets::hint(&offer, FULL_DETAIL_HINT);
        view.tuning.full_detail ^= offer.clicked();
        row.max.x = offer.rect.left();
    }

    let (color, meaning) = explain(limit);
    ui.painter()
        .circle_filled(row.left_center() + vec2(3.5, 0.5), 3.5, color);
    let text = if is_fixed {
        format!("Fixed count; limit: {limit}")
    } else {
        format!("Limited by {}", format::limit(limit))
    };
    let label = widgets::text(
        ui,
        row.with_min_x(row.left() + 12.0),
        Align::Min,
        text,
        theme::BODY,
        theme::TEXT,
    );
    widgets::hint(
        &label,
        if is_fixed {
            "The count does not follow the frame rate. Turn on Auto count in the Tuning panel to make it."
        } else {
            meaning
        },
    );
}

fn explain(limit: Limit) -> (Color32, &'static str) {
    match limit {
        Limit::Cpu => (
            theme::TEAL,
            "The processor sets the count, so more or fewer threads change the herd.",
        ),
        Limit::Upload => (
            theme::ACCENT,
            "Sending horses to the GPU fills the frame, so more threads will not add horses. Less is sent when the CPU draws the far ones: see Far field in the Tuning panel.",
        ),
        Limit::Gpu => (
            theme::ACCENT,
            "Drawing fills the frame, so more threads will not add horses. A lower quality or a smaller window may.",
        ),
        Limit::Display => (
            theme::ACCENT,
            "The display refreshes more slowly than the target.",
        ),
        Limit::Cap => (theme::ACCENT, "The herd is as large as it may be."),
        Limit::Memory => (theme::ACCENT, "Free memory holds no more horses."),
        _ => (
            theme::ACCENT,
            "The processor is not the limit, so more threads will not add horses.",
        ),
    }
}

/// Goes past the CPU count, to show what too many threads cost.
pub(crate) fn thread_range(topology: &Topology) -> RangeInclusive<usize> {
    1..=(2 * topology.logical_cpus()).clamp(4, MAX_THREADS)
}

fn thread_slider<Host>(ui: &mut Ui, view: &mut View<'_, Host>) {
    let topology = &view.readings.topology;
    let row = widgets::row(ui, THREAD_SLIDER.height());
    let indent = THREAD_SLIDER.left() - theme::GAP - theme::PADDING;
    let rail = Rect::from_min_size(row.min + vec2(indent, 0.0), THREAD_SLIDER.size());
    let mut threads = view.tuning.thread_count(topology);
    // A fixed id, so that a drag survives when a widget before it appears or disappears.
    let mut child = ui.new_child(UiBuilder::new().id(ui.id().with("threads")).max_rect(rail));
    let slider = Slider::new(&mut threads, thread_range(topology)).smart_aim(false);
    if widgets::slider(&mut child, "Thread count", rail.width(), slider).changed() {
        view.tuning.threads = Some(threads);
    }
    widgets::text(ui, row, Align::Min, "Threads", theme::BODY, theme::MUTED);
    widgets::text(
        ui,
        row,
        Align::Max,
        threads.to_string(),
        theme::BODY,
        theme::TEXT,
    );
}

fn legend(ui: &mut Ui, readings: &Readings, averages: &Averages) {
    let mut longest: Vec<_> = (0..readings.stages.len()).collect();
    longest.sort_by_cached_key(|&stage| Reverse(averages.stage_time(stage)));
    longest.truncate(LEGEND_ENTRIES);
    longest.sort_unstable();
    let rows = longest.len().div_ceil(LEGEND_COLUMNS);
    let rect = widgets::row(ui, rows as f32 * LEGEND_PITCH);
    let size = vec2(rect.width() / LEGEND_COLUMNS as f32, LEGEND_PITCH);
    for (index, stage) in longest.into_iter().enumerate() {
        let (column, row) = (index % LEGEND_COLUMNS, index / LEGEND_COLUMNS);
        let cell = Rect::from_min_size(rect.min + size * vec2(column as f32, row as f32), size);
        let name = readings.stages[stage];
        let label = thread_bars::stage_label(stage, readings, averages);
        let entry = widgets::legend_entry_at(ui, cell, stages::color(name), label);
        widgets::hint(&entry, stages::meaning(name));
    }
}

fn warnings<Host>(ui: &mut Ui, view: &View<'_, Host>) {
    let readings = view.readings;
    if let Some(shortfall) = readings.shortfall {
        widgets::warning(ui, shortfall.to_string());
    } else if let Some(cap) = readings.reached_cap() {
        widgets::warning(
            ui,
            format!(
                "The graphics adapter's buffers hold no more than {}.",
                format::plural(cap as usize, "horse")
            ),
        );
    }
    if !readings.lowered.is_empty() {
        widgets::warning(ui, format!("Lowered for the GPU: {}.", readings.lowered));
    }
    if let Some(refusal) = readings.refusals.first() {
        widgets::warning(ui, refusal);
    }
    // These settings are saved, and would be easy to forget.
    let pool = view.tuning.pool_settings(&readings.topology);
    if pool.slow_worker.is_some() || pool.spikes > 0.0 {
        widgets::warning(ui, "Jobs are being slowed on purpose.");
    }
}

/// The host's buttons, and under them those that open the dock.
fn toolbar(ui: &mut Ui, buttons: &[Button], dock: &mut Dock, actions: &mut Vec<Action>) {
    // A fixed id, so that a click survives when a warning above appears or disappears.
    let builder = UiBuilder::new().id(ui.id().with("toolbar"));
    ui.add_space(2.0);
    ui.scope_builder(builder, |ui| {
        if !buttons.is_empty() {
            let labels: Vec<_> = buttons.iter().map(|button| (button.label, false)).collect();
            for (button, response) in buttons.iter().zip(widgets::button_row(ui, &labels)) {
                widgets::hint(&response, button.hint);
                if response.clicked() {
                    actions.push(Action::Button(button.label));
                }
            }
        }
        let shows_keys = dock.shows(Tab::Keys);
        let own = widgets::button_row(ui, &[("Panels", dock.is_open()), ("Keys", shows_keys)]);
        if own[0].clicked() {
            dock.toggle();
        }
        if own[1].clicked() {
            dock.set_shown(Tab::Keys, !shows_keys);
        }
    });
}
