//! Ambient crowds of skinned animals that scale with the CPU.

mod animal;
mod cast;
mod crowd;
mod digest;
mod full_detail;
mod ground;
mod handoff;
mod model;
#[cfg(feature = "egui")]
mod overlay;
mod pacing;
mod plugin;
mod profiler;
#[cfg(feature = "render")]
mod render;
mod roster;
mod settings;
mod stats;
mod steering;
mod stride;
mod workers;

pub use animal::{Animal, Clips, Coat, CoatColor, Movement};
pub use crowd::{Crowd, Headcount};
pub use digest::state_hash;
pub use ground::{FearSource, Ground, Terrain};
pub use handoff::{Handoff, Hop, HopLog};
pub use horsepower_anim::{Creature, Kernel, Model, Overrides, Playback, Role};
pub use horsepower_budget::{Budget, Frame, Goal, Limit, Shortfall};
pub use horsepower_herd::{Clearance, Gait, Land, Motion, Territory};
pub use horsepower_pool::{Pool, Settings as PoolSettings, Stage};
pub use model::CrowdModel;
#[cfg(feature = "egui")]
pub use overlay::{CrowdOverlay, CrowdOverlayPlugin, CrowdTuning, OverlayAction};
pub use profiler::CrowdProfiler;
pub use plugin::{CrowdPlugin, CrowdSystems};
#[cfg(feature = "render")]
pub use render::Daylight;
pub use settings::{CrowdSettings, Shading, Skinning};
pub use stats::{CrowdStats, Drawn};
pub use stride::GaitBlend;
pub use workers::CrowdPool;
