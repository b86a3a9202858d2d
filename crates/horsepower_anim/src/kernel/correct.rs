//! Applies [`Corrections`] to a block's bones, with one animal in each lane.

use fearless_simd::prelude::*;
use glam::{Affine3A, Quat};

use super::corrections::Corrections;
use super::isa::Lanes;
use super::lanes::{Transform, Vector, groups_mut};
use super::palette::{ReferencePalette, SimdPalette};
use super::pose::{axes_of, joint_matrix};
use super::skin_fixed::quantise;
use crate::{Lod, math};

#[inline(always)]
pub(super) fn apply<S: Lanes<N>, const N: usize>(
    simd: S,
    lod: &Lod,
    corrections: &mut Corrections,
    palette: &mut SimdPalette,
) {
    let rig = &lod.rig;
    let slots = groups_mut::<_, N, 12>(palette.slots);
    let changes = groups_mut::<_, N, 12>(corrections.changes.floats(slots.len() * 12 * N));
    for (to, from) in changes[0].iter_mut().zip(&corrections.root) {
        to.copy_from_slice(&from[..N]);
    }
    slots[0] = changes[0];
    for (bone, slot) in rig.bones.iter().zip(1..) {
        let posed = Transform::load(simd, &slots[slot]);
        let mut change = Transform::load(simd, &changes[bone.parent]);
        if let Some(joint) = corrections.slot_joints[slot]
            && let Some([x, y, z, w]) = &corrections.rotations[joint]
        {
            let rotation = [
                S::f32s::from_slice(simd, &x[..N]),
                S::f32s::from_slice(simd, &y[..N]),
                S::f32s::from_slice(simd, &z[..N]),
                S::f32s::from_slice(simd, &w[..N]),
            ];
            change = change.compose(&about(axes_of(simd, rotation), posed.0[3]));
        }
        change.store(&mut changes[slot]);
        change.compose(&posed).store(&mut slots[slot]);
    }

    let steps_per_metre = lod.unpack_scale.recip();
    for (binding, fixed) in rig.bindings.iter().zip(groups_mut(palette.fixed)) {
        let matrix = joint_matrix(simd, binding, slots);
        quantise(simd, &matrix, steps_per_metre, fixed);
    }
}

/// The rotation to these axes that leaves `pivot` where it is.
#[inline(always)]
fn about<S: Simd>([x, y, z]: [Vector<S>; 3], pivot: Vector<S>) -> Transform<S> {
    let moved = Transform([x, y, z, pivot]).transform_vector(pivot);
    Transform([x, y, z, pivot.sub(moved)])
}

/// The same in plain `glam`, for the reference kernel.
pub(super) fn apply_to_one(
    lod: &Lod,
    corrections: &mut Corrections,
    palette: &mut ReferencePalette,
) {
    let (rig, slots) = (&lod.rig, &mut *palette.slots);
    let changes = groups_mut::<_, 1, 12>(corrections.changes.floats(slots.len() * 12));
    let load = |columns: &[[f32; 1]; 12]| Affine3A::from_cols_slice(columns.as_flattened());
    changes[0] = corrections.root.map(|lanes| [lanes[0]]);
    slots[0] = load(&changes[0]);
    for (bone, slot) in rig.bones.iter().zip(1..) {
        let mut change = load(&changes[bone.parent]);
        if let Some(joint) = corrections.slot_joints[slot]
            && let Some(parts) = &corrections.rotations[joint]
        {
            let rotation = math::normalize(Quat::from_array(parts.map(|lanes| lanes[0])));
            let pivot = slots[slot].translation;
            change *=
                Affine3A::from_rotation_translation(rotation, (pivot - rotation * pivot).into());
        }
        change.write_cols_to_slice(changes[slot].as_flattened_mut());
        slots[slot] = change * slots[slot];
    }
    for (binding, matrix) in rig.bindings.iter().zip(&mut *palette.matrices) {
        *matrix = (slots[binding.slot] * binding.offset).into();
    }
}
