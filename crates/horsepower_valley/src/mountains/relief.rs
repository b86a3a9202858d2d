//! The shape of the mountains: ridges, with gullies that run down their sides.

use glam::{IVec2, Vec2};

use crate::noise::{CellRng, gradient_noise, smoothstep, split};

/// The mountains begin this far from the origin, which is beyond a herd of two million.
pub(crate) const FOOT_M: f32 = 7_500.0;
/// They end here, behind the highest peaks.
pub(super) const BACK_M: f32 = 16_000.0;

/// Gullies change the height by no more than this.
pub(crate) const MAX_GULLY_M: f32 = 150.0;

/// The height above the bowl, without gullies.
pub(crate) fn ridges_m(at: Vec2) -> f32 {
    const RANGE_SIZE_M: f32 = 4_300.0;
    let radius_m = at.length();
    let mut point = at / RANGE_SIZE_M;
    // Each octave is rough only where the last was high, so that valleys are smooth.
    let (mut sum, mut weight, mut roughness) = (0.0, 0.62, 1.0);
    for octave in 0..5 {
        let ridge = (1.0 - gradient_noise(point, SEED + octave).abs()).max(0.0);
        sum += weight * roughness * ridge * ridge;
        roughness = (roughness * (0.3 + ridge)).min(1.0);
        (point, weight) = (Vec2::new(1.7, 1.2).rotate(point), 0.44 * weight);
    }
    let foothills_m = 430.0 * smoothstep(FOOT_M, 9_800.0, radius_m);
    let peaks_m = 1_130.0 * smoothstep(10_000.0, 14_300.0, radius_m);
    let back = smoothstep(BACK_M + 900.0, 14_800.0, radius_m);
    foothills_m * (0.12 + sum) + peaks_m * back * sum * sum.sqrt() - 25.0
}

/// Chosen for the skyline that it gives the wide view.
const SEED: u32 = 300;

/// What gullies add to ground that has this `slope`. Each size branches off the sides of the last.
pub(super) fn gullies_m(at: Vec2, mut slope: Vec2) -> f32 {
    const SPACINGS_M: [f32; 3] = [520.0, 230.0, 100.0];
    /// The slope of a gully's sides.
    const STEEPNESS: f32 = 0.62;
    let strength = STEEPNESS * smoothstep(0.0, 0.55, slope.length());
    let mut sum_m = 0.0;
    for (layer, spacing_m) in (310..).zip(SPACINGS_M) {
        let across = slope.perp().normalize_or(Vec2::X);
        let wave = stripes(at / spacing_m, across, layer);
        sum_m += strength * spacing_m * wave.x;
        slope += 0.6 * strength * wave.y * across;
    }
    sum_m
}

/// A triangle wave along `across`, and its slope. Each lattice point has a phase of its own, so the
/// direction can change from place to place without tearing the stripes.
fn stripes(at: Vec2, across: Vec2, layer: u32) -> Vec2 {
    let (cell, within) = split(at);
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |x, y| {
        let step = IVec2::new(x, y);
        let phase = (within - step.as_vec2()).dot(across)
            + CellRng::at(cell + step, layer).next_f32()
            + 2.0;
        let from_gully = phase - (phase as i32) as f32 - 0.5;
        Vec2::new(
            from_gully.abs() - 0.25,
            (8.0 * from_gully * (1.0 - 2.0 * from_gully.abs())).clamp(-1.0, 1.0),
        )
    };
    let near = corner(0, 0).lerp(corner(1, 0), eased.x);
    near.lerp(corner(0, 1).lerp(corner(1, 1), eased.x), eased.y)
}
