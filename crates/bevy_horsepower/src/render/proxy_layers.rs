//! Puts the proxy entities on every layer that an animal is on. Bevy queues an entity only for the
//! cameras that share a layer with it.

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;

use super::far_field::FarFieldMaterial;
use super::layers::LayerGroups;
use super::species_assets::{GpuSpecies, SpeciesGpuAssets};

pub(super) fn widen(
    mut commands: Commands,
    groups: Res<LayerGroups>,
    assets: Res<SpeciesGpuAssets>,
    new_far_proxy: Query<(), Added<MeshMaterial3d<FarFieldMaterial>>>,
    far_proxy: Query<Entity, With<MeshMaterial3d<FarFieldMaterial>>>,
) {
    if groups.len() > 1 && (groups.is_changed() || assets.is_changed() || !new_far_proxy.is_empty())
    {
        let all = groups
            .iter()
            .fold(RenderLayers::none(), |all, layers| all.union(layers));
        for proxy in assets
            .iter()
            .flat_map(GpuSpecies::proxies)
            .chain(&far_proxy)
        {
            commands.entity(proxy).try_insert(all.clone());
        }
    }
}
