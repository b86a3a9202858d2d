//! Decodes the texture layers. One that cannot be read is left out, with a note that names it.

use std::borrow::Cow;
use std::error::Error;
use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{ImageReader, ImageResult, RgbaImage};

use super::accessor::Accessors;
use super::document::{ReadExternal, external_path, fetch, item};
use super::material::LayerSource;
use super::notes::Notes;
use crate::error::check_limit;
use crate::texture::threshold_alpha;
use crate::{ImportError, Texture, Vertex, limits};

/// An animal in a crowd never covers more of the screen than this.
const MAX_LAYER_SIDE: u32 = 1024;
const MAX_LAYERS: usize = 64;

/// An image file whose header has been read.
struct Encoded<'a> {
    image: usize,
    bytes: Cow<'a, [u8]>,
    pixels: usize,
}

/// Decodes the layers to one size, and renumbers the vertices' layers past any that failed.
pub(super) fn read(
    sources: &[LayerSource],
    accessors: &Accessors,
    read: ReadExternal,
    vertices: &mut [Vertex],
    notes: &mut Notes,
) -> Result<Vec<Texture>, ImportError> {
    if sources.len() > MAX_LAYERS {
        notes.add(format!(
            "Textures past the first {MAX_LAYERS} were left out."
        ));
    }
    let (mut found, mut all_pixels) = (Vec::new(), 0);
    for (layer, source) in sources.iter().enumerate().take(MAX_LAYERS) {
        match first_readable(source, accessors, read) {
            Ok(encoded) => {
                check_limit(
                    "pixels in a texture",
                    encoded.pixels,
                    limits::TEXTURE_PIXELS,
                )?;
                all_pixels += encoded.pixels;
                check_limit(
                    "pixels in the textures",
                    all_pixels,
                    limits::ALL_TEXTURE_PIXELS,
                )?;
                found.push((layer, encoded));
            }
            Err(note) => notes.add(note),
        }
    }

    let (mut decoded, mut layers) = (Vec::new(), vec![Vertex::NO_LAYER; sources.len()]);
    for (layer, Encoded { image, bytes, .. }) in found {
        match reader(&bytes).and_then(ImageReader::decode) {
            Ok(pixels) => {
                layers[layer] = decoded.len() as u32;
                let source = &sources[layer];
                decoded.push((
                    prepare(pixels.into_rgba8(), source.alpha_cutoff),
                    source.sampler,
                ));
            }
            Err(cause) => notes.add(left_out(accessors, image, &cause)),
        }
    }
    for vertex in vertices {
        vertex.layer = *layers
            .get(vertex.layer as usize)
            .unwrap_or(&Vertex::NO_LAYER);
    }

    let sizes = decoded.iter().map(|((pixels, _), _)| pixels.dimensions());
    let (width, height) = sizes.fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let textures = decoded
        .into_iter()
        .map(|((pixels, alpha_cutoff), sampler)| Texture {
            width,
            height,
            // Small textures are often palettes, whose swatches must not bleed when enlarged.
            rgba: imageops::resize(&pixels, width, height, FilterType::Nearest).into_raw(),
            sampler,
            alpha_cutoff,
        });
    Ok(textures.collect())
}

/// The error is the note for the last image that was tried.
fn first_readable<'a>(
    source: &LayerSource,
    accessors: &'a Accessors,
    read: ReadExternal,
) -> Result<Encoded<'a>, String> {
    let mut note = format!("Texture {} was left out: it has no image.", source.texture);
    for &image in &source.images {
        match open(accessors, read, image) {
            Ok(encoded) => return Ok(encoded),
            Err(cause) => note = left_out(accessors, image, &*cause),
        }
    }
    Err(note)
}

fn open<'a>(
    accessors: &'a Accessors,
    read: ReadExternal,
    image: usize,
) -> Result<Encoded<'a>, Box<dyn Error>> {
    let entry = item("image", &accessors.root.images, image)?;
    let bytes: Cow<[u8]> = match (entry.buffer_view, &entry.uri) {
        (Some(view), _) => accessors.view(view)?.0.into(),
        (None, Some(uri)) => fetch(uri, read)?.into(),
        (None, None) => return Err("it has no data".into()),
    };
    if image::guess_format(&bytes).is_err() {
        return Err("it is not a PNG, JPEG or WebP image".into());
    }
    let (width, height) = reader(&bytes)?.into_dimensions()?;
    let pixels = (width as usize).saturating_mul(height as usize);
    if pixels == 0 {
        return Err("it is empty".into());
    }
    Ok(Encoded {
        image,
        bytes,
        pixels,
    })
}

fn reader(bytes: &[u8]) -> ImageResult<ImageReader<Cursor<&[u8]>>> {
    Ok(ImageReader::new(Cursor::new(bytes)).with_guessed_format()?)
}

fn left_out(accessors: &Accessors, image: usize, cause: &dyn Error) -> String {
    let entry = accessors.root.images.get(image);
    let file = entry.and_then(|entry| external_path(entry.uri.as_deref()?));
    let name = file.or_else(|| entry?.name.clone());
    let name = name.map_or(String::new(), |name| format!(", `{name}`,"));
    format!("Texture image {image}{name} was left out: {cause}.")
}

/// Shrinks an image to a layer's size, and returns its cutoff if that cuts anything away.
fn prepare(mut pixels: RgbaImage, cutoff: Option<f32>) -> (RgbaImage, Option<u8>) {
    let cutoff = cutoff.map(|cutoff| (cutoff * 255.0).ceil() as u8);
    let cutoff = cutoff.filter(|&cutoff| pixels.pixels().any(|pixel| pixel[3] < cutoff));
    if let Some(cutoff) = cutoff {
        recolor_cut_texels(&mut pixels, cutoff);
    }
    let (width, height) = pixels.dimensions();
    if width.max(height) <= MAX_LAYER_SIDE {
        return (pixels, cutoff);
    }
    if let Some(cutoff) = cutoff {
        threshold_alpha(&mut pixels, cutoff);
    }
    let small = imageops::thumbnail(
        &pixels,
        width.min(MAX_LAYER_SIDE),
        height.min(MAX_LAYER_SIDE),
    );
    let cutoff = cutoff.map(|_| cutoff_keeping_coverage(&small));
    (small, cutoff)
}

/// Texels that are cut away are often black, and filtering would blend them into every edge.
fn recolor_cut_texels(pixels: &mut RgbaImage, cutoff: u8) {
    let (mut sums, mut kept) = ([0_u64; 3], 0);
    for pixel in pixels.pixels().filter(|pixel| pixel[3] >= cutoff) {
        sums = [0, 1, 2].map(|channel| sums[channel] + u64::from(pixel[channel]));
        kept += 1;
    }
    let mean = sums.map(|sum| (sum / kept.max(1)) as u8);
    for pixel in pixels.pixels_mut().filter(|pixel| pixel[3] < cutoff) {
        pixel.0[..3].copy_from_slice(&mean);
    }
}

/// The cutoff that keeps as large a share of the texels as their mean alpha.
fn cutoff_keeping_coverage(pixels: &RgbaImage) -> u8 {
    let mut alphas: Vec<u8> = pixels.pixels().map(|pixel| pixel[3]).collect();
    let kept = alphas
        .iter()
        .map(|&alpha| usize::from(alpha))
        .sum::<usize>()
        / 255;
    let first_kept = alphas.len() - kept.max(1);
    (*alphas.select_nth_unstable(first_kept).1).max(1)
}
