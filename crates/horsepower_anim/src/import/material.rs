//! Base colours and their textures. A texture that cannot be used is left out, with a note.

use std::error::Error;
use std::io::Cursor;

use glam::{Affine2, Vec2, Vec3};
use gltf::json::{self, Index};
use image::imageops::{self, FilterType};
use image::{ImageReader, RgbaImage};
use serde_json::Value;

use super::accessor::Accessors;
use super::document::{Document, ReadExternal, fetch, item};
use super::notes::Notes;
use crate::{ImportError, Texture, Vertex};

/// An animal in a crowd never covers more of the screen than this.
const MAX_LAYER_SIDE: u32 = 1024;
const MAX_LAYERS: usize = 64;
const MAX_IMAGE_SIDE: u32 = 8192;

pub(super) struct Material {
    pub color: Vec3,
    pub layer: u32,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    /// The image of each texture layer so far.
    images: Vec<usize>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            images: Vec::new(),
        }
    }

    pub fn get(&mut self, index: Option<Index<json::Material>>) -> Result<Material, ImportError> {
        let material = match index {
            Some(index) => item("material", list(&self.document.materials), index.value())?,
            None => &Value::Null,
        };
        let (factor, texture) = base_color(material);
        let layer = image_of(self.document, texture).map(|image| {
            self.images
                .iter()
                .position(|&known| known == image)
                .unwrap_or_else(|| {
                    self.images.push(image);
                    self.images.len() - 1
                })
        });
        let moved = &texture["extensions"]["KHR_texture_transform"];
        let uv_set = moved["texCoord"].as_u64().or(texture["texCoord"].as_u64());
        Ok(Material {
            color: numbers(factor, 1.0).into(),
            layer: layer.map_or(Vertex::NO_LAYER, |layer| layer as u32),
            uv_set: uv_set.unwrap_or(0) as u32,
            uv_transform: Affine2::from_scale_angle_translation(
                Vec2::from(numbers(&moved["scale"], 1.0)),
                -number(&moved["rotation"], 0.0),
                Vec2::from(numbers(&moved["offset"], 0.0)),
            ),
        })
    }

    /// Decodes the images to one size, and renumbers the vertices' layers past any that failed.
    pub fn textures(
        self,
        accessors: &Accessors,
        read: ReadExternal,
        vertices: &mut [Vertex],
        notes: &mut Notes,
    ) -> Vec<Texture> {
        let mut decoded = Vec::new();
        let mut layers = vec![Vertex::NO_LAYER; self.images.len()];
        if layers.len() > MAX_LAYERS {
            notes.add(format!(
                "Textures past the first {MAX_LAYERS} were left out."
            ));
        }
        for (&image, layer) in self.images.iter().zip(&mut layers).take(MAX_LAYERS) {
            match decode(accessors, read, image) {
                Ok(pixels) => {
                    *layer = decoded.len() as u32;
                    decoded.push(pixels);
                }
                Err(cause) => notes.add(format!("Texture image {image} was left out: {cause}.")),
            }
        }
        for vertex in vertices {
            vertex.layer = *layers
                .get(vertex.layer as usize)
                .unwrap_or(&Vertex::NO_LAYER);
        }

        let width = decoded.iter().map(RgbaImage::width).max().unwrap_or(0);
        let height = decoded.iter().map(RgbaImage::height).max().unwrap_or(0);
        // Small textures are often palettes, whose swatches must not bleed when enlarged.
        let enlarged = |pixels| imageops::resize(pixels, width, height, FilterType::Nearest);
        decoded
            .iter()
            .map(|pixels| Texture {
                width,
                height,
                rgba: enlarged(pixels).into_raw(),
            })
            .collect()
    }
}

pub(super) fn image_uris<'a>(document: &'a Document) -> impl Iterator<Item = &'a str> {
    list(&document.materials).iter().filter_map(|material| {
        document
            .root
            .images
            .get(image_of(document, base_color(material).1)?)?
            .uri
            .as_deref()
    })
}

fn decode(
    accessors: &Accessors,
    read: ReadExternal,
    index: usize,
) -> Result<RgbaImage, Box<dyn Error>> {
    let image = item("image", &accessors.root.images, index)?;
    let bytes = match (image.buffer_view, &image.uri) {
        (Some(view), _) => accessors.view(view)?.0.to_vec(),
        (None, Some(uri)) if uri.starts_with("data:") => fetch(uri, read)?,
        (None, Some(uri)) => fetch(uri, read).map_err(|cause| format!("`{uri}`: {cause}"))?,
        (None, None) => return Err("it has no data".into()),
    };
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) =
        (Some(MAX_IMAGE_SIDE), Some(MAX_IMAGE_SIDE));
    let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    reader.limits(limits);
    let pixels = reader.decode()?.into_rgba8();
    let (width, height) = pixels.dimensions();
    if width.max(height) <= MAX_LAYER_SIDE {
        return Ok(pixels);
    }
    Ok(imageops::thumbnail(
        &pixels,
        width.min(MAX_LAYER_SIDE),
        height.min(MAX_LAYER_SIDE),
    ))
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

fn image_of(document: &Document, reference: &Value) -> Option<usize> {
    let texture = &document.textures[usize::try_from(reference["index"].as_u64()?).ok()?];
    // A WebP or KTX2 image is named in an extension. Trying it gives a note that says so.
    let elsewhere = || texture["extensions"].as_object()?.values().next()?["source"].as_u64();
    usize::try_from(texture["source"].as_u64().or_else(elsewhere)?).ok()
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
