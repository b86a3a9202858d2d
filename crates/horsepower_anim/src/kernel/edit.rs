//! Applies a pose modifier's transform to the joint matrices of a SIMD kernel.
//!
//! It changes joint matrices and not bones, because a joint that no clip animates shares its bone
//! with its parent.

use glam::Affine3A;

use super::isa::Lanes;
use super::lanes::{Transform, groups, groups_mut};
use super::palette::{Edits, JointEdit, SimdPalette};
use super::pose::joint_matrix;
use super::skin_fixed::quantise;
use crate::Lod;

#[inline(always)]
pub(super) fn apply<S: Lanes<N>, const N: usize>(
    simd: S,
    lod: &Lod,
    edit: &JointEdit,
    palette: &mut SimdPalette,
    edits: &mut Edits,
) {
    let rig = &lod.rig;
    let matrices = groups_mut::<_, N, 12>(edits.matrices.floats(rig.bindings.len() * 12 * N));
    if edits.applied.is_empty() {
        for (binding, matrix) in rig.bindings.iter().zip(matrices.iter_mut()) {
            joint_matrix(simd, binding, groups(palette.slots)).store(matrix);
        }
    }

    let steps_per_metre = lod.unpack_scale.recip();
    let fixed = groups_mut(palette.fixed);
    for joint in rig.bindings_on(&edit.nodes) {
        let matrix = &mut matrices[joint];
        let before = Affine3A::from_cols_array(&std::array::from_fn(|i| matrix[i][edit.lane]));
        let compose = (edit.transform * before).to_cols_array();
        for (lanes, value) in matrix.iter_mut().zip(compose) {
            lanes[edit.lane] = value;
        }
        // The other lanes are quantised from the same floats as before, so they keep their bits.
        let matrix = Transform::load(simd, matrix);
        quantise(simd, &matrix, steps_per_metre, &mut fixed[joint]);
    }
}
