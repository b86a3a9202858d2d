//! Ambient crowds of skinned animals that scale with the CPU.
//!
//! Give the plugin a glTF model, a territory and a budget. It keeps as many animals as fit the
//! budget, herds them, and poses and skins them in SIMD on a pool of its own. They are drawn with
//! the game's cameras, lights and shadows, in a few instanced calls.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use bevy::prelude::*;
//! use bevy_horsepower::{Crowd, CrowdPlugin, Headcount, Territory};
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, CrowdPlugin))
//!     .insert_resource(Headcount::crowd_time(Duration::from_millis(4)).between(50, 20_000))
//!     .add_systems(Startup, |mut commands: Commands, assets: Res<AssetServer>| {
//!         commands.insert_resource(Crowd::new(assets.load("horse.glb"), Territory::disc(Vec2::ZERO)));
//!     })
//!     .run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Choose the species and where they live | [`Crowd`], [`CrowdModel`], [`Territory`] |
//! | Set the budget, or a count | [`Headcount`] |
//! | Supply ground height and obstacles | [`Terrain`], [`Ground`] |
//! | Frighten animals | [`FearSource`] |
//! | Move animals or choose their clips | [`Crowd::with_own_behaviour`], [`Movement`], [`Clips`] |
//! | Change how they are drawn | [`CrowdSettings`] |
//! | Order systems | [`CrowdSystems`] |
//! | See what it costs | [`CrowdStats`], and `CrowdOverlayPlugin` with the `egui` feature |
//! | Use the threads | [`CrowdPool`], [`Handoff`] |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `render` | yes | Drawing. Without it, or without a renderer in the app, the crowd only moves. |
//! | `egui` | no | The overlay |
//! | `profile` | no | Scope timers, for the overlay's timeline and for traces |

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
pub use horsepower_anim::{
    Creature, Facing, ImportError, Kernel, Model, Overrides, Playback, Role,
};
pub use horsepower_budget::{Budget, Frame, Goal, Limit, Shortfall};
pub use horsepower_herd::{Clearance, Gait, Land, Motion, Territory};
#[cfg(feature = "egui")]
pub use horsepower_overlay::{Action, Panel, Quality, Tuning, View};
pub use horsepower_pool::{Pool, Settings as PoolSettings, Stage};
pub use horsepower_topology::Topology;
pub use model::CrowdModel;
#[cfg(feature = "egui")]
pub use overlay::{CrowdOverlay, CrowdOverlayPlugin, CrowdTuning, OverlayAction};
pub use plugin::{CrowdPlugin, CrowdSystems};
pub use profiler::CrowdProfiler;
#[cfg(feature = "render")]
pub use render::Daylight;
pub use settings::{CrowdSettings, Shading, Skinning};
pub use stats::{CrowdStats, Drawn};
pub use stride::GaitBlend;
pub use workers::CrowdPool;
