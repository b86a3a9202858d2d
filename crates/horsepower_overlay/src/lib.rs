//! An egui overlay that shows where a crowd's frame time goes, and tunes it live.
//!
//! The host is the program that shows the overlay. Each frame it fills in [`Readings`] and calls
//! [`Overlay::show`], which edits a [`Tuning`] and returns the [`Action`]s that the host must carry
//! out. A game adds its own [`Panel`]s.
//!
//! ```
//! use horsepower_overlay::{Action, Overlay, Readings, Tuning};
//! use horsepower_pool::Pool;
//! use horsepower_profile::Recorder;
//! use horsepower_topology::Topology;
//!
//! let topology = Topology::detect();
//! let mut tuning = Tuning::default();
//! let pool = Pool::new(topology.clone(), tuning.pool_settings(&topology))?;
//! let mut readings = Readings::new(topology);
//! let mut recorder = Recorder::new();
//! let mut overlay = Overlay::new();
//!
//! # let ctx = egui::Context::default();
//! # ctx.begin_pass(Default::default());
//! // Once a frame:
//! recorder.end_frame();
//! readings.frame.count = 18_450;
//! readings.frame.total = std::time::Duration::from_millis(33);
//! readings.read_pool(&pool);
//! for action in overlay.show(&ctx, &readings, &recorder, &mut tuning, &mut ()) {
//!     match action {
//!         Action::Retune => pool.apply(tuning.pool_settings(pool.topology()))?,
//!         Action::SaveTrace => recorder.recent().write_chrome_json(std::io::sink())?,
//!         _ => {}
//!     }
//! }
//! # ctx.end_pass().drop_without_applying_deltas();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The host's camera should ignore the pointer while [`egui::Context::egui_wants_pointer_input`].

mod action;
mod areas;
mod averages;
mod core_kind;
mod dock;
mod format;
mod keys;
mod number_input;
mod overlay;
mod panel;
mod panels;
mod quick_clicks;
mod readings;
mod stages;
mod summary;
mod tab;
mod table;
mod theme;
mod thread_bars;
mod widgets;

pub use action::Action;
pub use horsepower_settings::{Quality, Skinning, Tuning, UnknownChoice};
pub use overlay::Overlay;
pub use panel::{Panel, View};
pub use readings::{Hop, Readings, ThreadTotals};
pub use summary::THREAD_SLIDER;
pub use theme::style;
