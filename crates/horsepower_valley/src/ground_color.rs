//! The colours of the ground, in linear RGB.

use glam::{Vec2, Vec3};

use crate::noise::{smoothstep, value_noise};
use crate::{scatter, terrain};

const GRASS: Vec3 = Vec3::new(0.125, 0.215, 0.04);
const LUSH: Vec3 = Vec3::new(0.045, 0.135, 0.04);
const STRAW: Vec3 = Vec3::new(0.31, 0.3, 0.085);
const SAGE: Vec3 = Vec3::new(0.15, 0.225, 0.11);
const HEATHER: Vec3 = Vec3::new(0.15, 0.125, 0.11);
const EARTH: Vec3 = Vec3::new(0.235, 0.2, 0.095);
const SAND: Vec3 = Vec3::new(0.42, 0.35, 0.22);
const MUD: Vec3 = Vec3::new(0.2, 0.15, 0.085);
pub(crate) const WOODLAND: Vec3 = Vec3::new(0.035, 0.085, 0.04);
/// The average of the open ground, where it meets the mountains.
pub(crate) const FAR_MEADOW: Vec3 = Vec3::new(0.14, 0.2, 0.06);

/// The ground's colour at a point. Patches too small for vertices `spacing_m` apart are faded out,
/// so that they do not alias.
pub(crate) fn sample(at: Vec2, spacing_m: f32) -> Vec3 {
    let patches = |size_m: f32, layer| {
        let share = smoothstep(0.4, 1.4, size_m / spacing_m);
        if share > 0.0 {
            share * value_noise(at, size_m, layer)
        } else {
            0.0
        }
    };
    let (small, middle, large) = (patches(5.0, 20), patches(17.0, 21), patches(70.0, 22));
    let dryness = 0.1
        + 0.3 * small
        + 0.45 * middle
        + 0.5 * large
        + 0.45 * patches(330.0, 23)
        + 0.3 * patches(1300.0, 24);
    let heath = patches(47.0, 26) * 0.55 + patches(260.0, 27) * 0.6 + 0.25 * small;
    let bare = patches(11.0, 28) * 0.6 + 0.45 * dryness + 0.2 * small;
    let shore_m = terrain::shore_distance_m(at) + 1.2 * small;
    GRASS
        .lerp(STRAW, smoothstep(0.0, 0.95, dryness))
        .lerp(LUSH, smoothstep(0.0, -0.8, dryness))
        .lerp(SAGE, 0.8 * smoothstep(-0.2, -0.7, heath))
        .lerp(HEATHER, 0.7 * smoothstep(0.4, 0.8, heath))
        .lerp(EARTH, 0.8 * smoothstep(0.55, 0.85, bare))
        .lerp(
            WOODLAND,
            0.8 * smoothstep(0.15, 0.8, scatter::tree_cover(at)),
        )
        .lerp(FAR_MEADOW, smoothstep(4_000.0, 7_500.0, at.length()))
        .lerp(LUSH, 0.6 * smoothstep(16.0, 6.0, shore_m))
        .lerp(SAND, smoothstep(5.5, 3.0, shore_m))
        .lerp(MUD, smoothstep(1.2, -0.3, shore_m))
}
