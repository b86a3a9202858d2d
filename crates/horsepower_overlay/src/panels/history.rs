//! Plots of frame time and horse count, and of horses against threads.

mod log;
mod scaling;

use std::time::Duration;

use egui::{Align, FontId, Rect, Ui, vec2};
use egui_plot::{
    AxisHints, GridMark, HLine, HoverPosition, Line, LineStyle, Plot, PlotPoint, PlotPoints,
    PlotTransform, Points, VLine,
};

use self::log::{Log, SPAN, Sample};
use self::scaling::Scaling;
use crate::{Panel, View, format, theme, widgets};

const PLOT_HEIGHT: f32 = 96.0;
const AXIS_WIDTH: f32 = 36.0;
const X_AXIS_HEIGHT: f32 = 16.0;

/// Room above the highest value.
const HEADROOM: f64 = 1.12;
/// Room for the names of the marks as well.
const MARKED_HEADROOM: f64 = 1.25;

/// A stall is cut off at this many times the budget or the usual frame, or it would flatten the rest.
const FRAME_TIME_RANGE: f64 = 2.0;

#[derive(Default)]
pub(crate) struct History {
    log: Log,
}

impl<Host> Panel<Host> for History {
    fn title(&self) -> &str {
        "History"
    }

    fn width(&self) -> f32 {
        440.0
    }

    fn observe(&mut self, view: &View<'_, Host>) {
        self.log
            .observe(view.averages.now, view.readings, view.tuning);
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        let plots = TimePlots {
            log: &self.log,
            now: view.averages.now,
        };
        plots.frame_times(ui, view.frame_budget(), view.averages.frame.total);
        plots.counts(ui);
        ui.separator();
        scaling(ui, &self.log.scaling, view.readings.threads.len());
    }
}

/// The log, with time in seconds before now.
struct TimePlots<'a> {
    log: &'a Log,
    now: Duration,
}

impl TimePlots<'_> {
    fn x(&self, time: Duration) -> f64 {
        -(self.now - time).as_secs_f64()
    }

    fn line(&self, name: &str, y: impl Fn(&Sample) -> f64) -> Line<'static> {
        let points: PlotPoints<'_> = self
            .log
            .samples
            .iter()
            .map(|sample| [self.x(sample.time), y(sample)])
            .collect();
        Line::new(name, points)
    }

    /// Returns where the plot is.
    fn plot(
        &self,
        ui: &mut Ui,
        plot: Plot<'_>,
        top: f64,
        lines: Vec<Line<'static>>,
        level: Option<f64>,
    ) -> PlotTransform {
        let marks: Vec<_> = self
            .log
            .marks
            .iter()
            .map(|mark| self.x(mark.time))
            .collect();
        let plot = plot.custom_x_axes(vec![axis(AxisHints::new_x(), |x| format!("{} s ago", -x))]);
        let plot = plot.x_grid_spacer(egui_plot::uniform_grid_spacer(|_| [10.0, 60.0, 600.0]));
        let shown = plot.show(ui, move |plot| {
            plot.set_plot_bounds_x(-SPAN.as_secs_f64()..=0.0);
            plot.set_plot_bounds_y(0.0..=top);
            for x in marks {
                plot.vline(VLine::new("", x).color(theme::SLATE).allow_hover(false));
            }
            if let Some(y) = level {
                plot.hline(HLine::new("", y).color(theme::ALERT).allow_hover(false));
            }
            lines.into_iter().for_each(|line| plot.line(line));
        });
        shown.transform
    }

    fn frame_times(&self, ui: &mut Ui, budget: Duration, usual: Duration) {
        widgets::legend(ui, |ui| {
            ui.label("Frame time, ms ");
            widgets::legend_entry(ui, theme::TEAL, "mean");
            widgets::legend_entry(ui, theme::SLATE, "worst");
            widgets::legend_entry(ui, theme::ALERT, "target");
        });
        let lines = vec![
            self.line("worst", |sample| format::milliseconds(sample.worst))
                .color(theme::SLATE),
            self.line("mean", |sample| format::milliseconds(sample.mean()))
                .color(theme::TEAL),
        ];
        let plot = static_plot("frame time", |point| {
            let time = Duration::from_secs_f64(point.y / 1e3);
            format!("{}, {:.0} s ago", format::time(time), point.x.abs())
        });
        let top = format::milliseconds(budget.max(usual)) * FRAME_TIME_RANGE;
        self.plot(
            ui,
            plot.show_axes([false, true]),
            top,
            lines,
            Some(format::milliseconds(budget)),
        );
    }

    fn counts(&self, ui: &mut Ui) {
        ui.label("Horses");
        let lines = vec![
            self.line("horses", |sample| sample.count.into())
                .color(theme::ACCENT),
        ];
        let plot = static_plot("horses", |point| {
            format!("{}, {:.0} s ago", horses(point.y), point.x.abs())
        });
        let most = self
            .log
            .samples
            .iter()
            .map(|sample| sample.count)
            .max()
            .unwrap_or(0);

        let top = f64::from(most.max(1)) * MARKED_HEADROOM;
        let transform = self.plot(
            ui,
            plot.height(PLOT_HEIGHT + X_AXIS_HEIGHT),
            top,
            lines,
            None,
        );
        self.name_marks(ui, &transform);
    }

    /// A name starts at its mark and is cut short at the next. The newest is always whole.
    fn name_marks(&self, ui: &mut Ui, transform: &PlotTransform) {
        const INDENT: f32 = 4.0;
        let frame = transform.frame();
        let mut right = frame.right();
        for (age, mark) in self.log.marks.iter().rev().enumerate() {
            let mut left = transform.position_from_point_x(self.x(mark.time)) + INDENT;
            if age == 0 {
                let width = widgets::text_width(ui, &mark.text, theme::SMALL);
                left = left.min(right - width).max(frame.left());
            }
            if right - left > theme::ROW_HEIGHT {
                let room =
                    Rect::from_x_y_ranges(left..=right, frame.top()..=frame.top() + theme::HEADING);
                widgets::text(ui, room, Align::Min, &mark.text, theme::SMALL, theme::TEXT);
            }
            right = right.min(left - INDENT);
        }
    }
}

