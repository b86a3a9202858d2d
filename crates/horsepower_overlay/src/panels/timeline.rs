//! One frame, with a lane for each thread.

mod lanes;
mod snapshot;
mod zoom;

use egui::{Align, Layout, Response, RichText, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use horsepower_budget::Limit;

use self::lanes::LanePainter;
use self::snapshot::FrameSnapshot;
use self::zoom::TimeWindow;
use crate::{Action, Panel, View, format, theme, widgets};

/// The whole view reaches this far past the budget, so that ordinary frames do not rescale it.
const BUDGET_HEADROOM: f64 = 1.15;

/// Scrolling this far doubles the magnification.
const SCROLL_POINTS_PER_DOUBLING: f32 = 80.0;

/// Leaves a margin on each side of the jobs.
const JOBS_ZOOM: f64 = 0.95;

/// The part of the frame that is shown.
#[derive(Clone, Copy, Default, PartialEq)]
enum Framing {
    /// The whole frame while the CPU is the limit. Otherwise the jobs, which are a small part of it.
    #[default]
    Auto,
    Whole,
    Jobs,
    Zoomed(TimeWindow),
}

#[derive(Default)]
pub(crate) struct Timeline {
    snapshot: FrameSnapshot,
    /// The refresh of the averages at which the snapshot was taken.
    taken_at: Option<u64>,
    is_paused: bool,
    framing: Framing,
}

impl Timeline {
    /// Takes a new snapshot when the averages refresh. One every frame could not be read.
    fn follow<Host>(&mut self, view: &View<'_, Host>) {
        if !self.is_paused
            && self.taken_at != Some(view.averages.refreshes)
            && let Some(frame) = view.recorder.recent().latest_frame()
        {
            self.snapshot = FrameSnapshot::of(frame, view.readings, view.averages);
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
            self.snapshot = FrameSnapshot::of(frame, view.readings, view.averages);
            self.is_paused = true;
            self.framing = Framing::Whole;
        }
        let limit = view.readings.limit;
        let shows_jobs = self.framing(limit) == Framing::Jobs;
        let jobs = widgets::button(ui, "Fit jobs", shows_jobs);
        widgets::hint(
            &jobs,
            "Show only the part of the frame that the threads share",
        );
        if jobs.clicked() {
            self.framing = if shows_jobs {
                Framing::Whole
            } else {
                Framing::Jobs
            };
        }
        for (label, factor) in [("Zoom in", 2.0), ("Zoom out", 0.5)] {
            if widgets::button(ui, label, false).clicked() {
                self.zoom_to(self.window(limit, whole).zoomed(factor, 0.5), whole);
            }
        }
        let save = widgets::button(ui, "Save trace", false);
        widgets::hint(
            &save,
            "Save the recent frames as a file that the Perfetto trace viewer opens",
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

    fn navigate(&mut self, ui: &Ui, response: &Response, before: TimeWindow, whole: TimeWindow) {
        let plot = response.rect;
        let mut window = before;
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
            self.framing = Framing::Whole;
        } else if window != before {
            self.zoom_to(window, whole);
        }
    }

    fn zoom_to(&mut self, window: TimeWindow, whole: TimeWindow) {
        let window = window.within(whole.length_ms);
        self.framing = window.map_or(Framing::Whole, Framing::Zoomed);
    }

    fn framing(&self, limit: Limit) -> Framing {
        match self.framing {
            Framing::Auto if limit == Limit::Cpu => Framing::Whole,
            Framing::Auto => Framing::Jobs,
            chosen => chosen,
        }
    }

    fn window(&self, limit: Limit, whole: TimeWindow) -> TimeWindow {
        let part = match self.framing(limit) {
            Framing::Auto | Framing::Whole => None,
            Framing::Jobs => self.snapshot.jobs.map(|jobs| jobs.zoomed(JOBS_ZOOM, 0.5)),
            Framing::Zoomed(window) => Some(window),
        };
        part.and_then(|part| part.within(whole.length_ms))
            .unwrap_or(whole)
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

        let rect = widgets::row(ui, lanes::height(ui, &self.snapshot));
        let plot = rect.with_min_x(rect.left() + lanes::NAMES_WIDTH);
        let response = ui.interact(plot, ui.id().with("lanes"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Thread lanes"));
        let whole = self.whole(budget_ms);
        let limit = view.readings.limit;
        self.navigate(ui, &response, self.window(limit, whole), whole);
        let painter = LanePainter {
            snapshot: &self.snapshot,
            window: self.window(limit, whole),
            budget_ms,
            plot,
            pointer: response.hover_pos(),
        };
        if let Some(description) = painter.paint(ui) {
            widgets::hint_at_pointer(&response, &description);
        }

        widgets::legend(ui, |ui| {
            for &name in &view.readings.stages {
                widgets::stage_entry(ui, name, name);
            }
        });
        widgets::note(
            ui,
            "Bright bars are jobs: small pieces of work. Scroll to zoom, drag to pan, double-click to see the whole frame.",
        );
        if self.snapshot.dropped_spans > 0 {
            let dropped = format::plural(self.snapshot.dropped_spans as usize, "timing");
            widgets::note(
                ui,
                format!("{dropped} lost from this frame, for lack of room."),
            );
        }
    }
}
