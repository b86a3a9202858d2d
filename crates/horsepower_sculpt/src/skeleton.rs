//! The joints. None is rotated at rest, so every joint has the horse's axes.

use glam::DVec3;

use crate::head_space::on_head;
use crate::math::mirrored;

/// An index into [`JOINTS`]. Parents come before their children.
pub type JointId = usize;

pub const BODY: JointId = 0;
pub const LOIN: JointId = 1;
pub const PELVIS: JointId = 2;
pub const CHEST: JointId = 3;
pub const NECK: [JointId; 4] = [4, 5, 6, 7];
pub const HEAD: JointId = 8;
pub const JAW: JointId = 9;
pub const FORELOCK: JointId = 10;
pub const MANE: [JointId; 4] = [11, 12, 13, 14];
pub const TAIL: [JointId; 5] = [15, 16, 17, 18, 19];
pub const EAR: JointId = 20;
/// Shoulder blade, upper arm, forearm, cannon, pastern and hoof.
pub const FORELEG: [JointId; 6] = [21, 22, 23, 24, 25, 26];
/// Thigh, gaskin, cannon, pastern and hoof.
pub const HIND_LEG: [JointId; 5] = [27, 28, 29, 30, 31];

/// The left joints start here, and the right ones follow in the same order.
const FIRST_PAIRED: JointId = EAR;
const PAIRS: usize = JOINTS.len() - FIRST_PAIRED;
pub const JOINT_COUNT: usize = JOINTS.len() + PAIRS;

/// Name, parent and position at rest of the middle and left joints.
const JOINTS: [(&str, Option<JointId>, DVec3); 32] = [
    ("body", None, DVec3::new(0.0, 1.25, 0.0)),
    ("loin", Some(BODY), DVec3::new(0.0, 1.33, -0.12)),
    ("pelvis", Some(LOIN), DVec3::new(0.0, 1.39, -0.34)),
    ("chest", Some(BODY), DVec3::new(0.0, 1.28, 0.22)),
    ("neck_1", Some(CHEST), DVec3::new(0.0, 1.27, 0.53)),
    ("neck_2", Some(NECK[0]), DVec3::new(0.0, 1.48, 0.72)),
    ("neck_3", Some(NECK[1]), DVec3::new(0.0, 1.65, 0.86)),
    ("neck_4", Some(NECK[2]), DVec3::new(0.0, 1.78, 0.99)),
    ("head", Some(NECK[3]), DVec3::new(0.0, 1.86, 1.12)),
    ("jaw", Some(HEAD), on_head(0.0, 0.17, 0.12)),
    ("forelock", Some(HEAD), on_head(0.0, 0.0, 0.02)),
    ("mane_1", Some(NECK[0]), DVec3::new(0.0, 1.69, 0.57)),
    ("mane_2", Some(NECK[1]), DVec3::new(0.0, 1.84, 0.76)),
    ("mane_3", Some(NECK[2]), DVec3::new(0.0, 1.93, 0.95)),
    ("mane_4", Some(NECK[3]), DVec3::new(0.0, 1.95, 1.11)),
    ("tail_1", Some(PELVIS), DVec3::new(0.0, 1.41, -0.77)),
    ("tail_2", Some(TAIL[0]), DVec3::new(0.0, 1.36, -0.93)),
    ("tail_3", Some(TAIL[1]), DVec3::new(0.0, 1.18, -1.01)),
    ("tail_4", Some(TAIL[2]), DVec3::new(0.0, 0.97, -1.03)),
    ("tail_5", Some(TAIL[3]), DVec3::new(0.0, 0.75, -1.03)),
    ("ear", Some(HEAD), DVec3::new(0.056, 1.95, 1.168)),
    ("shoulder_blade", Some(CHEST), DVec3::new(0.10, 1.42, 0.45)),
    ("upper_arm", Some(FORELEG[0]), DVec3::new(0.15, 1.14, 0.66)),
    ("forearm", Some(FORELEG[1]), DVec3::new(0.16, 0.91, 0.49)),
    (
        "fore_cannon",
        Some(FORELEG[2]),
        DVec3::new(0.14, 0.46, 0.495),
    ),
    (
        "fore_pastern",
        Some(FORELEG[3]),
        DVec3::new(0.14, 0.162, 0.495),
    ),
    ("fore_hoof", Some(FORELEG[4]), DVec3::new(0.14, 0.07, 0.546)),
    ("thigh", Some(PELVIS), DVec3::new(0.15, 1.29, -0.57)),
    ("gaskin", Some(HIND_LEG[0]), DVec3::new(0.18, 0.96, -0.44)),
    (
        "hind_cannon",
        Some(HIND_LEG[1]),
        DVec3::new(0.15, 0.55, -0.705),
    ),
    (
        "hind_pastern",
        Some(HIND_LEG[2]),
        DVec3::new(0.15, 0.165, -0.712),
    ),
    (
        "hind_hoof",
        Some(HIND_LEG[3]),
        DVec3::new(0.15, 0.07, -0.664),
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    /// This side's counterpart of a middle or left joint.
    pub fn of(self, joint: JointId) -> JointId {
        if self == Self::Right && joint >= FIRST_PAIRED {
            joint + PAIRS
        } else {
            joint
        }
    }

    /// 1 on the left, -1 on the right.
    pub fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

fn split(joint: JointId) -> (Side, JointId) {
    if joint < JOINTS.len() {
        (Side::Left, joint)
    } else {
        (Side::Right, joint - PAIRS)
    }
}

pub fn name(joint: JointId) -> String {
    match split(joint) {
        (_, middle) if middle < FIRST_PAIRED => JOINTS[middle].0.to_owned(),
        (Side::Left, left) => format!("left_{}", JOINTS[left].0),
        (Side::Right, left) => format!("right_{}", JOINTS[left].0),
    }
}

pub fn parent(joint: JointId) -> Option<JointId> {
    let (side, left) = split(joint);
    JOINTS[left].1.map(|parent| side.of(parent))
}

pub fn rest_position(joint: JointId) -> DVec3 {
    match split(joint) {
        (Side::Left, left) => JOINTS[left].2,
        (Side::Right, left) => mirrored(JOINTS[left].2),
    }
}

/// The rest position relative to the parent.
pub fn offset(joint: JointId) -> DVec3 {
    rest_position(joint) - parent(joint).map_or(DVec3::ZERO, rest_position)
}
