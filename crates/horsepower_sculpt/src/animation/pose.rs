//! The skeleton's pose at one instant.

use glam::{DQuat, DVec3};

use crate::math::pitch;
use crate::skeleton::{self, BODY, JOINT_COUNT, JointId};

#[derive(Clone)]
pub struct Pose {
    /// How far the root is from its rest position. No other joint translates.
    pub root_offset: DVec3,
    /// Each joint's rotation relative to its parent.
    pub rotations: [DQuat; JOINT_COUNT],
}

impl Pose {
    pub const REST: Self = Self {
        root_offset: DVec3::ZERO,
        rotations: [DQuat::IDENTITY; JOINT_COUNT],
    };

    /// Rotates `joint` further, about its parent's axes.
    pub fn rotate(&mut self, joint: JointId, rotation: DQuat) {
        self.rotations[joint] = rotation * self.rotations[joint];
    }

    /// Pitches each joint further by its angle in degrees.
    pub fn bend<const N: usize>(&mut self, joints: [JointId; N], degrees: [f64; N]) {
        for (joint, angle) in joints.into_iter().zip(degrees) {
            self.rotate(joint, pitch(angle));
        }
    }

    /// A joint's position and rotation in the horse's space.
    pub fn model_transform(&self, joint: JointId) -> (DVec3, DQuat) {
        let Some(parent) = skeleton::parent(joint) else {
            return (
                skeleton::offset(BODY) + self.root_offset,
                self.rotations[BODY],
            );
        };
        let (origin, rotation) = self.model_transform(parent);
        (
            origin + rotation * skeleton::offset(joint),
            rotation * self.rotations[joint],
        )
    }
}
