//! A model's textures as one array. It has one sampler, so `texture.wgsl` applies each layer's.

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::{
    Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
};
use horsepower_anim::{Texture, Wrap};

/// A layer's index, and how to sample it. `texture.wgsl` unpacks it.
pub(super) fn layer_word(layer: u32, textures: &[Texture]) -> u32 {
    const NO_LAYER: u32 = 0xffff;
    textures.get(layer as usize).map_or(NO_LAYER, |texture| {
        let [wrap_u, wrap_v] = texture.sampler.wrap.map(|wrap| match wrap {
            Wrap::Repeat => 0,
            Wrap::Clamp => 1,
            Wrap::Mirror => 2,
        });
        layer
            | u32::from(texture.alpha_cutoff.unwrap_or(0)) << 16
            | wrap_u << 24
            | wrap_v << 26
            | u32::from(texture.sampler.is_nearest) << 28
            | u32::from(texture.sampler.has_mipmaps) << 29
    })
}

pub(super) fn texture_array(layers: &[Texture]) -> Option<Image> {
    let first = layers.first()?;
    let size = Extent3d {
        width: first.width,
        height: first.height,
        depth_or_array_layers: layers.len() as u32,
    };
    let mut image = Image::new_uninit(
        size,
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    let data = image.data.insert(Vec::new());
    for layer in layers {
        data.extend(&layer.rgba);
        data.extend(layer.mipmaps().concat());
    }
    image.texture_descriptor.mip_level_count = size.max_mips(TextureDimension::D2);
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
