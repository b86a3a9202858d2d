//! One frame, with a lane for each thread.

mod lanes;
mod snapshot;
mod zoom;

use egui::{Align, Layout, Response, RichText, Sense, Ui, Vec2, WidgetInfo, WidgetType};

use self::lanes::LanePainter;
use self::snapshot::FrameSnapshot;
use self::zoom::TimeWindow;
use crate::{Action, Panel, View, format, theme, widgets};

/// The whole view reaches this far past the budget, so that ordinary frames do not rescale it.
const BUDGET_HEADROOM: f64 = 1.15;

/// Scrolling this far doubles the magnification.
const SCROLL_POINTS_PER_DOUBLING: f32 = 80.0;

#[derive(Default)]
pub(crate) struct Timeline {
    snapshot: FrameSnapshot,
    /// The refresh of the averages at which the snapshot was taken.
    taken_at: Option<u64>,
    is_paused: bool,
    /// `None` shows the whole frame.
    zoom: Option<TimeWindow>,
}

impl Timeline {
    /// Takes a new snapshot when the averages refresh. One every frame could not be read.
    fn follow<Host>(&mut self, view: &View<'_, Host>) {
        if !self.is_paused
            && self.taken_at != Some(view.averages.refreshes)
            && let Some(frame) = view.recorder.recent().latest_frame()
        {
            self.snapshot = FrameSnapshot::of(frame);
            self.taken_at = Some(view.averages.refreshes);
        }
    }

    fn toolbar<Host>(&mut self, ui: &mut Ui, view: &mut View<'_, Host>, whole: TimeWindow) {
        self.is_paused ^= widgets::button(ui, "Pause", self.is_paused).clicked();
        let worst = widgets::button(ui, "Worst frame", false);
        widgets::hint(&worst, "Pause on the longest of the last 300 frames");
        if worst.clicked()
            && let Some(frame) = view.recorder.worst_frame()
        {
            self.snapshot = FrameSnapshot::of(frame);
            self.is_paused = true;
            self.zoom = None;
        }
        for (label, factor) in [("Zoom in", 2.0), ("Zoom out", 0.5)] {
            if widgets::button(ui, label, false).clicked() {
                self.zoom = self
                    .zoom
                    .unwrap_or(whole)
                    .zoomed(factor, 0.5)
                    .within(whole.length_ms);
            }
        }
        let save = widgets::button(ui, "Save trace", false);
        widgets::hint(
            &save,
            "Save the recent frames as JSON that opens in Perfetto",
        );
        if save.clicked() {
            view.actions.push(Action::SaveTrace);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(format::time(self.snapshot.duration));
            ui.label(
                RichText::new(format!("Frame {}:", format::count(self.snapshot.number)))
                    .color(theme::MUTED),
            );
        });
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, whole: TimeWindow) {
        let plot = response.rect;
        let mut window = self.zoom.unwrap_or(whole);
        let mut pan_points = response.drag_delta().x;
        if let Some(pointer) = response.hover_pos() {
            // Taken, so that the panel does not scroll as well.
            let scroll =
                ui.input_mut(|input| std::mem::replace(&mut input.smooth_scroll_delta, Vec2::ZERO));
            let factor = ui.input(|input| input.zoom_delta())
                * (scroll.y / SCROLL_POINTS_PER_DOUBLING).exp2();
            window = window.zoomed(
                factor.into(),
                ((pointer.x - plot.left()) / plot.width()).into(),
            );
            pan_points += scroll.x;
        }
        window = window.panned((-pan_points / plot.width()).into());
        if response.double_clicked() {
            self.zoom = None;
        } else {
            self.zoom = window.within(whole.length_ms);
        }
    }

    fn whole(&self, budget_ms: f64) -> TimeWindow {
        let length_ms =
            format::milliseconds(self.snapshot.duration).max(budget_ms * BUDGET_HEADROOM);
        TimeWindow {
            start_ms: 0.0,
            length_ms,
        }
    }
}

impl<Host> Panel<Host> for Timeline {
    fn title(&self) -> &str {
        "Timeline"
    }

    fn width(&self) -> f32 {
        656.0
    }

    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>) {
        if !horsepower_profile::ENABLED {
            return widgets::profiler_is_off(ui);
        }
        self.follow(view);
        let budget_ms = format::milliseconds(view.frame_budget());
        ui.horizontal(|ui| self.toolbar(ui, view, self.whole(budget_ms)));
        if self.snapshot.lanes.is_empty() {
            return widgets::note(ui, "No thread timed anything in this frame.");
        }

        let rect = widgets::row(ui, lanes::height(&self.snapshot));
        let plot = rect.with_min_x(rect.left() + lanes::NAMES_WIDTH);
        let response = ui.interact(plot, ui.id().with("lanes"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Thread lanes"));
        let whole = self.whole(budget_ms);
        self.navigate(ui, &response, whole);
        let painter = LanePainter {
            snapshot: &self.snapshot,
            readings: view.readings,
            window: self.zoom.unwrap_or(whole),
            budget_ms,
            plot,
            pointer: response.hover_pos(),
        };
        if let Some(description) = painter.paint(ui) {
            widgets::hint_at_pointer(&response, &description);
        }

        widgets::legend(ui, |ui| {
            for (index, stage) in view.readings.stages.iter().enumerate() {
                widgets::legend_entry(ui, theme::stage_color(index), *stage);
            }
        });
        widgets::note(
            ui,
            "Bright bars are jobs. Scroll to zoom, drag to pan, double-click to see the whole frame.",
        );
        if self.snapshot.dropped_spans > 0 {
            let dropped = format::plural(self.snapshot.dropped_spans as usize, "span");
            widgets::note(ui, format!("{dropped} dropped from this frame."));
        }
    }
}
