//! Pictures that the shaders read.

use glam::{UVec2, Vec2, Vec4};

use crate::noise::tiling_noise;

/// A picture of four bytes a texel, in rows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Texture {
    /// In texels.
    pub size: UVec2,
    /// Four channels for each texel.
    pub texels: Vec<[u8; 4]>,
}

impl Texture {
    /// `texel` gives channels from 0 to 1.
    pub(crate) fn from_fn(size: UVec2, mut texel: impl FnMut(UVec2) -> Vec4) -> Self {
        let texels =
            texels_of(size).map(|at| (texel(at) * 255.0 + 0.5).to_array().map(|c| c as u8));
        Self {
            size,
            texels: texels.collect(),
        }
    }

    /// The next mip level, unless a side is odd.
    pub fn halved(&self) -> Option<Self> {
        (self.size % 2 == UVec2::ZERO).then(|| {
            Self::from_fn(self.size / 2, |at| {
                let four = texels_of(UVec2::splat(2)).map(|step| 2 * at + step);
                let bytes = four.map(|at| self.texels[(at.y * self.size.x + at.x) as usize]);
                bytes
                    .map(|texel| Vec4::from(texel.map(f32::from)))
                    .sum::<Vec4>()
                    / (4.0 * 255.0)
            })
        })
    }

    /// Noise that tiles, with a mean of a half. Red is a grain with detail at every scale, green is
    /// patches, and blue and alpha are the slopes of ripples.
    pub fn noise() -> Self {
        const SIDE: u32 = 256;
        Self::from_fn(UVec2::splat(SIDE), |texel| {
            let at = texel.as_vec2() / SIDE as f32;
            let octaves = |layer: u32, weights: &[(i32, f32)]| -> f32 {
                let octave = |&(cells, weight): &(i32, f32)| {
                    weight * tiling_noise(at * cells as f32, cells, layer + cells as u32)
                };
                0.5 + weights.iter().map(octave).sum::<f32>()
            };
            Vec4::new(
                octaves(
                    1000,
                    &[(7, 0.1), (15, 0.13), (31, 0.17), (67, 0.2), (131, 0.2)],
                ),
                octaves(
                    2000,
                    &[(5, 0.36), (11, 0.26), (23, 0.17), (47, 0.11), (101, 0.07)],
                ),
                octaves(3000, &[(13, 0.45), (29, 0.3)]),
                octaves(4000, &[(13, 0.45), (29, 0.3)]),
            )
        })
    }
}

/// Every texel of a picture, in rows.
pub(crate) fn texels_of(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// A grid of numbers whose rows are rings.
#[derive(Clone, Debug)]
pub(crate) struct HeightMap {
    size: UVec2,
    heights: Vec<f32>,
}

impl HeightMap {
    pub(crate) fn from_fn(size: UVec2, height: impl FnMut(UVec2) -> f32) -> Self {
        Self {
            size,
            heights: texels_of(size).map(height).collect(),
        }
    }

    fn index(&self, x: i32, y: i32) -> usize {
        let width = self.size.x as i32;
        let x = if (0..width).contains(&x) {
            x
        } else {
            x.rem_euclid(width)
        };
        (y.clamp(0, self.size.y as i32 - 1) * width + x) as usize
    }

    /// Columns wrap round, and rows stop at the edge.
    pub(crate) fn get(&self, x: i32, y: i32) -> f32 {
        self.heights[self.index(x, y)]
    }

    pub(crate) fn get_mut(&mut self, x: i32, y: i32) -> &mut f32 {
        let index = self.index(x, y);
        &mut self.heights[index]
    }

    /// The rise for each texel along a row and along a column, over `reach` texels each way.
    pub(crate) fn slope(&self, x: i32, y: i32, reach: i32) -> Vec2 {
        Vec2::new(
            self.get(x + reach, y) - self.get(x - reach, y),
            self.get(x, y + reach) - self.get(x, y - reach),
        ) / (2 * reach) as f32
    }

    /// How far a texel stands above the four that are `reach` away.
    pub(crate) fn prominence(&self, x: i32, y: i32, reach: [i32; 2]) -> f32 {
        let along_row = self.get(x + reach[0], y) + self.get(x - reach[0], y);
        let along_column = self.get(x, y + reach[1]) + self.get(x, y - reach[1]);
        self.get(x, y) - (along_row + along_column) / 4.0
    }
}
