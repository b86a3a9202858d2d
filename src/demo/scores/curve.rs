//! A sweep's curve, as it is drawn point by point.

use bevy_egui::egui::{Rangef, Ui};
use egui_plot::{AxisHints, GridMark, HoverPosition, Line, Plot, Points};
use horsepower_budget::Limit;
use horsepower_records::{RunResult, Sweep};
use horsepower_settings::format::{count, plural};

const HEIGHT: f32 = 190.0;
const RADIUS: f32 = 4.0;
/// So that the highest point is not on the edge.
const HEADROOM: f64 = 1.1;
/// The most labels on an axis.
const MARKS: usize = 8;
/// Labels that are nearer than this, in points, would fade.
const ALL_LABELS: Rangef = Rangef { min: 1.0, max: 2.0 };

/// `live` is the point that is being measured. A point that the CPU did not limit is hollow.
pub fn show(ui: &mut Ui, sweep: &Sweep, live: Option<[f64; 2]>, most_threads: usize) {
    let point = |result: &RunResult| Some([result.setup.threads as f64, result.score()?.into()]);
    let points = |is_wanted: fn(Limit) -> bool| -> Vec<_> {
        let wanted = sweep
            .results()
            .iter()
            .filter(|result| is_wanted(result.limited_by));
        wanted.filter_map(point).collect()
    };
    let line = Vec::from_iter(points(|_| true).into_iter().chain(live));
    let top = line.iter().map(|[_, horses]| *horses).fold(1.0, f64::max);
    let (accent, text) = (ui.visuals().selection.bg_fill, ui.visuals().text_color());
    let dots = |points| Points::new("", points).radius(RADIUS).color(accent);
    let grid = ui.visuals().widgets.noninteractive.bg_stroke.color;
    plot(most_threads, HEADROOM * top)
        .grid_color(grid)
        .show(ui, |plot| {
            plot.line(Line::new("", line).color(accent).width(2.0));
            plot.points(dots(points(|limit| limit == Limit::Cpu)));
            plot.points(dots(points(|limit| limit != Limit::Cpu)).filled(false));
            plot.points(dots(Vec::from_iter(live)).color(text));
        });
}

fn plot(most_threads: usize, top: f64) -> Plot<'static> {
    let thread_step = most_threads.div_ceil(MARKS).next_power_of_two();
    let horses_axis = AxisHints::new_y()
        .formatter(|mark, _| count(mark.value as u64))
        .label_spacing(ALL_LABELS);
    Plot::new("sweep")
        .height(HEIGHT)
        .default_x_bounds(0.0, most_threads as f64 * HEADROOM)
        .default_y_bounds(0.0, top)
        .reset()
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .show_crosshair(false)
        .custom_x_axes(vec![
            AxisHints::new_x()
                .label("threads")
                .label_spacing(ALL_LABELS),
        ])
        .custom_y_axes(vec![horses_axis])
        .x_grid_spacer(move |_| marks(thread_step, most_threads))
        .y_grid_spacer(move |_| marks(round_step(top), top as usize))
        .label_formatter(|position| match *position {
            HoverPosition::NearDataPoint { position, .. } => Some(format!(
                "{} on {}",
                plural(position.y as usize, "horse"),
                plural(position.x as usize, "thread")
            )),
            HoverPosition::Elsewhere { .. } => None,
        })
}

/// The least of 1, 2, 5, 10, 20 and so on that gives few enough marks.
fn round_step(top: f64) -> usize {
    let mut steps = (0..10).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    steps
        .find(|step| step * MARKS >= top as usize)
        .unwrap_or(usize::MAX)
}

fn marks(step: usize, last: usize) -> Vec<GridMark> {
    let mark = |value| GridMark {
        value: value as f64,
        step_size: step as f64,
    };
    (step..=last).step_by(step).map(mark).collect()
}
