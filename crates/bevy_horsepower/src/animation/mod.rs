//! Animation, apart from any renderer: clips, pose, modifiers, skin.
//!
//! Advancing clips is a system. The other three steps run one after another for each SIMD block of
//! animals, so that its joint matrices never leave the cache. The CPU score (`full_detail`) and the
//! renderer both do that through [`PoseJob`] and [`skin`].

mod clips;
mod footfalls;
mod full_detail;
mod joints;
mod look_at;
mod modifiers;
mod phase;
mod play_clip;
mod pose;
pub(crate) mod skin;
mod state_hash;

use bevy::prelude::*;

pub use self::footfalls::{Footfall, Footfalls};
pub(crate) use self::joints::Bodies;
pub use self::look_at::LookAt;
pub use self::modifiers::{AnimalPose, PoseModifier, PoseModifiers};
pub use self::play_clip::{ClipEnded, PlayClip};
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
        .register_type::<PlayClip>()
        .register_type::<Footfalls>()
        .register_type::<LookAt>()
        .add_systems(
            PostUpdate,
            (
                (
                    clips::advance_clips,
                    play_clip::play_clips,
                    footfalls::find_footfalls,
                )
                    .chain_ignore_deferred()
                    .in_set(AnimationSystems::Clips),
                (look_at::aim, joints::move_attachments)
                    .chain()
                    .in_set(AnimationSystems::Attach),
                full_detail::skin_full_detail
                    .run_if(|settings: Res<CrowdSettings>| settings.full_detail)
                    .in_set(SkinFullDetail)
                    .in_set(AnimationSystems::Skin),
            )
                .distributive_run_if(resource_exists::<SpeciesTable>),
        );
}
