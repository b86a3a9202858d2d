//! Reads the materials, and lists the texture layers that they need.

use glam::{Affine2, Vec2, Vec3, Vec4};
use gltf::json::{self, Index, texture};
use serde_json::Value;

use super::document::{Document, item};
use crate::{ImportError, Sampler, Vertex, Wrap};

/// glTF's default for a mask. Blended alpha is cut there too.
const DEFAULT_CUTOFF: f32 = 0.5;

pub(super) struct Material {
    pub color: Vec3,
    pub layer: u32,
    pub uv_set: u32,
    pub uv_transform: Affine2,
    pub is_double_sided: bool,
    /// For a texel's or a vertex's alpha: the colour factor's has been divided out.
    pub alpha_cutoff: Option<f32>,
}

/// What one layer of the texture array is made from.
pub(super) struct LayerSource {
    pub texture: usize,
    /// The images that hold it, in the order in which to try them.
    pub images: Vec<usize>,
    pub sampler: Sampler,
    pub alpha_cutoff: Option<f32>,
}

pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    pub layers: Vec<LayerSource>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            layers: Vec::new(),
        }
    }

    pub fn get(&mut self, index: Option<Index<json::Material>>) -> Result<Material, ImportError> {
        let material = match index {
            Some(index) => item("material", list(&self.document.materials), index.value())?,
            None => &Value::Null,
        };
        let (factor, texture) = base_color(material);
        let factor = Vec4::from(numbers(factor, 1.0));
        let alpha_cutoff = match material["alphaMode"].as_str() {
            Some("MASK") => Some(number(&material["alphaCutoff"], DEFAULT_CUTOFF)),
            Some("BLEND") => Some(DEFAULT_CUTOFF),
            _ => None,
        };
        let alpha_cutoff = alpha_cutoff.map(|cutoff| cutoff / factor.w.max(f32::EPSILON));
        let layer = index_of(&texture["index"]).map(|texture| self.layer(texture, alpha_cutoff));
        let moved = &texture["extensions"]["KHR_texture_transform"];
        let uv_set = moved["texCoord"].as_u64().or(texture["texCoord"].as_u64());
        Ok(Material {
            color: factor.truncate(),
            layer: layer.unwrap_or(Vertex::NO_LAYER),
            uv_set: uv_set.unwrap_or(0) as u32,
            uv_transform: Affine2::from_scale_angle_translation(
                Vec2::from(numbers(&moved["scale"], 1.0)),
                -number(&moved["rotation"], 0.0),
                Vec2::from(numbers(&moved["offset"], 0.0)),
            ),
            is_double_sided: material["doubleSided"] == true,
            alpha_cutoff,
        })
    }

    fn layer(&mut self, texture: usize, alpha_cutoff: Option<f32>) -> u32 {
        let sampler = index_of(&self.document.textures[texture]["sampler"]);
        let source = LayerSource {
            texture,
            images: images_of(self.document, texture),
            sampler: read_sampler(sampler.map_or(&Value::Null, |at| &self.document.samplers[at])),
            alpha_cutoff,
        };
        let is_same = |known: &LayerSource| {
            (&known.images, known.sampler, known.alpha_cutoff)
                == (&source.images, source.sampler, alpha_cutoff)
        };
        self.layers.iter().position(is_same).unwrap_or_else(|| {
            self.layers.push(source);
            self.layers.len() - 1
        }) as u32
    }
}

pub(super) fn image_uris<'a>(document: &'a Document) -> impl Iterator<Item = &'a str> {
    (list(&document.materials).iter())
        .filter_map(|material| index_of(&base_color(material).1["index"]))
        .flat_map(|texture| images_of(document, texture))
        .filter_map(|image| document.root.images.get(image)?.uri.as_deref())
}

fn read_sampler(sampler: &Value) -> Sampler {
    let code = |key: &str| sampler[key].as_u64().map(|code| code as u32);
    Sampler {
        wrap: ["wrapS", "wrapT"].map(|key| match code(key) {
            Some(texture::CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(texture::MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
        is_nearest: code("magFilter") == Some(texture::NEAREST),
        has_mipmaps: !matches!(code("minFilter"), Some(texture::NEAREST | texture::LINEAR)),
    }
}

/// A material's colour factor and texture reference.
fn base_color(material: &Value) -> (&Value, &Value) {
    let legacy = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    if legacy.is_object() {
        return (&legacy["diffuseFactor"], &legacy["diffuseTexture"]);
    }
    let standard = &material["pbrMetallicRoughness"];
    (&standard["baseColorFactor"], &standard["baseColorTexture"])
}

/// A WebP or KTX2 image is named in an extension, with or without a PNG or JPEG beside it.
fn images_of(document: &Document, texture: usize) -> Vec<usize> {
    let texture = &document.textures[texture];
    let extensions = texture["extensions"].as_object().into_iter();
    ([texture].into_iter())
        .chain(extensions.flat_map(|all| all.values()))
        .filter_map(|holder| index_of(&holder["source"]))
        .collect()
}

fn index_of(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value, default: f32) -> f32 {
    value
        .as_f64()
        .map(|value| value as f32)
        .filter(|value| value.is_finite())
        .unwrap_or(default)
}

fn numbers<const N: usize>(value: &Value, default: f32) -> [f32; N] {
    std::array::from_fn(|index| number(&value[index], default))
}
