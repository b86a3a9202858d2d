//! What most games use: `use bevy_horsepower::prelude::*`. No name in it is in Bevy's prelude.

pub use horsepower_anim::{Overrides, Playback, Role};
pub use horsepower_herd::{Clearance, Gait, Motion, Territory};

pub use crate::animation::{
    AnimalPose, ClipEnded, Footfall, Footfalls, LookAt, PlayClip, PoseModifier, PoseModifiers,
};
pub use crate::behaviour::FearSource;
pub use crate::budget::CrowdStats;
pub use crate::core::{
    Altitude, Animal, AnimalModel, AnimationSystems, AttachedTo, Attachments, Clips, Coat,
    CoatColor, Crowd, CrowdHerd, CrowdModel, CrowdSettings, CrowdSystems, Destination, Flight,
    GaitBlend, Ground, Headcount, Held, Herd, HerdSize, Movement, Obstacles, Replacement, Steered,
    SyncFromTransform, SyncToTransform, Terrain, Tint,
};
#[cfg(feature = "egui")]
pub use crate::overlay::{CrowdOverlay, CrowdOverlayPlugin};
pub use crate::plugin::CrowdPlugin;
pub use crate::population::HerdSnapshot;
pub use crate::queries::Animals;
