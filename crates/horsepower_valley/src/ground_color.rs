//! The colours of the ground, in linear RGB.

use glam::{Vec2, Vec3};

use crate::noise::{smoothstep, value_noise};
use crate::{scatter, terrain};

const GRASS: Vec3 = Vec3::new(0.17, 0.27, 0.045);
const LUSH: Vec3 = Vec3::new(0.075, 0.19, 0.04);
const STRAW: Vec3 = Vec3::new(0.40, 0.36, 0.085);
const WOODLAND: Vec3 = Vec3::new(0.04, 0.105, 0.035);
const SAND: Vec3 = Vec3::new(0.42, 0.34, 0.19);

/// The ground's colour at a point. Patches too small for vertices `spacing_m` apart are faded out,
/// so that they do not alias.
pub(crate) fn sample(at: Vec2, spacing_m: f32) -> Vec3 {
    let patches = |size_m: f32, layer| {
        value_noise(at, size_m, layer) * smoothstep(0.4, 1.4, size_m / spacing_m)
    };
    let dryness = 0.12
        + 0.3 * patches(5.0, 20)
        + 0.45 * patches(17.0, 21)
        + 0.5 * patches(70.0, 22)
        + 0.45 * patches(330.0, 23)
        + 0.3 * patches(1300.0, 24);
    let shore_m = terrain::shore_distance_m(at);
    GRASS
        .lerp(STRAW, smoothstep(0.0, 0.95, dryness))
        .lerp(LUSH, smoothstep(0.0, -0.9, dryness))
        .lerp(
            WOODLAND,
            0.8 * smoothstep(0.15, 0.8, scatter::tree_cover(at)),
        )
        .lerp(
            WOODLAND,
            smoothstep(
                0.0,
                0.3,
                terrain::foothills(at) + 0.1 * patches(900.0, 25).min(0.0),
            ),
        )
        .lerp(LUSH, 0.6 * smoothstep(14.0, 3.0, shore_m))
        .lerp(SAND, smoothstep(3.0, 0.5, shore_m))
}
