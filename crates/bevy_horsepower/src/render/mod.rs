//! Draws the crowd with a few instanced calls for each species.
//!
//! ```text
//! main world     cull -> near field: skin into a mapped buffer, and list the draws
//!                     -> far field: rasterise, and resolve tiles into that buffer
//! render world                                   upload -> draw, in Bevy's own passes
//! ```
//!
//! Each species has three proxy entities: for bodies, blob shadows and dust. Their materials let
//! Bevy specialise and queue them in every pass like any mesh, but their draw functions are ours.

mod cascades;
mod cull;
mod daylight;
mod display;
mod draw;
mod draw_state;
mod far_field;
mod frame;
mod frame_buffer;
mod ground_cache;
mod layers;
mod layout;
mod lod;
mod lod_mesh;
mod mapped;
mod material;
mod modifiers;
mod proxy_layers;
mod species_assets;
mod staging;
mod textures;
mod upload;
mod upload_speed;
mod views;
mod visible;

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

pub use self::daylight::Daylight;
pub(crate) use self::draw_state::DrawState;
pub use self::views::CullMargin;
pub(crate) use self::views::Views;
use crate::animation::SkinFullDetail;
use crate::core::{Animal, AnimationSystems, CrowdSystems, SpeciesTable};
use crate::population::MemoryCap;

/// A far horse's share of the two staging buffers and the GPU's own, with their room to grow.
const RENDER_BYTES_PER_ANIMAL: u64 = 1_500;

pub(crate) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<MemoryCap>().render_bytes = RENDER_BYTES_PER_ANIMAL;
    app.register_required_components::<Animal, DrawState>();
    app.init_resource::<Daylight>()
        .register_type::<Daylight>()
        .register_type::<CullMargin>()
        .init_resource::<Views>()
        .init_resource::<layers::LayerGroups>()
        .add_observer(layers::reset_group)
        .init_resource::<cascades::Cascades>()
        .init_resource::<visible::VisibleBins>()
        .init_resource::<modifiers::BuiltInModifiers>()
        .init_resource::<lod::LodTolerance>()
        .init_resource::<species_assets::SpeciesGpuAssets>()
        .add_plugins((
            material::plugin,
            far_field::plugin,
            upload::plugin,
            draw::plugin,
        ))
        .add_systems(First, frame::time_wait_for_renderer)
        .add_systems(
            Update,
            species_assets::update_species_assets.after(CrowdSystems::Steer),
        )
        .add_systems(
            PostUpdate,
            (
                (
                    daylight::gather_daylight,
                    (
                        layers::assign_groups,
                        proxy_layers::widen,
                        views::gather_views,
                        cascades::gather_cascades,
                    )
                        .chain_ignore_deferred(),
                    display::read_display,
                ),
                (modifiers::prepare_modifiers, frame::cull_and_skin)
                    .chain_ignore_deferred()
                    .run_if(resource_exists::<SpeciesTable>),
            )
                .chain_ignore_deferred()
                .after(VisibilitySystems::UpdateFrusta)
                .after(VisibilitySystems::VisibilityPropagate)
                .after(SkinFullDetail)
                .in_set(AnimationSystems::Skin),
        );
}
