//! The camera, and the layer's grid of pixels, samples and tiles.
//!
//! A pixel has two rows of two samples, and odd rows lie half a sample to the right. That gives four
//! different positions across a pixel, so a thin leg does not blink as it moves. The rasteriser
//! works in a plane that is sheared to put the samples on whole numbers.

use std::ops::Range;

use glam::{Mat4, UVec2, Vec3, Vec4};

/// A tile's width and height in pixels. Its samples take 32 KiB, and so stay in the cache.
pub const TILE_SIZE: UVec2 = UVec2::new(64, 32);
/// The pixels in a tile.
pub const TILE_PIXELS: usize = (TILE_SIZE.x * TILE_SIZE.y) as usize;

/// A tile's width and height in samples.
pub(crate) const TILE_COLUMNS: i32 = 2 * TILE_SIZE.x as i32;
pub(crate) const TILE_ROWS: i32 = 2 * TILE_SIZE.y as i32;

/// A little over 1920x1080, so that 1920x1200 is not scaled.
const MAX_PIXELS: f32 = 2_350_000.0;
/// Keeps a sample's column and row within 16 bits.
const MAX_SIDE: f32 = 8192.0;

/// One tile of a [`View`], counted row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile(pub(crate) u32);

/// A camera, and the layer that it is drawn into.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    size: UVec2,
    /// The planes whose values at a point, divided by `w`'s, are its place among the samples.
    pub(crate) x: Vec4,
    pub(crate) y: Vec4,
    pub(crate) w: Vec4,
    /// The plane whose value is the distance in front of the camera.
    pub(crate) depth: Vec4,
    /// The camera's position or, with `w` 0, the direction towards an orthographic camera.
    pub(crate) eye: Vec4,
    pixels_per_m: f32,
}

impl View {
    /// The depths that a [`Pixel`](crate::Pixel) can hold.
    pub const DEPTHS_M: Range<f32> = 0.5..32_000.0;
    /// The largest radius of an animal on screen that [`suits`](Self::suits) the rasteriser.
    pub const MAX_RADIUS_PX: f32 = 14.0;

    /// A perspective or orthographic camera that looks along its own -Z. The layer has the
    /// viewport's size, up to about two million pixels. A larger viewport gets a scaled layer.
    pub fn new(clip_from_view: Mat4, world_from_view: Mat4, viewport: UVec2) -> Self {
        let viewport = viewport.max(UVec2::ONE).as_vec2();
        let pixels = viewport.element_product();
        let scale = if pixels > MAX_PIXELS {
            (1920.0 * 1080.0 / pixels).sqrt()
        } else {
            1.0
        };
        let size = viewport * scale.min(MAX_SIDE / viewport.max_element());
        let size = size.round().as_uvec2().max(UVec2::ONE);

        let view_from_world = world_from_view.inverse();
        let clip = clip_from_view * view_from_world;
        let w = clip.row(3);
        let y = (w - clip.row(1)) * size.y as f32 - 0.5 * w;
        let x = (w + clip.row(0)) * size.x as f32 - 0.25 * w - 0.5 * y;
        let has_perspective = clip_from_view.w_axis.w == 0.0;
        Self {
            size,
            x,
            y,
            w,
            depth: -view_from_world.row(2),
            eye: world_from_view.col(if has_perspective { 3 } else { 2 }),
            pixels_per_m: 0.5 * size.y as f32 * clip_from_view.y_axis.y,
        }
    }

    /// The layer's width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The layer's pixels in a metre at a point, if a sphere there suits the rasteriser. It must be
    /// small on screen, within [`DEPTHS_M`](Self::DEPTHS_M), and far enough for perspective within
    /// it not to show.
    #[inline]
    pub fn suits(&self, centre: Vec3, radius_m: f32) -> Option<f32> {
        let point = centre.extend(1.0);
        let (depth_m, pixels_per_m) =
            (self.depth.dot(point), self.pixels_per_m / self.w.dot(point));
        let is_small = radius_m * pixels_per_m <= Self::MAX_RADIUS_PX;
        let is_in_range = depth_m > Self::DEPTHS_M.start + 8.0 * radius_m
            && depth_m < Self::DEPTHS_M.end - 4.0 * radius_m;
        (is_small && is_in_range).then_some(pixels_per_m)
    }

    /// Every tile. Those at the right and the bottom may overhang the layer.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        (0..self.tile_counts().element_product()).map(Tile)
    }

    /// The pixel at a tile's top left.
    pub fn corner_of(&self, Tile(index): Tile) -> UVec2 {
        let across = self.tile_counts().x;
        UVec2::new(index % across, index / across) * TILE_SIZE
    }

    pub(crate) fn tile_counts(&self) -> UVec2 {
        (self.size + TILE_SIZE - 1) / TILE_SIZE
    }
}

#[cfg(test)]
mod tests {
    use glam::uvec2;

    use super::*;

    #[test]
    fn a_large_picture_gets_a_layer_of_about_two_million_pixels() {
        let layer = |x, y| View::new(Mat4::IDENTITY, Mat4::IDENTITY, uvec2(x, y)).size();
        assert_eq!(layer(3840, 2160), uvec2(1920, 1080));
        assert_eq!(layer(2560, 1440), uvec2(1920, 1080));
        assert_eq!(layer(1920, 1200), uvec2(1920, 1200));
        assert_eq!(layer(0, 0), uvec2(1, 1));
        assert_eq!(layer(16_384, 2), uvec2(8192, 1));
    }
}
