//! Paints a horse's coat for the far field, as `coat.wgsl` does for the near one.

use bevy::prelude::*;
use horsepower_anim::Vertex;

use crate::core::{Coat, CoatColor};

const VARIATIONS: u32 = 256;
/// Every colour in every variation.
pub(super) const COATS: u32 = (CoatColor::Pinto as u32 + 1) * VARIATIONS;

const WHITE: Vec3 = vec3(0.74, 0.71, 0.66);
const BLACK: Vec3 = vec3(0.014, 0.012, 0.012);

/// A number below [`COATS`].
pub(super) fn index_of(coat: Coat) -> u32 {
    coat.color as u32 * VARIATIONS + u32::from(coat.variation)
}

/// A vertex's linear colour, with its markings, in the coat of that index.
pub(super) fn paint(coat: u32, vertex: &Vertex) -> Vec3 {
    let (color, variation) = (coat / VARIATIONS, (coat % VARIATIONS) as f32);
    let random = (variation * vec4(0.618_034, 0.754_878, 0.569_84, 0.414_214)).fract();
    let (masks, rest) = (Vec4::from(vertex.coat), Vec3::from(vertex.rest));
    let [body, points, hair] = colors(color, random.x);
    let own = Vec3::from_slice(&vertex.color);
    let under = body
        .lerp(points, masks.x)
        .lerp(hair, masks.y)
        .lerp(own, masks.w);

    let leg = f32::from(rest.x >= 0.0) * 0.37 + f32::from(rest.z >= 0.0) * 0.21;
    let chance = if rest.y > 0.9 {
        random.z * 0.8
    } else {
        (random.y + leg).fract()
    };
    let mut white = masks.z - (0.2 + 2.0 * chance);
    if color == CoatColor::Pinto as u32 {
        let at = rest * vec3(2.2, 2.6, 4.4) + random.yzw() * 20.0;
        let patches =
            (at.z + 1.3 * at.y.sin()).sin() + 0.55 * (1.7 * at.y + at.x + 0.6 * at.z).sin();
        let head = SmoothStepCurve.sample_clamped((rest.z - 0.85) / 0.3);
        white = white.max(0.4 * patches - 0.9 * head);
    }
    under.lerp(WHITE, ((white - 2.0 * masks.w) * 25.0).clamp(0.0, 1.0))
}

/// The body, its points and its hair.
fn colors(color: u32, shade: f32) -> [Vec3; 3] {
    let between = |dark: Vec3, light| dark.lerp(light, shade);
    let from = |threshold, dark, light| if shade < threshold { dark } else { light };
    match color {
        0 => [
            between(vec3(0.085, 0.028, 0.013), vec3(0.24, 0.075, 0.022)),
            BLACK,
            BLACK,
        ],
        1 => {
            let body = between(vec3(0.2, 0.055, 0.016), vec3(0.38, 0.13, 0.032));
            [
                body,
                body * 0.7,
                from(0.7, body * 0.55, vec3(0.55, 0.36, 0.16)),
            ]
        }
        2 => [
            between(vec3(0.018, 0.018, 0.022), vec3(0.036, 0.028, 0.026)),
            BLACK,
            BLACK,
        ],
        3 => {
            let body = between(vec3(0.24, 0.245, 0.26), vec3(0.68, 0.67, 0.64));
            [body, body * 0.4, from(0.45, Vec3::splat(0.07), WHITE)]
        }
        4 => {
            let body = between(vec3(0.48, 0.26, 0.07), vec3(0.6, 0.39, 0.14));
            [body, body * 0.8, vec3(0.76, 0.68, 0.52)]
        }
        5 => [
            between(vec3(0.3, 0.19, 0.085), vec3(0.47, 0.33, 0.16)),
            BLACK * 2.0,
            BLACK * 1.5,
        ],
        _ => {
            let body = from(0.35, vec3(0.025, 0.02, 0.02), vec3(0.24, 0.07, 0.02));
            [body, WHITE, body * 0.4]
        }
    }
}
