//! Which joints move each point of the left half.
//!
//! Weights are laid like coats of paint: the trunk first, then each limb over it. Along a limb one
//! bone hands over to the next across a band centred on their joint.

use glam::DVec3;

use crate::form::{Form, face_coordinates};
use crate::math::ramp;
use crate::skeleton::{
    BODY, CHEST, EAR, FORELEG, FORELOCK, HEAD, HIND_LEG, JAW, JOINT_COUNT, JointId, LOIN, MANE,
    NECK, PELVIS, TAIL, rest_position,
};

/// A weight below this moves a vertex too little to be worth skinning.
const NEGLIGIBLE: f64 = 0.008;

/// The direction in which the neck leaves the chest.
const UP_THE_NECK: DVec3 = DVec3::new(0.0, 0.66, 0.75);

/// Up to four joints, heaviest first, with weights that sum to 255.
#[derive(Clone, Copy)]
pub struct Influences {
    pub joints: [JointId; 4],
    pub weights: [u8; 4],
}

#[derive(Clone)]
struct Weights {
    point: DVec3,
    of: [f64; JOINT_COUNT],
}

impl Weights {
    /// Gives `share` of the vertex to `joint`.
    fn cover(&mut self, joint: JointId, share: f64) {
        self.of = self.of.map(|weight| weight * (1.0 - share));
        self.of[joint] += share;
    }

    /// Gives `share` of the vertex to a chain. Each link is a joint, the direction in which its
    /// bone takes over, and half the width of the band.
    fn cover_chain(&mut self, share: f64, links: impl IntoIterator<Item = (JointId, DVec3, f64)>) {
        let mut chain = self.clone();
        let mut reached = 1.0;
        for (joint, direction, band_m) in links {
            let beyond = ramp(
                -band_m,
                band_m,
                (self.point - rest_position(joint)).dot(direction),
            );
            reached = beyond.min(reached);
            chain.cover(joint, reached);
        }
        self.of =
            std::array::from_fn(|joint| self.of[joint] * (1.0 - share) + chain.of[joint] * share);
    }

    fn heaviest(&self) -> Influences {
        let mut order: Vec<JointId> = (0..JOINT_COUNT).collect();
        order.sort_by(|&a, &b| self.of[b].total_cmp(&self.of[a]));
        // Lowering all by the first one dropped lets a joint fade out instead of being cut off.
        let floor = self.of[order[4]].max(NEGLIGIBLE);
        let kept: [f64; 4] = std::array::from_fn(|i| (self.of[order[i]] - floor).max(0.0));
        let total: f64 = kept.iter().sum();
        let mut weights = kept.map(|weight| (weight / total * 255.0) as u8);
        weights[0] += 255 - weights.iter().sum::<u8>();
        Influences {
            joints: std::array::from_fn(|i| if weights[i] > 0 { order[i] } else { 0 }),
            weights,
        }
    }
}

pub fn influences(form: &Form, point: DVec3) -> Influences {
    let parts = form.parts(point);
    let mut weights = Weights {
        point,
        of: [0.0; JOINT_COUNT],
    };
    weights.cover(BODY, 1.0);
    weights.cover_chain(
        1.0,
        [(LOIN, DVec3::NEG_Z, 0.24), (PELVIS, DVec3::NEG_Z, 0.24)],
    );
    weights.cover_chain(1.0, [(CHEST, DVec3::Z, 0.28)]);

    let on_neck = ramp(0.9, 1.4, point.y);
    let neck_bands_m = [0.24, 0.20, 0.16, 0.13];
    weights.cover_chain(
        on_neck,
        NECK.into_iter()
            .zip(neck_bands_m)
            .map(|(joint, band)| (joint, UP_THE_NECK, band)),
    );
    let head = parts.head.min(parts.ear).min(parts.forelock);
    weights.cover(
        HEAD,
        ramp(-0.07, 0.09, parts.neck - head) * ramp(0.12, 0.06, head),
    );
    let (along, depth) = face_coordinates(point);
    weights.cover(
        JAW,
        ramp(0.04, 0.02, parts.head) * ramp(0.085, 0.14, depth) * ramp(0.15, 0.45, along),
    );
    weights.cover(
        EAR,
        ramp(
            -0.005,
            0.05,
            parts.head.min(parts.forelock).min(parts.mane) - parts.ear,
        ),
    );
    weights.cover(
        FORELOCK,
        ramp(0.0, 0.02, parts.head - parts.forelock) * ramp(0.0, 0.12, along),
    );

    for (joint, tuft) in MANE.into_iter().zip(&form.tufts) {
        weights.cover(
            joint,
            ramp(0.025, 0.06, parts.flesh()) * ramp(0.022, 0.004, tuft.distance(point)),
        );
    }

    let on_tail = ramp(-0.02, 0.05, parts.flesh() - parts.tail);
    let down_the_tail = [
        DVec3::NEG_Z,
        DVec3::new(0.0, -0.7, -0.7),
        DVec3::NEG_Y,
        DVec3::NEG_Y,
        DVec3::NEG_Y,
    ];
    let tail_bands_m = [0.06, 0.13, 0.18, 0.21, 0.22];
    weights.cover_chain(
        on_tail,
        (0..TAIL.len()).map(|i| (TAIL[i], down_the_tail[i], tail_bands_m[i])),
    );

    // The midline belongs to neither leg, or the two would tear it apart.
    let off_midline = ramp(0.0, 0.09, point.x).max(ramp(0.8, 0.7, point.y)) * (1.0 - on_tail);
    let on_leg = |leg: f64, margin_m: f64| {
        off_midline * ramp(-margin_m, margin_m, parts.trunk.min(parts.neck) - leg)
    };
    let fore_bands_m = [0.16, 0.20, 0.13, 0.05, 0.05, 0.03];
    weights.cover_chain(
        on_leg(parts.foreleg, 0.10),
        FORELEG
            .into_iter()
            .zip(fore_bands_m)
            .map(|(joint, band)| (joint, DVec3::NEG_Y, band)),
    );
    let down_the_hind_leg = [
        DVec3::NEG_Y,
        DVec3::new(0.0, -0.98, 0.2),
        DVec3::new(0.0, -0.95, -0.3),
        DVec3::NEG_Y,
        DVec3::NEG_Y,
    ];
    let hind_bands_m = [0.26, 0.19, 0.07, 0.05, 0.03];
    weights.cover_chain(
        on_leg(parts.hind_leg, 0.12),
        (0..HIND_LEG.len()).map(|i| (HIND_LEG[i], down_the_hind_leg[i], hind_bands_m[i])),
    );
    weights.heaviest()
}
