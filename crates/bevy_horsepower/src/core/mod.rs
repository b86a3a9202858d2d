//! What the other plugins share: components, settings, system sets, species and the pool.

mod animal;
mod coat;
mod control;
mod crowd;
mod feet;
mod gait_clips;
mod handoff;
mod headcount;
mod herd;
mod model;
mod pool;
mod pool_shrink;
mod profiler;
mod sets;
mod settings;
mod species;
mod terrain;
mod timings;
mod tuning;

use bevy::prelude::*;

pub(crate) use self::animal::{AgentState, AnimalInfo, Presence};
pub use self::animal::{Altitude, Animal, AnimalModel, Clips, GaitBlend, Movement, Tint};
pub use self::coat::{Coat, CoatColor};
pub use self::control::{
    AttachedTo, Attachments, Held, Steered, SyncFromTransform, SyncToTransform,
};
pub(crate) use self::control::{IsControlled, IsHeld};
pub use self::crowd::{Crowd, CrowdHerd};
pub(crate) use self::gait_clips::{GaitClip, GaitClips};
pub use self::handoff::{Handoff, Hop, HopLog};
pub use self::headcount::{CountLimits, Headcount};
pub use self::herd::{Destination, Flight, Herd, HerdSize, Obstacles, Replacement};
pub use self::model::CrowdModel;
pub use self::pool::CrowdPool;
pub(crate) use self::pool::column;
pub(crate) use self::pool_shrink::{FADE, PoolShrink};
pub use self::profiler::CrowdProfiler;
pub use self::sets::{AnimationSystems, CrowdSystems};
pub use self::settings::{CrowdSettings, Shading};
pub(crate) use self::species::{Species, SpeciesTable};
pub use self::terrain::{Ground, Terrain};
pub use self::timings::Drawn;
pub(crate) use self::timings::{FrameTimings, Stopwatch};
pub use self::tuning::CrowdTuning;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<CrowdPool>()
        .init_resource::<CrowdSettings>()
        .init_resource::<Headcount>()
        .init_resource::<CountLimits>()
        .init_resource::<PoolShrink>()
        .init_resource::<Terrain>()
        .init_resource::<FrameTimings>()
        .add_plugins((
            sets::plugin,
            model::plugin,
            tuning::plugin,
            profiler::plugin,
            handoff::plugin,
        ))
        .register_type::<Animal>()
        .register_type::<Movement>()
        .register_type::<Clips>()
        .register_type::<GaitBlend>()
        .register_type::<Coat>()
        .register_type::<AnimalModel>()
        .register_type::<Altitude>()
        .register_type::<Tint>()
        .register_type::<Held>()
        .register_type::<Steered>()
        .register_type::<SyncToTransform>()
        .register_type::<SyncFromTransform>()
        .register_type::<AttachedTo>()
        .register_type::<Attachments>()
        .register_type::<Herd>()
        .register_type::<HerdSize>()
        .register_type::<Replacement>()
        .register_type::<Obstacles>()
        .register_type::<Flight>()
        .register_type::<Destination>()
        .register_type::<CrowdHerd>()
        .register_type::<Crowd>()
        .register_type::<Headcount>()
        .register_type::<CountLimits>()
        .register_type::<CrowdSettings>()
        .register_type::<CrowdTuning>()
        .register_type::<Terrain>()
        .register_type::<CrowdPool>()
        .register_type::<CrowdProfiler>()
        .register_type::<Handoff>()
        .register_type::<HopLog>();
}
