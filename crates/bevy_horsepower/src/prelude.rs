//! What most games use: `use bevy_horsepower::prelude::*`. No name in it is in Bevy's prelude.

pub use horsepower_anim::{Overrides, Playback, Role};
pub use horsepower_herd::{Clearance, Gait, Motion, Territory};

pub use crate::animation::{AnimalPose, PoseModifier, PoseModifiers};
pub use crate::behaviour::FearSource;
pub use crate::budget::CrowdStats;
pub use crate::core::{
    Animal, AnimationSystems, Clips, Coat, CoatColor, Crowd, CrowdModel, CrowdSettings,
    CrowdSystems, GaitBlend, Ground, Headcount, Movement, Terrain,
};
#[cfg(feature = "egui")]
pub use crate::overlay::{CrowdOverlay, CrowdOverlayPlugin};
pub use crate::plugin::CrowdPlugin;
