//! The live demo: the valley with its controller, its overlay and the game.

mod app;
mod dropped_model;
mod film;
mod live_result;
mod model_edit;
mod model_panel;
mod notice;
mod pause;
mod recent_cpus;
mod recent_frames;
mod saved_settings;
mod scores;
#[cfg(test)]
mod shader_tests;
mod wide_view;

pub use self::app::{DemoOptions, build_app};
pub use self::saved_settings::load_settings;
