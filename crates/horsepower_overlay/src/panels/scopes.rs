//! A sortable table of every profiled scope.

use std::cmp::Ordering;
use std::time::Duration;

use egui::{CursorIcon, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use horsepower_profile::{Category, ScopeStats, ScopeTable};

use crate::table::{Column, Table};
use crate::{Panel, View, format, stages, theme, widgets};

/// Long enough to read a row, and for a rare scope to appear.
const REFRESH_PERIOD: Duration = Duration::from_secs(1);

/// On opening, the table starts from this many past frames.
const CATCH_UP_FRAMES: usize = 30;

const MAX_HEIGHT: f32 = 16.0 * theme::ROW_HEIGHT;

const TABLE: Table<6> = Table([
    Column::text("", 14.0),
    Column::text("Scope", 150.0),
    Column::number("Calls", 56.0),
    Column::number("Mean", 68.0),
    Column::number("Worst", 68.0),
    Column::number("Total", 68.0),
]);

/// How each column after the swatch sorts at first: names from A, numbers from the largest.
const ORDERS: [fn(&ScopeStats, &ScopeStats) -> Ordering; 5] = [
    |a, b| a.name.cmp(b.name),
    |a, b| b.calls.cmp(&a.calls),
    |a, b| b.mean().cmp(&a.mean()),
    |a, b| b.worst.cmp(&a.worst),
    |a, b| b.total.cmp(&a.total),
];

pub(crate) struct Scopes {
    gathering: ScopeTable,
    shown: ScopeTable,
    next_frame: u64,
    next_refresh: Duration,
    order: usize,
    is_reversed: bool,
}

impl Default for Scopes {
    fn default() -> Self {
        Self {
            gathering: ScopeTable::default(),
            shown: ScopeTable::default(),
            next_frame: 0,
            next_refresh: Duration::ZERO,
            order: ORDERS.len() - 1,
            is_reversed: false,
        }
    }
}

impl Scopes {
    fn gather<Host>(&mut self, view: &View<'_, Host>) {
        let frames = view.recorder.recent().frames();
        let too_old = frames.len().saturating_sub(CATCH_UP_FRAMES);
        for frame in frames.skip(too_old) {
            if frame.number() >= self.next_frame {
                self.gathering.add(frame);
                self.next_frame = frame.number() + 1;
            }
        }
        if view.averages.now >= self.next_refresh && self.gathering.frames() > 0 {
            self.next_refresh = view.averages.now + REFRESH_PERIOD;
            std::mem::swap(&mut self.shown, &mut self.gathering);
            self.gathering.clear();
        }
    }

    fn header(&mut self, ui: &mut Ui) {
        let cells = TABLE.header(ui, Some(self.order + 1));
        for (order, (cell, column)) in cells.into_iter().zip(&TABLE.0).skip(1).enumerate() {
            let response = ui.interact(cell, ui.id().with(column.title), Sense::click());
            response.widget_info(|| {
                WidgetInfo::labeled(
                    WidgetType::Button,
                    true,
                    format!("Sort by {}", column.title),
                )
            });
            if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                self.is_reversed = self.order == order && !self.is_reversed;
                self.order = order;
            }
        }
    }
}

impl<Host> Panel<Host> for Scopes {
    fn title(&self) -> &str {
        "Scopes"
    }

    fn width(&self) -> f32 {
        TABLE.width()
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        if !horsepower_profile::ENABLED {
            return widgets::profiler_is_off(ui);
        }
        self.gather(view);
        self.header(ui);

        let mut scopes = self.shown.scopes().to_vec();
        scopes.sort_by(ORDERS[self.order]);
        if self.is_reversed {
            scopes.reverse();
        }
        let frames = self.shown.frames().max(1) as f64;
        TABLE.body(ui, scopes.len(), MAX_HEIGHT, |row, index| {
            let scope = &scopes[index];
            let swatch = Rect::from_center_size(row.cells[0].center(), Vec2::splat(6.0));
            row.ui.painter().rect_filled(
                swatch,
                0,
                stages::span_color(view.readings, scope.name, scope.category),
            );
            let kind = if scope.category == Category::Job {
                " jobs"
            } else {
                ""
            };
            row.texts(
                theme::TEXT,
                [
                    String::new(),
                    format!("{}{kind}", scope.name),
                    format::rate(scope.calls as f64 / frames),
                    format::time(scope.mean()),
                    format::time(scope.worst),
                    format::time(scope.total.div_f64(frames)),
                ],
            );
        });
        widgets::note(
            ui,
            "A scope is a timed part of the program. Calls and total are for one frame, over all threads. Click a title to sort.",
        );
        let dropped = view.recorder.dropped_spans();
        if dropped > 0 {
            widgets::note(
                ui,
                format!(
                    "{} lost since the start, for lack of room.",
                    format::plural(dropped as usize, "timing")
                ),
            );
        }
    }
}
