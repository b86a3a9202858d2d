//! Rotations for many joints of a whole block, which a kernel applies in one pass.

use glam::{Affine3A, Quat};

use crate::rig::Rig;
use crate::{MAX_LANES, Scratch};

/// Values by component, and then by lane.
pub(super) type ByLane<const COMPONENTS: usize> = [[f32; MAX_LANES]; COMPONENTS];

/// Changes to the poses of one block, for [`Posed::correct`](crate::Posed::correct).
///
/// Every rotation is about its joint, with an axis in the model space of the pose as the clips made
/// it. A joint's rotation is applied before its parent's, and the root's transform is applied last.
#[derive(Debug)]
pub struct Corrections {
    pub(super) root: ByLane<12>,
    /// By the model's joint.
    pub(super) rotations: Vec<Option<ByLane<4>>>,
    /// For each slot of the rig in use, the joint that rotates it.
    pub(super) slot_joints: Vec<Option<usize>>,
    /// For each slot, the sum of the changes at and above it.
    pub(super) changes: Scratch,
}

impl Default for Corrections {
    fn default() -> Self {
        Self {
            root: splat(Affine3A::IDENTITY.to_cols_array()),
            rotations: Vec::new(),
            slot_joints: Vec::new(),
            changes: Scratch::default(),
        }
    }
}

impl Corrections {
    /// Forgets every change, for the next block. It keeps its memory.
    pub fn clear(&mut self) {
        self.root = splat(Affine3A::IDENTITY.to_cols_array());
        self.rotations.clear();
    }

    /// Moves one whole animal.
    ///
    /// # Panics
    ///
    /// If `lane` is [`MAX_LANES`] or more.
    #[inline]
    pub fn set_root(&mut self, lane: usize, transform: Affine3A) {
        set_lane(&mut self.root, lane, transform.to_cols_array());
    }

    /// Rotates one animal's joint, and all its descendants. `rotation` may have any length but 0.
    ///
    /// `joint` comes from [`BakedModel::find_joint`](crate::BakedModel::find_joint). One that no
    /// clip animates, or that the LOD has merged away, does not rotate.
    ///
    /// # Panics
    ///
    /// If `lane` is [`MAX_LANES`] or more.
    #[inline]
    pub fn set_rotation(&mut self, lane: usize, joint: usize, rotation: Quat) {
        if self.rotations.len() <= joint {
            self.rotations.resize_with(joint + 1, || None);
        }
        let lanes = self.rotations[joint].get_or_insert_with(|| splat(Quat::IDENTITY.to_array()));
        set_lane(lanes, lane, rotation.to_array());
    }

    pub(super) fn bind(&mut self, rig: &Rig) {
        self.slot_joints.clear();
        self.slot_joints.resize(rig.bones.len() + 1, None);
        for (index, (joint, rotation)) in rig.model_joints.iter().zip(&self.rotations).enumerate() {
            if let (Some(joint), Some(_)) = (joint, rotation)
                && joint.is_bone
            {
                self.slot_joints[joint.slot] = Some(index);
            }
        }
    }
}

#[inline]
fn splat<const N: usize>(values: [f32; N]) -> ByLane<N> {
    values.map(|value| [value; MAX_LANES])
}

#[inline]
fn set_lane<const N: usize>(all: &mut ByLane<N>, lane: usize, values: [f32; N]) {
    for (lanes, value) in all.iter_mut().zip(values) {
        lanes[lane] = value;
    }
}
