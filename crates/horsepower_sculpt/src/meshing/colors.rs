//! Colours, the masks from which a shader paints other coats, and ambient occlusion.

use glam::DVec3;

use crate::head_space::face_coordinates;
use crate::math::smoothstep;
use crate::sdf::{HorseSdf, Material};

// Linear RGB.
const BAY: DVec3 = DVec3::new(0.300, 0.092, 0.030);
const BAY_BACK: DVec3 = DVec3::new(0.200, 0.056, 0.020);
const POINTS: DVec3 = DVec3::new(0.026, 0.018, 0.016);
const HAIR: DVec3 = DVec3::new(0.020, 0.015, 0.014);
const HORN: DVec3 = DVec3::new(0.085, 0.068, 0.054);
const EYE: DVec3 = DVec3::new(0.006, 0.004, 0.004);

const CORONET_M: f64 = 0.078;
const KNEE_M: f64 = 0.46;
const HOCK_M: f64 = 0.55;
const BLAZE_HALF_WIDTH_M: f64 = 0.05;

/// The colour and coat masks of one point of the skin. Each mask runs from 0 to 1.
#[derive(Clone, Copy)]
pub struct Coloring {
    /// The dark points: lower legs, muzzle and ear tips.
    pub points: f64,
    /// The mane, the forelock and the tail.
    pub hair: f64,
    /// A horse is white wherever this exceeds its own threshold.
    pub marking: f64,
    /// Hooves, eyes and nostrils, which are the same on every coat.
    pub fixed: f64,
    /// The bay coat.
    pub colour: DVec3,
}

impl Coloring {
    pub fn at(sdf: &HorseSdf, material: Material, point: DVec3) -> Self {
        let plain = |colour| Self {
            points: 0.0,
            hair: 0.0,
            marking: 0.0,
            fixed: 0.0,
            colour,
        };
        match material {
            Material::Coat => Self::coat(sdf, point),
            Material::Hair => Self {
                hair: 1.0,
                ..plain(HAIR)
            },
            Material::Hoof => Self {
                fixed: 1.0,
                ..plain(HORN)
            },
            Material::Eye | Material::Nostril => Self {
                fixed: 1.0,
                ..plain(EYE)
            },
        }
    }

    fn coat(sdf: &HorseSdf, point: DVec3) -> Self {
        let parts = sdf.parts(point);
        let (along, depth) = face_coordinates(point);
        let on_head = smoothstep(0.03, 0.01, parts.head);
        let on_leg = smoothstep(
            0.05,
            0.03,
            parts.foreleg.min(parts.hind_leg).min(parts.hoof),
        );
        let joint_m = if point.z > 0.0 { KNEE_M } else { HOCK_M };

        let stocking = on_leg * smoothstep(joint_m + 0.22, joint_m - 0.02, point.y);
        let muzzle = on_head * smoothstep(0.40, 0.53, along);
        // The skin around the nostrils is bare, and so dark on any horse.
        let bare = on_head * 0.7 * smoothstep(0.46, 0.56, along);
        let eyelid = 0.5 * smoothstep(0.025, 0.0, sdf.head.eye.distance(point));
        let hollow = 0.85 * smoothstep(0.008, 0.002, sdf.head.ear_hollow.distance(point));
        let ear = smoothstep(0.02, 0.01, parts.ear) * smoothstep(2.03, 2.11, point.y).max(hollow);
        let points = stocking.max(muzzle).max(eyelid).max(ear);

        let sock = on_leg * ((joint_m - point.y) / (joint_m - CORONET_M)).clamp(0.0, 1.0);
        let face = on_head
            * smoothstep(0.08, 0.05, depth)
            * smoothstep(0.10, 0.20, along)
            * smoothstep(0.66, 0.44, along);
        let blaze = face * (1.0 - point.x / BLAZE_HALF_WIDTH_M).max(0.0);

        let back = smoothstep(1.15, 1.6, point.y) * smoothstep(0.9, 0.3, point.z);
        let colour = [(BAY_BACK, back), (POINTS, points)]
            .into_iter()
            .fold(BAY, |under, (over, fraction)| {
                under + (over - under) * fraction
            });
        Self {
            points,
            hair: 0.0,
            marking: sock.max(blaze),
            fixed: bare,
            colour,
        }
    }
}

/// Ambient occlusion at `point`: 1 in the open, less in a crease.
pub fn ambient_occlusion(sdf: &HorseSdf, point: DVec3, normal: DVec3) -> f64 {
    const STEPS_M: [f64; 5] = [0.015, 0.03, 0.06, 0.11, 0.18];
    /// The legs move and uncover their creases, so no point is fully dark.
    const DARKEST: f64 = 0.35;
    let surface = sdf.distance(point);
    let (u, v) = normal.any_orthonormal_pair();
    let rays = [DVec3::ZERO, u, -u, v, -v].map(|lean| (normal + lean * 0.8).normalize());
    let clear: f64 = rays
        .iter()
        .flat_map(|&ray| {
            STEPS_M.map(|step| {
                ((sdf.distance(point + ray * step) - surface) / (step * ray.dot(normal)))
                    .clamp(0.0, 1.0)
            })
        })
        .sum();
    DARKEST + (1.0 - DARKEST) * smoothstep(0.2, 1.0, clear / (rays.len() * STEPS_M.len()) as f64)
}
