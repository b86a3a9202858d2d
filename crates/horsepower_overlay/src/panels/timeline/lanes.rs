//! Draws the timeline's axis, lanes and budget line.

use std::time::Duration;

use egui::{Align, Align2, FontId, Pos2, Rangef, Rect, Ui, pos2, vec2};
use horsepower_profile::Category;

use super::snapshot::{Bar, FrameSnapshot, Lane};
use super::zoom::TimeWindow;
use crate::widgets::{self, RectBatch};
use crate::{format, theme};

/// The column of thread names.
pub(super) const NAMES_WIDTH: f32 = 84.0;
const AXIS_HEIGHT: f32 = 16.0;
const TICK_SPACING: f32 = 64.0;

/// A row that can hold a name.
const FULL_ROW_HEIGHT: f32 = 15.0;
const MIN_LANE_HEIGHT: f32 = 2.0;
const HEADING_HEIGHT: f32 = 17.0;
/// The panel's title, buttons, legend and notes take this much of the window's height.
const OTHER_HEIGHT: f32 = 160.0;
/// Deeper spans are drawn over the last row.
const MAX_ROWS: usize = 5;
/// Narrower bars get no name.
const NAMED_BAR_WIDTH: f32 = 34.0;

/// The rows of one lane, and their height.
#[derive(Clone, Copy)]
struct LaneSize {
    rows: usize,
    row_height: f32,
    gap: f32,
}

impl LaneSize {
    fn full(lane: &Lane) -> Self {
        Self {
            rows: lane.depth_count.min(MAX_ROWS),
            row_height: FULL_ROW_HEIGHT,
            gap: 4.0,
        }
    }

    fn height(self) -> f32 {
        self.rows as f32 * self.row_height + self.gap
    }
}

fn headings_height(lanes: &[Lane]) -> f32 {
    lanes.iter().filter(|lane| lane.heading.is_some()).count() as f32 * HEADING_HEIGHT
}

/// Every lane has a row for each depth if the window has room. Otherwise only the first has, and
/// the rest are thinned as far as they need and can be.
fn lane_sizes<'a>(ui: &Ui, lanes: &'a [Lane]) -> impl Iterator<Item = LaneSize> + use<'a> {
    let room = ui.ctx().content_rect().height() - OTHER_HEIGHT - headings_height(lanes);
    let mut full_heights = lanes.iter().map(|lane| LaneSize::full(lane).height());
    let all_fit = full_heights.clone().sum::<f32>() <= room;
    let share = (room - full_heights.next().unwrap_or(0.0)) / (lanes.len() as f32 - 1.0);
    let pitch = ((share * ui.pixels_per_point()).floor() / ui.pixels_per_point())
        .clamp(MIN_LANE_HEIGHT, FULL_ROW_HEIGHT + 1.0);
    lanes.iter().enumerate().map(move |(index, lane)| {
        if all_fit || index == 0 {
            LaneSize::full(lane)
        } else {
            LaneSize {
                rows: 1,
                row_height: pitch,
                gap: 0.0,
            }
        }
    })
}

pub(super) fn height(ui: &Ui, snapshot: &FrameSnapshot) -> f32 {
    AXIS_HEIGHT
        + headings_height(&snapshot.lanes)
        + lane_sizes(ui, &snapshot.lanes)
            .map(LaneSize::height)
            .sum::<f32>()
}

pub(super) struct LanePainter<'a> {
    pub(super) snapshot: &'a FrameSnapshot,
    pub(super) window: TimeWindow,
    pub(super) budget_ms: f64,
    /// The axis and the lanes, without the names to their left.
    pub(super) plot: Rect,
    pub(super) pointer: Option<Pos2>,
}

