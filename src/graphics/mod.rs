//! An app that draws, in a window or without one.

mod adapter;
mod app;
mod device_errors;
mod direct_to_window;
mod display;
mod first_frame;
mod fullscreen;
mod governor;
mod icon;
mod malloc_tuning;
mod monitors;
mod panic;
mod pipelines;
mod preset;
mod reductions;
mod render_scale;
mod render_thread;
mod scene_quality;
mod screenshot;
mod simulated;
mod unavailable;
mod window;
#[cfg(target_os = "linux")]
mod x11_occlusion;

pub use self::adapter::{describe_adapter, list_adapters};
pub use self::app::{Purpose, build_app};
pub use self::governor::GpuGovernor;
pub use self::monitors::{Monitor, list_monitors};
pub use self::pipelines::Pipelines;
pub use self::scene_quality::SceneQuality;
pub use self::screenshot::encode_png;
pub use self::unavailable::Unavailable;
