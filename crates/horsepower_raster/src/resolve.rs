//! [`Resolver`]: the second step, from a tile's fragments to its pixels.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;
use glam::IVec2;
use horsepower_anim::{Kernel, Scratch};

use crate::bins::{FRAGMENT_COLUMNS, FRAGMENT_ROWS, Fragment, REACH};
use crate::dispatch::dispatch;
use crate::encoding::{CHANNELS, NEARNESS, OPACITY_MAX, PIXEL_NEARNESS, SHADOW_OPACITY};
use crate::view::{TILE_COLUMNS, TILE_ROWS};
use crate::{Rasteriser, TILE_PIXELS, TILE_SIZE, Tile, View, oracle};

/// The samples have a margin, so that no fragment needs clipping. Its width keeps rows aligned.
const MARGIN: IVec2 = IVec2::new(16, REACH.y);
const STRIDE: usize = (TILE_COLUMNS + MARGIN.x) as usize;
/// A row's right margin is the next one's left margin, so the last row needs one more.
const SAMPLES: usize = STRIDE * (TILE_ROWS + 2 * MARGIN.y + 1) as usize;

/// Makes tiles' pixels. Each thread needs its own.
#[derive(Clone, Debug, Default)]
pub struct Resolver {
    samples: Scratch,
    pixels: Scratch,
}

impl Resolver {
    /// The words of a tile's [`Pixel`](crate::Pixel)s, row by row, from all that the `rasterisers`
    /// have drawn since they began `view`.
    pub fn resolve(
        &mut self,
        kernel: Kernel,
        view: &View,
        tile: Tile,
        rasterisers: &[Rasteriser],
    ) -> &[u32] {
        let (samples, pixels) = (self.samples.words(SAMPLES), self.pixels.words(TILE_PIXELS));
        samples.fill(0);
        let origin = 2 * view.corner_of(tile).as_ivec2() - MARGIN;
        let runs = rasterisers.iter().flat_map(|each| each.bins.runs(tile));
        dispatch!(kernel, simd => {
            for run in runs {
                for fragment in run {
                    depth_test(simd, samples, origin, fragment);
                }
            }
            average(simd, samples, pixels);
        }, resolve_plainly(runs.flatten(), origin, samples, pixels));
        pixels
    }
}

/// The samples from a fragment's first to its last, and where each of its rows starts among them.
#[inline(always)]
fn window<'a>(
    samples: &'a mut [u32],
    origin: IVec2,
    fragment: &Fragment,
) -> (&'a mut [u32], [usize; FRAGMENT_ROWS as usize]) {
    const LEN: usize = REACH.y as usize * STRIDE + REACH.x as usize + 1;
    let (first, odd) = (fragment.first() - origin, (fragment.first().y & 1) as usize);
    (
        &mut samples[(first.y * STRIDE as i32 + first.x) as usize..][..LEN],
        [0, STRIDE + odd, 2 * STRIDE + 1, 3 * STRIDE + 1 + odd],
    )
}

/// The samples of one row of pixels.
#[inline(always)]
fn sample_rows(samples: &[u32], pixel_row: usize) -> [&[u32]; 2] {
    let upper = &samples[(2 * pixel_row + MARGIN.y as usize) * STRIDE + MARGIN.x as usize..];
    [
        &upper[..TILE_COLUMNS as usize],
        &upper[STRIDE..][..TILE_COLUMNS as usize],
    ]
}

#[inline(always)]
fn depth_test<S: Simd>(simd: S, samples: &mut [u32], origin: IVec2, fragment: &Fragment) {
    let mut bits = u32x8::from_slice(simd, &[1, 2, 4, 8, 16, 32, 64, 128]);
    let (mask, sample) = (
        u32x8::splat(simd, fragment.mask),
        u32x8::splat(simd, fragment.sample),
    );
    let (window, row_starts) = window(samples, origin, fragment);
    for start in row_starts {
        let window = &mut window[start..start + FRAGMENT_COLUMNS as usize];
        let covered = (mask & bits)
            .simd_eq(bits)
            .select(sample, u32x8::splat(simd, 0));
        u32x8::from_slice(simd, window)
            .max(covered)
            .store_slice(window);
        bits <<= FRAGMENT_COLUMNS as u32;
    }
}

