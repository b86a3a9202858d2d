//! The `Panel` trait, and the `View` that a panel draws from.

use std::time::Duration;

use egui::Ui;
use horsepower_budget::Budget;
use horsepower_profile::Recorder;

use crate::averages::Averages;
use crate::{Action, Readings, Tuning};

/// A tab of the overlay's dock. `Host` is whatever the host passes to its panels, such as its world.
///
/// ```
/// use horsepower_overlay::{Overlay, Panel, View};
///
/// struct Game {
///     wolves: u32,
/// }
///
/// struct Wolves;
///
/// impl Panel<Game> for Wolves {
///     fn title(&self) -> &str {
///         "Wolves"
///     }
///
///     fn show(&mut self, ui: &mut egui::Ui, view: &mut View<'_, Game>) {
///         ui.add(egui::Slider::new(&mut view.host.wolves, 0..=20));
///     }
/// }
///
/// let mut overlay = Overlay::new();
/// overlay.add_panel(Wolves);
/// ```
pub trait Panel<Host>: Send + Sync {
    /// Its name on its tab.
    fn title(&self) -> &str;

    /// The width that it would like, in points. A small window may give it less.
    fn width(&self) -> f32 {
        260.0
    }

    /// Called every frame, open or not, for a panel that keeps a history.
    fn observe(&mut self, _view: &View<'_, Host>) {}

    /// Draws its contents.
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_, Host>);
}

/// What a panel may read and change in one frame.
pub struct View<'a, Host> {
    /// The latest frame.
    pub readings: &'a Readings,
    /// The profiler's recent frames.
    pub recorder: &'a Recorder,
    /// The settings. A change reaches the host as [`Action::Retune`].
    pub tuning: &'a mut Tuning,
    /// What the host passed to [`Overlay::show`](crate::Overlay::show).
    pub host: &'a mut Host,
    pub(crate) averages: &'a Averages,
    pub(crate) actions: Vec<Action>,
}

impl<Host> View<'_, Host> {
    /// The length of a frame at the target frame rate.
    pub(crate) fn frame_budget(&self) -> Duration {
        Budget::FrameRate(self.tuning.target_fps).time()
    }
}
