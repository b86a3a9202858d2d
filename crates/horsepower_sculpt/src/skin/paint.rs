//! Colours, the masks from which a shader paints other coats, and ambient occlusion.

use glam::DVec3;

use crate::form::{Cover, Form, face_coordinates};
use crate::math::ramp;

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

/// What covers one point of the skin. Each mask runs from 0 to 1.
#[derive(Clone, Copy)]
pub struct Paint {
    /// The dark points: lower legs, muzzle and ear tips.
    pub points: f64,
    /// The mane, the forelock and the tail.
    pub hair: f64,
    /// White markings cover whatever lies above a horse's own threshold.
    pub marking: f64,
    /// Hooves, eyes and nostrils, which are the same on every coat.
    pub fixed: f64,
    /// The bay coat.
    pub colour: DVec3,
}

impl Paint {
    pub fn at(form: &Form, cover: Cover, point: DVec3) -> Self {
        let plain = |colour| Self {
            points: 0.0,
            hair: 0.0,
            marking: 0.0,
            fixed: 0.0,
            colour,
        };
        match cover {
            Cover::Coat => Self::coat(form, point),
            Cover::Hair => Self {
                hair: 1.0,
                ..plain(HAIR)
            },
            Cover::Hoof => Self {
                fixed: 1.0,
                ..plain(HORN)
            },
            Cover::Eye | Cover::Nostril => Self {
                fixed: 1.0,
                ..plain(EYE)
            },
        }
    }

    fn coat(form: &Form, point: DVec3) -> Self {
        let parts = form.parts(point);
        let (along, depth) = face_coordinates(point);
        let on_head = ramp(0.03, 0.01, parts.head);
        let on_leg = ramp(
            0.05,
            0.03,
            parts.foreleg.min(parts.hind_leg).min(parts.hoof),
        );
        let joint_m = if point.z > 0.0 { KNEE_M } else { HOCK_M };

        let stocking = on_leg * ramp(joint_m + 0.22, joint_m - 0.02, point.y);
        let muzzle = on_head * ramp(0.40, 0.53, along);
        // The skin around the nostrils is bare, and so dark on any horse.
        let bare = on_head * 0.7 * ramp(0.46, 0.56, along);
        let eyelid = 0.5 * ramp(0.025, 0.0, form.head.eye.distance(point));
        let hollow = 0.85 * ramp(0.008, 0.002, form.head.ear_hollow.distance(point));
        let ear = ramp(0.02, 0.01, parts.ear) * ramp(2.03, 2.11, point.y).max(hollow);
        let points = stocking.max(muzzle).max(eyelid).max(ear);

        let sock = on_leg * ((joint_m - point.y) / (joint_m - CORONET_M)).clamp(0.0, 1.0);
        let face =
            on_head * ramp(0.08, 0.05, depth) * ramp(0.10, 0.20, along) * ramp(0.66, 0.44, along);
        let blaze = face * (1.0 - point.x / BLAZE_HALF_WIDTH_M).max(0.0);

        let back = ramp(1.15, 1.6, point.y) * ramp(0.9, 0.3, point.z);
        let colour = [(BAY_BACK, back), (POINTS, points)]
            .into_iter()
            .fold(BAY, |under, (over, share)| under + (over - under) * share);
        Self {
            points,
            hair: 0.0,
            marking: sock.max(blaze),
            fixed: bare,
            colour,
        }
    }
}

/// How open the skin is to the sky at `point`: 1 in the open, less in a crease.
pub fn openness(form: &Form, point: DVec3, normal: DVec3) -> f64 {
    const STEPS_M: [f64; 5] = [0.015, 0.03, 0.06, 0.11, 0.18];
    /// The legs move, so even the armpit's shade stays partial.
    const DARKEST: f64 = 0.35;
    let surface = form.distance(point);
    let (u, v) = normal.any_orthonormal_pair();
    let rays = [DVec3::ZERO, u, -u, v, -v].map(|lean| (normal + lean * 0.8).normalize());
    let clear: f64 = rays
        .iter()
        .flat_map(|&ray| {
            STEPS_M.map(|step| {
                ((form.distance(point + ray * step) - surface) / (step * ray.dot(normal)))
                    .clamp(0.0, 1.0)
            })
        })
        .sum();
    DARKEST + (1.0 - DARKEST) * ramp(0.2, 1.0, clear / (rays.len() * STEPS_M.len()) as f64)
}
