//! Animation, apart from any renderer: clips, pose, modifiers, skin.
//!
//! Advancing clips is a system. The other three steps run one after another for each SIMD block of
//! animals, so that its joint matrices never leave the cache. The CPU score (`full_detail`) and the
//! renderer both do that through [`PoseJob`] and [`skin`].

mod clips;
mod full_detail;
mod modifiers;
mod pose;
pub(crate) mod skin;
mod state_hash;

use bevy::prelude::*;

pub use self::modifiers::{AnimalPose, PoseModifier, PoseModifiers};
#[cfg(feature = "render")]
pub(crate) use self::pose::{Block, PoseContext, PoseJob};
pub use self::state_hash::state_hash;
use crate::core::{AnimationSystems, CrowdSettings, SpeciesTable};

/// The system that skins every animal's full mesh.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SkinFullDetail;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<pose::ThreadScratch>()
        .init_resource::<PoseModifiers>()
        .register_type::<PoseModifiers>()
        .add_systems(
            PostUpdate,
            (
                clips::advance_clips.in_set(AnimationSystems::Clips),
                full_detail::skin_full_detail
                    .run_if(|settings: Res<CrowdSettings>| settings.full_detail)
                    .in_set(SkinFullDetail)
                    .in_set(AnimationSystems::Skin),
            )
                .distributive_run_if(resource_exists::<SpeciesTable>),
        );
}
