//! Which joints move each point of the left half.
//!
//! Weights are built in layers: the trunk first, then each limb blended over it. Along a limb, the
//! weight passes from one bone to the next across a band centred on their joint.

use glam::DVec3;

use crate::head_space::face_coordinates;
use crate::math::smoothstep;
use crate::sdf::HorseSdf;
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
    /// Gives `fraction` of the vertex to `joint`.
    fn blend_joint(&mut self, joint: JointId, fraction: f64) {
        self.of = self.of.map(|weight| weight * (1.0 - fraction));
        self.of[joint] += fraction;
    }

    /// Gives `fraction` of the vertex to a chain. Each link is a joint, the direction in which its
    /// bone takes over, and half the width of the band.
    fn blend_chain(
        &mut self,
        fraction: f64,
        links: impl IntoIterator<Item = (JointId, DVec3, f64)>,
    ) {
        let mut chain = self.clone();
        let mut reached = 1.0;
        for (joint, direction, band_m) in links {
            let beyond = smoothstep(
                -band_m,
                band_m,
                (self.point - rest_position(joint)).dot(direction),
            );
            reached = beyond.min(reached);
            chain.blend_joint(joint, reached);
        }
        self.of = std::array::from_fn(|joint| {
            self.of[joint] * (1.0 - fraction) + chain.of[joint] * fraction
        });
    }

    fn heaviest(&self) -> Influences {
        let mut order: Vec<JointId> = (0..JOINT_COUNT).collect();
        order.sort_by(|&a, &b| self.of[b].total_cmp(&self.of[a]));
        // Subtracting the largest dropped weight makes a joint fade out smoothly.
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

pub fn influences(sdf: &HorseSdf, point: DVec3) -> Influences {
    let parts = sdf.parts(point);
    let mut weights = Weights {
        point,
        of: [0.0; JOINT_COUNT],
    };
    weights.blend_joint(BODY, 1.0);
    weights.blend_chain(
        1.0,
        [(LOIN, DVec3::NEG_Z, 0.24), (PELVIS, DVec3::NEG_Z, 0.24)],
    );
    weights.blend_chain(1.0, [(CHEST, DVec3::Z, 0.28)]);

    let on_neck = smoothstep(0.9, 1.4, point.y);
    let neck_bands_m = [0.24, 0.20, 0.16, 0.13];
    weights.blend_chain(
        on_neck,
        NECK.into_iter()
            .zip(neck_bands_m)
            .map(|(joint, band)| (joint, UP_THE_NECK, band)),
    );
    let head = parts.head.min(parts.ear).min(parts.forelock);
    weights.blend_joint(
        HEAD,
        smoothstep(-0.07, 0.09, parts.neck - head) * smoothstep(0.12, 0.06, head),
    );
    let (along, depth) = face_coordinates(point);
    weights.blend_joint(
        JAW,
        smoothstep(0.04, 0.02, parts.head)
            * smoothstep(0.085, 0.14, depth)
            * smoothstep(0.15, 0.45, along),
    );
    weights.blend_joint(
        EAR,
        smoothstep(
            -0.005,
            0.05,
            parts.head.min(parts.forelock).min(parts.mane) - parts.ear,
        ),
    );
    weights.blend_joint(
        FORELOCK,
        smoothstep(0.0, 0.02, parts.head - parts.forelock) * smoothstep(0.0, 0.12, along),
    );

    for (joint, tuft) in MANE.into_iter().zip(&sdf.tufts) {
        weights.blend_joint(
            joint,
            smoothstep(0.025, 0.06, parts.flesh()) * smoothstep(0.022, 0.004, tuft.distance(point)),
        );
    }

    let on_tail = smoothstep(-0.02, 0.05, parts.flesh() - parts.tail);
    let down_the_tail = [
        DVec3::NEG_Z,
        DVec3::new(0.0, -0.7, -0.7),
        DVec3::NEG_Y,
        DVec3::NEG_Y,
        DVec3::NEG_Y,
    ];
    let tail_bands_m = [0.06, 0.13, 0.18, 0.21, 0.22];
    weights.blend_chain(
        on_tail,
        (0..TAIL.len()).map(|i| (TAIL[i], down_the_tail[i], tail_bands_m[i])),
    );

    // The midline belongs to neither leg, or the two would tear it apart.
    let off_midline =
        smoothstep(0.0, 0.09, point.x).max(smoothstep(0.8, 0.7, point.y)) * (1.0 - on_tail);
    let on_leg = |leg: f64, margin_m: f64| {
        off_midline * smoothstep(-margin_m, margin_m, parts.trunk.min(parts.neck) - leg)
    };
    let fore_bands_m = [0.16, 0.20, 0.13, 0.05, 0.05, 0.03];
    weights.blend_chain(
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
    weights.blend_chain(
        on_leg(parts.hind_leg, 0.12),
        (0..HIND_LEG.len()).map(|i| (HIND_LEG[i], down_the_hind_leg[i], hind_bands_m[i])),
    );
    weights.heaviest()
}
