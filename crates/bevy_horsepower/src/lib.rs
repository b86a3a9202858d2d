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
//! use bevy_horsepower::prelude::*;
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
//! | Choose the species and where they live | [`Crowd`], [`Herd`], [`CrowdModel`], [`Territory`] |
//! | Set the budget, or a count | [`Headcount`], [`HerdSize`], [`CountLimits`] |
//! | Supply ground height and obstacles | [`Terrain`], [`Ground`], [`Obstacles`] |
//! | Move a herd | [`FearSource`], [`FearWave`], [`Destination`], [`Flight`] |
//! | Find animals and their joints | [`Animals`] |
//! | Kill or keep an animal | [`Replacement`], [`Animal::leave_herd`], [`Held`] |
//! | Move one animal | [`Steered`], [`SyncFromTransform`], [`SyncToTransform`], [`Movement`] |
//! | Animate one animal | [`PlayClip`], [`Footfalls`], [`LookAt`], [`PoseModifier`], [`Clips`] |
//! | Dress one animal | [`AttachedTo`], [`Tint`], [`Coat`], and Bevy's `Visibility` and `RenderLayers` |
//! | Save and restore | [`HerdSnapshot`] |
//! | Change how they are drawn | [`CrowdSettings`], [`Modifiers`] |
//! | Order systems | [`CrowdSystems`], [`AnimationSystems`] |
//! | See what it costs | [`CrowdStats`], and `CrowdOverlayPlugin` with the `egui` feature |
//! | Use the threads | [`CrowdPool`], [`Handoff`] |
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `render` | yes | Drawing. Without it, or without a renderer in the app, the crowd only moves. |
//! | `egui` | no | The overlay |
//! | `profile` | no | Scope timers, for the overlay's timeline and for traces |

// The plugins, in the order in which data flows. Each imports only from those listed before it.
mod core;

mod population;

mod behaviour;

mod animation;

mod queries;

#[cfg(feature = "render")]
mod render;

#[cfg(feature = "render")]
mod arrivals;

mod budget;

#[cfg(feature = "egui")]
mod overlay;

mod compat;
mod plugin;
pub mod prelude;

pub use horsepower_anim::{
    BakedModel, ClipFile, Facing, ImportError, Kernel, Model, Overrides, Playback, Role,
};
pub use horsepower_budget::{Budget, Frame, Goal, Limit, Shortfall};
pub use horsepower_herd::{Clearance, Gait, Land, Motion, Territory};
pub use horsepower_modifiers::Modifiers;
#[cfg(feature = "egui")]
pub use horsepower_overlay::{Action, Panel, View};
pub use horsepower_pool::{Pool, Settings as PoolSettings, Stage};
pub use horsepower_settings::{FarField, Quality, Skinning, Tuning};
pub use horsepower_topology::Topology;

pub use crate::animation::{
    AnimalPose, ClipEnded, Footfall, Footfalls, LookAt, PlayClip, PoseModifier, PoseModifiers,
    state_hash,
};
pub use crate::behaviour::{FearSource, FearWave};
pub use crate::budget::CrowdStats;
#[expect(deprecated, reason = "it is kept for programs that use it")]
pub use crate::compat::Creature;
pub use crate::core::{
    Altitude, Animal, AnimalModel, AnimationSystems, AttachedTo, Attachments, Clips, Coat,
    CoatColor, CountLimits, Crowd, CrowdHerd, CrowdModel, CrowdPool, CrowdProfiler, CrowdSettings,
    CrowdSystems, CrowdTuning, Destination, Drawn, Flight, GaitBlend, Ground, Handoff, Headcount,
    Held, Herd, HerdSize, Hop, HopLog, Movement, Obstacles, Replacement, Shading, Steered,
    SyncFromTransform, SyncToTransform, Terrain, Tint,
};
#[cfg(feature = "egui")]
pub use crate::overlay::{CrowdOverlay, CrowdOverlayPlugin, OverlayAction, TraceFolder};
pub use crate::plugin::CrowdPlugin;
pub use crate::population::HerdSnapshot;
pub use crate::queries::{AnimalHit, Animals};
#[cfg(feature = "render")]
pub use crate::render::{CullMargin, Daylight};
