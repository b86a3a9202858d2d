//! Colours, the masks from which a shader paints other coats, and ambient occlusion.

use glam::DVec3;

use crate::form::{Form, face_coordinates};
use crate::math::ramp;

// Linear RGB.
const BAY: DVec3 = DVec3::new(0.300, 0.092, 0.030);
const BAY_BACK: DVec3 = DVec3::new(0.200, 0.056, 0.020);
const POINTS: DVec3 = DVec3::new(0.026, 0.018, 0.016);
const HAIR: DVec3 = DVec3::new(0.020, 0.015, 0.014);
const WHITE: DVec3 = DVec3::new(0.800, 0.760, 0.690);
const HORN: DVec3 = DVec3::new(0.105, 0.085, 0.068);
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
    pub fn at(form: &Form, point: DVec3) -> Self {
        let parts = form.parts(point);
        let [eye, nostril, ear_hollow] = form.features(point);
        let (along, depth) = face_coordinates(point);
        let on_head = ramp(0.03, 0.01, parts.head);
        let on_leg = ramp(0.05, 0.03, parts.foreleg.min(parts.hind_leg).min(parts.hoof));
        let joint_m = if point.z > 0.0 { KNEE_M } else { HOCK_M };

        let hair = ramp(-0.005, 0.005, parts.flesh() - parts.hair());
        let hoof = ramp(CORONET_M + 0.006, CORONET_M - 0.006, point.y);
        let opening = ramp(0.007, 0.002, eye).max(ramp(0.008, 0.002, nostril));

        let stocking = on_leg * ramp(joint_m + 0.22, joint_m - 0.02, point.y);
        let muzzle = on_head * ramp(0.42, 0.54, along);
        let ear_tip = ramp(0.02, 0.01, parts.ear) * ramp(2.02, 2.09, point.y).max(0.8 * ramp(0.008, 0.002, ear_hollow));
        let points = stocking.max(muzzle).max(ear_tip) * (1.0 - hair);

        let sock = on_leg * ((joint_m - point.y) / (joint_m - CORONET_M)).clamp(0.0, 1.0);
        let face = on_head * ramp(0.06, 0.04, depth) * ramp(0.10, 0.18, along) * ramp(0.61, 0.54, along);
        let blaze = face * (1.0 - point.x / BLAZE_HALF_WIDTH_M).max(0.0) * (1.0 - hair);

        let colour = [
            (BAY_BACK, ramp(1.15, 1.6, point.y) * ramp(0.9, 0.3, point.z)),
            (POINTS, points),
            (WHITE, ramp(0.55, 0.9, blaze) * ramp(0.55, 0.45, along)),
            (HAIR, hair),
            (HORN, hoof),
            (EYE, opening),
        ]
        .into_iter()
        .fold(BAY, |under, (over, cover)| under + (over - under) * cover);
        Self { points, hair, marking: sock.max(blaze), fixed: hoof.max(opening), colour }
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
        .flat_map(|&ray| STEPS_M.map(|step| ((form.distance(point + ray * step) - surface) / (step * ray.dot(normal))).clamp(0.0, 1.0)))
        .sum();
    DARKEST + (1.0 - DARKEST) * ramp(0.2, 1.0, clear / (rays.len() * STEPS_M.len()) as f64)
}
