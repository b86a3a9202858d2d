//! Each species' meshes on the GPU, and the proxy entities that get them into Bevy's passes.

use std::sync::Arc;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use bevy::render::render_resource::Buffer;
use bevy::render::renderer::RenderDevice;

use super::layout::VertexParts;
use super::lod_mesh::{LodMesh, index_buffer};
use super::material::{BodyMaterial, BodyVariant, DecalKind, DecalMaterial, SpeciesUniform};
use super::textures::texture_array;
use crate::core::{CrowdModel, CrowdSettings, Species, SpeciesTable};

/// The most puffs of dust behind one animal.
pub(super) const MAX_PUFFS: u32 = 5;

/// All that draws one species.
#[derive(Clone)]
pub(super) struct GpuSpecies {
    model: CrowdModel,
    pub lods: Vec<LodMesh>,
    /// The indices of [`MAX_PUFFS`] quads.
    pub quads: Buffer,
    pub body: Entity,
    pub blob_shadows: Entity,
    pub dust: Entity,
    textures: Option<Handle<Image>>,
}

impl GpuSpecies {
    pub fn proxies(&self) -> [Entity; 3] {
        [self.body, self.blob_shadows, self.dust]
    }
}

/// The assets of each species. Both worlds hold a clone.
#[derive(Resource, Clone, Default, Deref)]
pub(super) struct SpeciesGpuAssets(Arc<[GpuSpecies]>);

#[derive(SystemParam)]
pub(super) struct AssetBuilder<'w, 's> {
    commands: Commands<'w, 's>,
    device: Res<'w, RenderDevice>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    bodies: ResMut<'w, Assets<BodyMaterial>>,
    decals: ResMut<'w, Assets<DecalMaterial>>,
}

pub(super) fn update_species_assets(
    mut all_assets: ResMut<SpeciesGpuAssets>,
    mut builder: AssetBuilder,
    table: Option<Res<SpeciesTable>>,
    settings: Res<CrowdSettings>,
) {
    let species = table.as_ref().map_or(&[][..], |table| &table[..]);
    let is_new_table = table
        .as_ref()
        .map_or(!all_assets.is_empty(), |table| table.is_changed());
    if settings.is_changed() {
        for species in species {
            if let Some(assets) = all_assets
                .iter()
                .find(|assets| assets.model.is(&species.model))
            {
                builder.set_materials(assets, species, &settings);
            }
        }
    }
    if !is_new_table {
        return;
    }
    // A species that stays keeps its assets, so that it does not blink when another comes or goes.
    let mut old = all_assets.to_vec();
    let new = species.iter().map(|species| {
        let kept = old.iter().position(|old| old.model.is(&species.model));
        kept.map(|index| old.swap_remove(index)).unwrap_or_else(|| {
            let assets = builder.create(&species.model);
            builder.set_materials(&assets, species, &settings);
            assets
        })
    });
    all_assets.0 = new.collect();
    for proxy in old.iter().flat_map(GpuSpecies::proxies) {
        builder.commands.entity(proxy).try_despawn();
    }
}

impl AssetBuilder<'_, '_> {
    fn create(&mut self, model: &CrowdModel) -> GpuSpecies {
        let lods = (model.lods().iter())
            .map(|lod| LodMesh::new(lod, model.textures(), &self.device))
            .collect();
        let quads: Vec<u32> = (0..MAX_PUFFS)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
            .collect();
        let quads = index_buffer(&self.device, &quads);

        // Bevy queues only entities that have a mesh. This one is never drawn.
        let mesh = Mesh3d(self.meshes.add(Triangle3d::default()));
        let [body, blob_shadows, dust] =
            ["Crowd bodies", "Crowd blob shadows", "Crowd dust"].map(|name| {
                self.commands
                    .spawn((
                        Name::new(name),
                        mesh.clone(),
                        NoFrustumCulling,
                        NoAutomaticBatching,
                    ))
                    .id()
            });
        let textures = texture_array(model.textures()).map(|image| self.images.add(image));
        GpuSpecies {
            model: model.clone(),
            lods,
            quads,
            body,
            blob_shadows,
            dust,
            textures,
        }
    }

    fn set_materials(&mut self, assets: &GpuSpecies, species: &Species, settings: &CrowdSettings) {
        let uniform = SpeciesUniform {
            unpack_scale: species.model.unpack_scale(),
            height_m: species.model.height_m(),
            half_length_m: 0.5 * species.length_m(),
            dust: settings.dust.to_linear().to_vec4(),
        };
        let variant = BodyVariant {
            parts: VertexParts {
                coats: species.model.has_coats(),
                textured: assets.textures.is_some(),
                double_sided: (species.model.lods().iter())
                    .any(|lod| lod.back_faces().next().is_some()),
            },
            skinning: settings.skinning,
            shading: settings.shading,
        };
        let body = self.bodies.add(BodyMaterial {
            species: uniform,
            textures: assets.textures.clone(),
            has_masks: species.model.has_masks(),
            variant,
        });
        let [blob_shadows, dust] = [DecalKind::BlobShadow, DecalKind::Dust].map(|kind| {
            self.decals.add(DecalMaterial {
                species: uniform,
                kind,
            })
        });
        let dusty = if settings.dust.is_fully_transparent() {
            Visibility::Hidden
        } else {
            Visibility::Visible
        };
        self.commands
            .entity(assets.body)
            .try_insert(MeshMaterial3d(body));
        self.commands
            .entity(assets.blob_shadows)
            .try_insert(MeshMaterial3d(blob_shadows));
        self.commands
            .entity(assets.dust)
            .try_insert((MeshMaterial3d(dust), dusty));
    }
}