fn scaling(ui: &mut Ui, scaling: &Scaling, threads_now: usize) {
    let position = |threads: usize, count: u32| [threads as f64, count.into()];
    let comparable: Vec<_> = scaling
        .comparable()
        .map(|(threads, count)| position(threads, count))
        .collect();
    let flawed = scaling.points.iter().filter(|(_, it)| it.flaw.is_some());
    let flawed: Vec<_> = flawed
        .map(|(&threads, point)| position(threads, point.count))
        .collect();
    ui.label("Horses against threads");
    let most_threads = scaling.points.keys().copied().fold(threads_now, usize::max);
    let right = most_threads.max(2) as f64 * HEADROOM;
    let most_horses = scaling.points.values().map(|point| point.count).max();
    let top = f64::from(most_horses.unwrap_or(0).max(1)) * HEADROOM;
    let plot = static_plot("scaling", |point| {
        format!(
            "{} on {}",
            horses(point.y),
            format::plural(point.x.round() as usize, "thread")
        )
    });
    let plot = plot
        .custom_x_axes(vec![axis(AxisHints::new_x(), |x| format!("{x}"))])
        .x_grid_spacer(|input| round_marks(input.bounds, 8.0));
    plot.height(PLOT_HEIGHT + X_AXIS_HEIGHT).show(ui, |plot| {
        plot.set_plot_bounds_x(0.0..=right);
        plot.set_plot_bounds_y(0.0..=top);
        if let [[threads, count], _, ..] = comparable[..] {
            let ideal = Line::new("", vec![[0.0, 0.0], [right, count / threads * right]]);
            plot.line(
                ideal
                    .color(theme::SLATE)
                    .style(LineStyle::dashed_dense())
                    .allow_hover(false),
            );
        }
        let line = Line::new("", comparable.clone()).allow_hover(false);
        plot.line(line.color(theme::ACCENT));
        let points = |points: Vec<[f64; 2]>| Points::new("", points).radius(3.5);
        plot.points(points(flawed).color(theme::MUTED).filled(false));
        plot.points(points(comparable).color(theme::ACCENT));
    });
    ui.add(egui::Label::new(scaling.conclusion()).wrap());
    for omission in scaling.omissions() {
        widgets::note(ui, format!("○ {omission}"));
    }
}

fn horses(count: f64) -> String {
    format::plural(count.round() as usize, "horse")
}

/// A plot with tooltips, but no panning or zooming.
fn static_plot<'a>(name: &str, describe: impl Fn(PlotPoint) -> String + 'a) -> Plot<'a> {
    Plot::new(name)
        .height(PLOT_HEIGHT)
        .min_size(vec2(AXIS_WIDTH, X_AXIS_HEIGHT))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .show_background(false)
        .show_crosshair(false)
        .grid_color(theme::RULE)
        .grid_fade(0.0)
        .custom_y_axes(vec![
            axis(AxisHints::new_y(), format::short_count).min_thickness(AXIS_WIDTH),
        ])
        .y_grid_spacer(|input| round_marks(input.bounds, 4.0))
        .label_formatter(move |position| match *position {
            HoverPosition::NearDataPoint { position, .. } => Some(describe(position)),
            HoverPosition::Elsewhere { .. } => None,
        })
}

fn axis<'a>(hints: AxisHints<'a>, label: impl Fn(f64) -> String + 'a) -> AxisHints<'a> {
    hints
        // Zeros would collide in the corner.
        .formatter(move |mark, _| {
            if mark.value == 0.0 {
                String::new()
            } else {
                label(mark.value)
            }
        })
        .label_spacing(1.0..=2.0)
        .tick_label_color(theme::MUTED)
        .tick_label_font(FontId::proportional(theme::SMALL))
}

/// At most `limit` + 1 whole, round values from zero.
fn round_marks((_, top): (f64, f64), limit: f64) -> Vec<GridMark> {
    let step_size = format::round_step(top / limit).max(1.0);
    let marks = (0..=(top / step_size) as usize).map(|index| GridMark {
        value: index as f64 * step_size,
        step_size,
    });
    marks.collect()
}
