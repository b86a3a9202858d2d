//! The posed joints of a block of animals, and the memory that holds them.

use std::ops::Range;

use glam::{Affine3A, Mat4, Vec3};

use crate::Scratch;
use crate::rig::ModelJoint;

/// The memory behind a [`Palette`], reused from block to block.
#[derive(Debug, Default)]
pub(crate) struct PoseScratch {
    pub(super) reference_slots: Vec<Affine3A>,
    pub(super) reference_matrices: Vec<Mat4>,
    pub(super) simd: Scratch,
    pub(super) edits: Edits,
}

/// The posed joints of one block.
#[derive(Debug)]
pub(crate) struct Palette<'a> {
    pub(super) reference: ReferencePalette<'a>,
    pub(super) simd: SimdPalette<'a>,
    pub(super) edits: &'a mut Edits,
}

/// The reference kernel's result. It is empty after any other kernel.
#[derive(Debug, Default)]
pub(super) struct ReferencePalette<'a> {
    pub slots: &'a mut [Affine3A],
    pub matrices: &'a mut [Mat4],
}

/// A SIMD kernel's result, with lanes innermost. It is empty after the reference.
#[derive(Debug, Default)]
pub(super) struct SimdPalette<'a> {
    /// The bones' transforms. `f32` joint matrices are made from them only on demand.
    pub slots: &'a mut [f32],
    /// The joint matrices in fixed point.
    pub fixed: &'a mut [u32],
}

/// What pose modifiers have done to a block.
#[derive(Debug, Default)]
pub(super) struct Edits {
    /// In the order of the calls.
    pub applied: Vec<JointEdit>,
    /// A SIMD kernel's `f32` joint matrices. They are valid only if `applied` is not empty.
    pub matrices: Scratch,
}

/// A transform in model space, applied to a subtree of one animal's nodes.
#[derive(Clone, Debug)]
pub(crate) struct JointEdit {
    pub lane: usize,
    pub nodes: Range<usize>,
    pub transform: Affine3A,
}

impl Palette<'_> {
    /// The translation of [`joint_transform`](Self::joint_transform), which leg IK asks for often.
    #[inline]
    pub fn joint_position(&self, lanes: usize, lane: usize, joint: &ModelJoint) -> Vec3 {
        if joint.is_bone && self.edits.applied.is_empty() && !self.simd.slots.is_empty() {
            let value = |axis| self.simd.slots[(joint.slot * 12 + 9 + axis) * lanes + lane];
            return Vec3::new(value(0), value(1), value(2));
        }
        self.joint_transform(lanes, lane, joint).translation.into()
    }

    /// A joint's transform in model space, after every edit so far.
    pub fn joint_transform(&self, lanes: usize, lane: usize, joint: &ModelJoint) -> Affine3A {
        let slot = (self.reference.slots.get(joint.slot).copied()).unwrap_or_else(|| {
            let value = |index| self.simd.slots[(joint.slot * 12 + index) * lanes + lane];
            Affine3A::from_cols_array(&std::array::from_fn(value))
        });
        (self.edits.applied.iter())
            .filter(|edit| edit.lane == lane && edit.nodes.contains(&joint.nodes.start))
            .fold(slot * joint.offset, |joint, edit| edit.transform * joint)
    }
}