impl LanePainter<'_> {
    /// Returns a description of what the pointer is on.
    pub(super) fn paint(&self, ui: &mut Ui) -> Option<String> {
        self.paint_axis(ui);
        let mut hovered = None;
        let mut top = self.plot.top() + AXIS_HEIGHT;
        let mut names_end = top;
        for (lane, size) in self
            .snapshot
            .lanes
            .iter()
            .zip(lane_sizes(ui, &self.snapshot.lanes))
        {
            if let Some(heading) = &lane.heading {
                let across = self.plot.left()..=self.plot.right();
                let room = Rect::from_x_y_ranges(across, top..=top + HEADING_HEIGHT);
                widgets::text(ui, room, Align::Min, heading, theme::SMALL, theme::TEXT);
                top += HEADING_HEIGHT;
            }
            let rect =
                Rect::from_x_y_ranges(self.plot.x_range(), top..=top + size.height() - size.gap);
            top += size.height();
            // Thin lanes are named as often as there is room.
            let is_named = rect.top() >= names_end;
            if is_named {
                names_end = rect.top() + theme::SMALL + 2.0;
            }
            if !ui.is_rect_visible(rect.with_min_x(rect.left() - NAMES_WIDTH)) {
                continue;
            }
            if is_named {
                let name_size = vec2(NAMES_WIDTH - 6.0, size.row_height.min(FULL_ROW_HEIGHT));
                let name = Rect::from_min_size(rect.min - vec2(NAMES_WIDTH, 0.0), name_size);
                widgets::text(ui, name, Align::Min, &lane.name, theme::SMALL, theme::MUTED);
            }
            let bar = self.paint_lane(ui, lane, size, rect);
            if self.pointer.is_some_and(|pointer| rect.contains(pointer)) {
                hovered = Some(describe(lane, bar));
            }
        }
        self.paint_limits(ui);
        hovered
    }

    fn x_at(&self, time_ms: f64) -> f32 {
        self.plot.left() + self.window.share_at(time_ms) * self.plot.width()
    }

    fn paint_axis(&self, ui: &mut Ui) {
        let mut lines = RectBatch::new(ui);
        let budget_x = self.x_at(self.budget_ms);
        for (time_ms, label) in self
            .window
            .ticks(f64::from((self.plot.width() / TICK_SPACING).max(1.0)))
        {
            let x = self.x_at(time_ms);
            lines.add(
                Rect::from_x_y_ranges(x..=x + 1.0, self.plot.y_range()),
                theme::TRACK,
            );
            let room = Rect::from_min_size(
                pos2(x + 4.0, self.plot.top()),
                vec2(TICK_SPACING - 6.0, AXIS_HEIGHT - 2.0),
            );
            let is_clear_of_budget = !(x - 44.0..x + 44.0).contains(&budget_x);
            if is_clear_of_budget && x + 40.0 < self.plot.right() {
                widgets::text(ui, room, Align::Min, label, theme::SMALL, theme::MUTED);
            }
        }
        lines.paint(ui);
    }

    /// Returns the innermost bar under the pointer.
    fn paint_lane(&self, ui: &Ui, lane: &Lane, size: LaneSize, rect: Rect) -> Option<&Bar> {
        let pixel = 1.0 / ui.pixels_per_point();
        let mut rects = RectBatch::new(ui);
        let row_gap = if size.row_height > 3.0 { 1.0 } else { 0.0 };
        rects.add(
            rect.with_max_y(rect.bottom() - row_gap),
            theme::TRACK.gamma_multiply(0.6),
        );
        let mut named = Vec::new();
        let mut hovered = None;
        let mut previous: Option<(&Bar, f32)> = None;
        for bar in &self.snapshot.bars[lane.bars.clone()] {
            let (left, right) = (self.x_at(bar.start_ms), self.x_at(bar.end_ms));
            if right < rect.left() || left > rect.right() {
                continue;
            }
            // Of many bars within one pixel, one is enough.
            let is_hidden =
                |(other, x): (&Bar, f32)| other.depth == bar.depth && x - left < pixel / 2.0;
            if previous.is_some_and(is_hidden) {
                continue;
            }
            previous = Some((bar, left));

            let left = left.max(rect.left());
            let across = Rangef::new(left, right.min(rect.right()).max(left + pixel));
            let row = bar.depth.min(size.rows - 1);
            let top = rect.top() + row as f32 * size.row_height;
            let place = Rect::from_x_y_ranges(across, top..=top + size.row_height);
            if self.pointer.is_some_and(|pointer| place.contains(pointer)) {
                hovered = Some(bar);
            }

            // A scope is darker than a job, which shows the time that a stage spends outside its jobs.
            let is_job = bar.category == Category::Job;
            let fill = if is_job {
                bar.color
            } else {
                bar.color.lerp_to_gamma(theme::DARK, 0.5)
            };
            let divider = if across.span() > 3.0 { pixel } else { 0.0 };
            rects.add(
                Rect::from_min_max(place.min, place.max - vec2(divider, row_gap)),
                fill,
            );
            let is_covered = row + 1 == size.rows && bar.depth + 1 < lane.depth_count && !is_job;
            if across.span() >= NAMED_BAR_WIDTH && size.row_height >= FULL_ROW_HEIGHT && !is_covered
            {
                named.push((
                    place,
                    bar.name,
                    if is_job { theme::DARK } else { theme::TEXT },
                ));
            }
        }
        rects.paint(ui);
        for (place, name, color) in named {
            let galley = ui.painter().layout_no_wrap(
                name.to_owned(),
                FontId::proportional(theme::SMALL),
                color,
            );
            let room = place.shrink2(vec2(3.0, 0.0));
            if galley.size().x <= room.width() {
                let position = Align2::LEFT_CENTER
                    .align_size_within_rect(galley.size(), room)
                    .min;
                ui.painter()
                    .galley(position - vec2(0.0, 0.5), galley, color);
            }
        }
        hovered
    }

    /// Shades the time after the frame's end, and draws the budget line.
    fn paint_limits(&self, ui: &mut Ui) {
        let mut rects = RectBatch::new(ui);
        let end_x = self
            .x_at(format::milliseconds(self.snapshot.duration))
            .max(self.plot.left());
        let after = self
            .plot
            .with_min_x(end_x)
            .with_min_y(self.plot.top() + AXIS_HEIGHT);
        rects.add(after, theme::DARK.gamma_multiply(0.75));
        let x = self.x_at(self.budget_ms);
        if self.plot.x_range().contains(x) {
            rects.add(
                Rect::from_x_y_ranges(x..=x + 1.0, self.plot.y_range()),
                theme::ALERT,
            );
            let room = Rect::from_min_size(
                pos2(x + 4.0, self.plot.top()),
                vec2(44.0, AXIS_HEIGHT - 2.0),
            );
            widgets::text(ui, room, Align::Min, "target", theme::SMALL, theme::ALERT);
        }
        rects.paint(ui);
    }
}

fn describe(lane: &Lane, bar: Option<&Bar>) -> String {
    let Some(bar) = bar else {
        return lane.name.clone();
    };
    let (kind, duration) = (bar.category.name(), format::time(bar.duration));
    let start = match Duration::try_from_secs_f64(bar.start_ms / 1e3) {
        Ok(start) => format!("{} into the frame", format::time(start)),
        Err(_) => "from an earlier frame".to_owned(),
    };
    format!("{} {kind}: {duration}\n{}, {start}", bar.name, lane.name)
}