#[inline(always)]
fn average<S: Simd>(simd: S, samples: &[u32], pixels: &mut [u32]) {
    let lanes = S::u32s::LEN;
    for (row, pixels) in pixels.chunks_exact_mut(TILE_SIZE.x as usize).enumerate() {
        let [upper, lower] = sample_rows(samples, row);
        let pairs = upper
            .chunks_exact(2 * lanes)
            .zip(lower.chunks_exact(2 * lanes));
        for ((upper, lower), pixels) in pairs.zip(pixels.chunks_exact_mut(lanes)) {
            let (a, b) = S::u32s::from_slice(simd, &upper[..lanes])
                .deinterleave(S::u32s::from_slice(simd, &upper[lanes..]));
            let (c, d) = S::u32s::from_slice(simd, &lower[..lanes])
                .deinterleave(S::u32s::from_slice(simd, &lower[lanes..]));
            let any = a | b | c | d;
            if any.simd_eq(0).all_true() {
                any.store_slice(pixels);
            } else {
                average_four(simd, [a, b, c, d]).store_slice(pixels);
            }
        }
    }
}

#[inline(always)]
fn average_four<S: Simd>(simd: S, samples: [S::u32s; 4]) -> S::u32s {
    let zero = S::f32s::splat(simd, 0.0);
    let (mut opacity, mut squares) = (zero, [zero; 3]);
    let mut nearness = S::u32s::splat(simd, 0);
    for sample in samples {
        let of_shadow = sample
            .simd_eq(0)
            .select(zero, S::f32s::splat(simd, SHADOW_OPACITY));
        let is_body = sample.cast_signed().simd_lt(0);
        opacity += is_body.select(S::f32s::splat(simd, 1.0), of_shadow);
        nearness = nearness.max(sample & NEARNESS);
        for (square, (max, shift)) in squares.iter_mut().zip(CHANNELS) {
            let root: S::f32s = (sample & (max << shift)).cast_signed().to_float();
            *square = root.mul_add(root, *square);
        }
    }
    let steps: S::i32s = opacity.mul_add(OPACITY_MAX as f32 / 4.0, 0.5).to_int();
    let mut pixel = (nearness << 1) & PIXEL_NEARNESS | steps.cast_unsigned() << 16;
    let per_opacity = opacity.max(SHADOW_OPACITY).recip();
    for (square, (_, shift)) in squares.into_iter().zip(CHANNELS) {
        let root = (square * per_opacity).sqrt();
        let encoded: S::i32s = root.mul_add(1.0 / (1 << shift) as f32, 0.5).to_int();
        pixel |= encoded.cast_unsigned() << shift;
    }
    pixel
}

/// For the reference kernel.
fn resolve_plainly<'a>(
    fragments: impl Iterator<Item = &'a Fragment>,
    origin: IVec2,
    samples: &mut [u32],
    pixels: &mut [u32],
) {
    for fragment in fragments {
        let (window, row_starts) = window(samples, origin, fragment);
        for bit in (0..32).filter(|bit| fragment.mask >> bit & 1 == 1) {
            let start = row_starts[(bit / FRAGMENT_COLUMNS) as usize];
            let sample = &mut window[start + (bit % FRAGMENT_COLUMNS) as usize];
            *sample = fragment.sample.max(*sample);
        }
    }
    for (row, pixels) in pixels.chunks_exact_mut(TILE_SIZE.x as usize).enumerate() {
        let [upper, lower] = sample_rows(samples, row).map(|row| row.as_chunks().0);
        for (pixel, (&[a, b], &[c, d])) in pixels.iter_mut().zip(upper.iter().zip(lower)) {
            *pixel = oracle::average([a, b, c, d]).0;
        }
    }
}
