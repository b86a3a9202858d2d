//! The colours of the ground, in linear RGB.

use glam::{Vec2, Vec3};

use crate::noise::{ramp, swell};
use crate::{relief, scatter};

const GRASS: Vec3 = Vec3::new(0.17, 0.27, 0.045);
const LUSH: Vec3 = Vec3::new(0.075, 0.19, 0.04);
const STRAW: Vec3 = Vec3::new(0.40, 0.36, 0.085);
const WOODLAND: Vec3 = Vec3::new(0.04, 0.105, 0.035);
const SAND: Vec3 = Vec3::new(0.42, 0.34, 0.19);

/// The ground's colour, without the patches that vertices `spacing_m` apart are too coarse for.
pub(crate) fn ground(at: Vec2, spacing_m: f32) -> Vec3 {
    let patches =
        |size_m: f32, layer| swell(at, size_m, layer) * ramp(0.4, 1.4, size_m / spacing_m);
    let dryness = 0.12
        + 0.3 * patches(5.0, 20)
        + 0.45 * patches(17.0, 21)
        + 0.5 * patches(70.0, 22)
        + 0.45 * patches(330.0, 23);
    let shore_m = relief::shore_distance_m(at);
    GRASS
        .lerp(STRAW, ramp(0.0, 0.95, dryness))
        .lerp(LUSH, ramp(0.0, -0.9, dryness))
        .lerp(WOODLAND, 0.8 * ramp(0.15, 0.8, scatter::tree_cover(at)))
        .lerp(LUSH, 0.6 * ramp(14.0, 3.0, shore_m))
        .lerp(SAND, ramp(3.0, 0.5, shore_m))
}
