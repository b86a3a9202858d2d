//! Turns the neck, the head and the ears.

use horsepower_anim::{BakedModel, Corrections};

use crate::math::{limit, small_yaw};
use crate::springs::Springs;

/// The joints from the shoulders out, and the share of a turn that each takes.
const CHAIN: [(&str, f32); 5] = [
    ("neck_1", 0.14),
    ("neck_2", 0.18),
    ("neck_3", 0.2),
    ("neck_4", 0.2),
    ("head", 0.28),
];
const EARS: [&str; 2] = ["left_ear", "right_ear"];
/// The neck leads a turn, by this much of the spine's bend.
const LEAD_SHARE: f32 = 1.1;
/// The limit of that and a look together.
const MAX_RAD: f32 = 1.1;

#[derive(Clone, Debug)]
pub(crate) struct Head {
    chain: Vec<(usize, f32)>,
    ears: Vec<usize>,
}

impl Head {
    pub fn find(model: &BakedModel) -> Self {
        let link = |&(name, share)| Some((model.find_joint(name)?, share));
        Self {
            chain: CHAIN.iter().filter_map(link).collect(),
            ears: (EARS.iter().filter_map(|name| model.find_joint(name))).collect(),
        }
    }

    /// `weight` is that of the look. The spine's bend has its own.
    pub fn turn(
        &self,
        springs: &Springs,
        weight: f32,
        bend_rad: f32,
        lane: usize,
        out: &mut Corrections,
    ) {
        let angle_rad = limit(weight * springs.head_rad + LEAD_SHARE * bend_rad, MAX_RAD);
        for &(joint, share) in &self.chain {
            out.set_rotation(lane, joint, small_yaw(share * angle_rad));
        }
        for &ear in &self.ears {
            out.set_rotation(lane, ear, small_yaw(weight * springs.ears_rad));
        }
    }
}
