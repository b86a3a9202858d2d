//! Each species' meshes on the GPU, and the stand-in entities that get them into Bevy's passes.

use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::batching::NoAutomaticBatching;
use bevy::render::render_resource::{
    Buffer, BufferInitDescriptor, BufferUsages, Extent3d, TextureDimension, TextureFormat,
    TextureViewDescriptor, TextureViewDimension,
};
use bevy::render::renderer::RenderDevice;
use horsepower_anim::Creature;

use super::material::{Body, BodyVariant, Build, Decal, DecalKind};
use crate::CrowdSettings;
use crate::cast::{Cast, Species};

/// The most puffs of dust behind one animal.
pub(super) const MOST_PUFFS: u32 = 5;

pub(super) struct LevelMesh {
    pub vertices: Buffer,
    pub indices: Buffer,
    pub index_count: u32,
}

/// All that draws one species.
pub(super) struct Costume {
    pub levels: Vec<LevelMesh>,
    /// The indices of [`MOST_PUFFS`] quads.
    pub quads: Buffer,
    pub body: Entity,
    pub blob_shadows: Entity,
    pub dust: Entity,
    textures: Option<Handle<Image>>,
}

/// A costume for each species of the cast. Both worlds hold a clone.
#[derive(Resource, Clone, Default, Deref)]
pub(super) struct Wardrobe(Arc<[Costume]>);

#[derive(SystemParam)]
pub(super) struct Tailor<'w, 's> {
    commands: Commands<'w, 's>,
    device: Res<'w, RenderDevice>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    bodies: ResMut<'w, Assets<Body>>,
    decals: ResMut<'w, Assets<Decal>>,
}

pub(super) fn dress(
    mut wardrobe: ResMut<Wardrobe>,
    mut tailor: Tailor,
    cast: Option<Res<Cast>>,
    settings: Res<CrowdSettings>,
) {
    let species = cast.as_ref().map_or(&[][..], |cast| &cast.species);
    let recast = cast
        .as_ref()
        .map_or(!wardrobe.is_empty(), |cast| cast.is_changed());
    if recast {
        for stand_in in wardrobe
            .iter()
            .flat_map(|old| [old.body, old.blob_shadows, old.dust])
        {
            tailor.commands.entity(stand_in).try_despawn();
        }
        wardrobe.0 = species
            .iter()
            .map(|species| tailor.costume(&species.model))
            .collect();
    }
    if recast || settings.is_changed() {
        for (costume, species) in wardrobe.iter().zip(species) {
            tailor.dye(costume, species, &settings);
        }
    }
}

impl Tailor<'_, '_> {
    fn costume(&mut self, creature: &Creature) -> Costume {
        let buffer = |contents: &[u8], usage| {
            self.device.create_buffer_with_data(&BufferInitDescriptor {
                label: Some("crowd mesh"),
                contents,
                usage,
            })
        };
        let levels = creature.levels().iter().map(|level| LevelMesh {
            vertices: buffer(bytemuck::cast_slice(level.vertices()), BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(level.indices()), BufferUsages::INDEX),
            index_count: level.indices().len() as u32,
        });
        let quads: Vec<u32> = (0..MOST_PUFFS)
            .flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner))
            .collect();
        let (levels, quads) = (
            levels.collect(),
            buffer(bytemuck::cast_slice(&quads), BufferUsages::INDEX),
        );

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
        let textures = texture_array(creature).map(|image| self.images.add(image));
        Costume {
            levels,
            quads,
            body,
            blob_shadows,
            dust,
            textures,
        }
    }

    fn dye(&mut self, costume: &Costume, species: &Species, settings: &CrowdSettings) {
        let build = Build {
            unpack_scale: species.model.unpack_scale(),
            height_m: species.model.height_m(),
            half_length_m: 0.5 * species.length_m(),
            dust: settings.dust.to_linear().to_vec4(),
        };
        let variant = BodyVariant {
            coats: species.model.has_coats(),
            textured: costume.textures.is_some(),
            skinning: settings.skinning,
            shading: settings.shading,
        };
        let body = self.bodies.add(Body {
            build,
            textures: costume.textures.clone(),
            variant,
        });
        let [blob_shadows, dust] = [DecalKind::BlobShadow, DecalKind::Dust]
            .map(|kind| self.decals.add(Decal { build, kind }));
        let dusty = if settings.dust.is_fully_transparent() {
            Visibility::Hidden
        } else {
            Visibility::Visible
        };
        self.commands
            .entity(costume.body)
            .try_insert(MeshMaterial3d(body));
        self.commands
            .entity(costume.blob_shadows)
            .try_insert(MeshMaterial3d(blob_shadows));
        self.commands
            .entity(costume.dust)
            .try_insert((MeshMaterial3d(dust), dusty));
    }
}

fn texture_array(creature: &Creature) -> Option<Image> {
    let (layers, first) = (creature.textures(), creature.textures().first()?);
    let size = Extent3d {
        width: first.width,
        height: first.height,
        depth_or_array_layers: layers.len() as u32,
    };
    let (format, usage) = (
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    let mut image = Image::new(
        size,
        TextureDimension::D2,
        layers
            .iter()
            .flat_map(|layer| &layer.rgba)
            .copied()
            .collect(),
        format,
        usage,
    );
    // A single layer would otherwise be viewed as a plain texture.
    image.texture_view_descriptor = Some(TextureViewDescriptor {
        dimension: Some(TextureViewDimension::D2Array),
        ..default()
    });
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    image.sampler = ImageSampler::Descriptor(sampler);
    Some(image)
}
