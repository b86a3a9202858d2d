//! Base-colour textures, and how they are sampled.

use glam::{UVec2, Vec2, Vec3};
use image::RgbaImage;
use image::imageops::thumbnail;

/// What a texture coordinate outside 0 to 1 reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The nearest edge.
    Clamp,
    /// Every other repeat is mirrored.
    Mirror,
}

impl Wrap {
    fn apply(self, coordinate: f32) -> f32 {
        match self {
            Self::Repeat => coordinate.rem_euclid(1.0),
            Self::Clamp => coordinate.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampler {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Whether a magnified texel is a sharp square.
    pub is_nearest: bool,
    /// Whether a minified texture is read from its [`mipmaps`](Texture::mipmaps).
    pub has_mipmaps: bool,
}

/// A base-colour texture. All of a model's have the same size.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Texels in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// sRGB texels of four bytes, from the top left.
    pub rgba: Vec<u8>,
    /// How it is read.
    pub sampler: Sampler,
    /// The surface is cut away wherever alpha is below this. With `None`, alpha means nothing.
    pub alpha_cutoff: Option<u8>,
}

impl Texture {
    /// The linear colour of the nearest texel, or `None` if it is cut away.
    pub fn sample(&self, [u, v]: [f32; 2]) -> Option<Vec3> {
        let (size, [along_u, along_v]) = (UVec2::new(self.width, self.height), self.sampler.wrap);
        let wrapped = Vec2::new(along_u.apply(u), along_v.apply(v));
        let at = (wrapped * size.as_vec2()).as_uvec2().min(size - 1);
        let [red, green, blue, alpha] = self.rgba.as_chunks().0[(at.y * size.x + at.x) as usize];
        let linear = |byte: u8| match f32::from(byte) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => libm::powf((light + 0.055) / 1.055, 2.4),
        };
        (alpha >= self.alpha_cutoff.unwrap_or(0)).then(|| [red, green, blue].map(linear).into())
    }

    /// The texels at half the size, a quarter, and so on down to one texel.
    ///
    /// Their alpha is the share of the surface that is not cut away. Compare it with noise, and not
    /// with the cutoff, so that thin strands do not vanish at a distance.
    pub fn mipmaps(&self) -> Vec<Vec<u8>> {
        let Some(mut full) = RgbaImage::from_raw(self.width, self.height, self.rgba.clone()) else {
            return Vec::new();
        };
        threshold_alpha(&mut full, self.alpha_cutoff.unwrap_or(0));
        let halve = |level: &RgbaImage| {
            let (width, height) = level.dimensions();
            (width.max(height) > 1)
                .then(|| thumbnail(level, (width / 2).max(1), (height / 2).max(1)))
        };
        std::iter::successors(halve(&full), halve)
            .map(RgbaImage::into_raw)
            .collect()
    }
}

/// Makes each texel wholly opaque or wholly transparent.
pub(crate) fn threshold_alpha(pixels: &mut RgbaImage, cutoff: u8) {
    for pixel in pixels.pixels_mut() {
        pixel[3] = if pixel[3] >= cutoff { u8::MAX } else { 0 };
    }
}
