//! Starts the herd when its models have loaded, and spawns and despawns its animals.

mod herd;
mod loading;
mod memory;
mod spawn;

use bevy::prelude::*;

pub(crate) use self::herd::HerdState;
pub(crate) use self::memory::MemoryCap;
pub(crate) use self::spawn::{AdaptiveCount, Population};
use crate::core::CrowdSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Population>()
        .init_resource::<AdaptiveCount>()
        .init_resource::<MemoryCap>()
        .add_systems(
            Update,
            (loading::load_crowd, spawn::populate)
                .chain()
                .in_set(CrowdSystems::Populate),
        );
}
