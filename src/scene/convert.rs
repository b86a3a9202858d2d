//! The valley's meshes and textures, in Bevy's types.

use std::iter::{repeat, successors};

use bevy::asset::RenderAssetUsages;
use bevy::image::{
    ImageAddressMode, ImageFilterMode, ImageSampler, ImageSamplerDescriptor, ToExtents,
};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat};
use horsepower_valley::{StandingMesh, Texture};

/// A mesh that the wind leaves alone. Shaders take all but movable meshes to be in world space.
pub fn to_bevy(mesh: horsepower_valley::Mesh) -> Mesh {
    with_heights(mesh, repeat(0.0))
}

/// A mesh with each vertex's height in its colour's alpha.
pub fn standing_to_bevy(standing: StandingMesh) -> Mesh {
    with_heights(standing.mesh, standing.heights_m)
}

fn with_heights(mesh: horsepower_valley::Mesh, heights_m: impl IntoIterator<Item = f32>) -> Mesh {
    let colors = mesh.colors.iter().zip(heights_m);
    let colors: Vec<Vec4> = colors
        .map(|(color, height_m)| color.extend(height_m))
        .collect();
    Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::RENDER_WORLD,
    )
    .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
    .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
    .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
    .with_inserted_indices(Indices::U32(mesh.indices))
}

/// An image that goes round the valley, so that only its rows repeat.
pub fn ring_image(texture: Texture) -> Image {
    image(&[texture], ImageAddressMode::ClampToEdge)
}

/// An image that repeats both ways, with mip levels.
pub fn tiling_image(texture: Texture) -> Image {
    let levels: Vec<_> = successors(Some(texture), Texture::halved).collect();
    image(&levels, ImageAddressMode::Repeat)
}

fn image(levels: &[Texture], address_mode_v: ImageAddressMode) -> Image {
    let mut image = Image::new_uninit(
        levels[0].size.to_extents(),
        TextureDimension::D2,
        TextureFormat::Rgba8Unorm,
        RenderAssetUsages::RENDER_WORLD,
    );
    let bytes: Vec<_> = levels
        .iter()
        .map(|level| level.texels.as_flattened())
        .collect();
    image.data = Some(bytes.concat());
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v,
        mipmap_filter: if levels.len() > 1 {
            ImageFilterMode::Linear
        } else {
            ImageFilterMode::Nearest
        },
        ..ImageSamplerDescriptor::linear()
    });
    image
}
