//! Ordinary `glam` code: one animal at a time, four influences a vertex.
//!
//! It is the oracle of the tests and the baseline of every speed ratio, so it stays plain. It
//! reads the same resampled frames and sorted vertices as the tuned kernels.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A};

use super::palette::JointEdit;
use crate::lod::SkinVertex;
use crate::packed::{pack_joint, pack_vertex};
use crate::rig::{Rig, Track};
use crate::timeline::BlendSample;
use crate::write_only::Item;
use crate::{Lod, WriteOnlyWords, math};

pub(crate) fn pose(
    rig: &Rig,
    sample: &BlendSample,
    slots: &mut Vec<Affine3A>,
    joints: &mut Vec<Mat4>,
) {
    let [first, second] = sample.cursors.map(|cursor| {
        (
            rig.frame(cursor.from),
            rig.frame(cursor.to),
            cursor.fraction,
        )
    });
    let vector = |track| match track {
        Track::Fixed(value) => value.truncate(),
        Track::Column(column) => {
            let sampled = |(from, to, fraction): (&[f32], &[f32], f32)| {
                Vec3::from_slice(&from[column..]).lerp(Vec3::from_slice(&to[column..]), fraction)
            };
            sampled(first).lerp(sampled(second), sample.blend)
        }
    };
    let rotation = |track| match track {
        Track::Fixed(value) => Quat::from_vec4(value),
        Track::Column(column) => {
            let sampled = |(from, to, fraction): (&[f32], &[f32], f32)| {
                let [from, to] = [from, to].map(|frame| Quat::from_slice(&frame[column..]));
                math::nlerp(from, to, fraction)
            };
            math::nlerp(sampled(first), sampled(second), sample.blend)
        }
    };

    slots.clear();
    slots.push(Affine3A::IDENTITY);
    for bone in &rig.bones {
        let mut local = Affine3A::from_scale_rotation_translation(
            bone.scale.map_or(Vec3::ONE, vector),
            rotation(bone.rotation),
            vector(bone.translation),
        );
        if let Some(pre_transform) = bone.pre_transform {
            local = pre_transform * local;
        }
        slots.push(slots[bone.parent] * local);
    }
    joints.clear();
    joints.extend(
        rig.bindings
            .iter()
            .map(|joint| Mat4::from(slots[joint.slot] * joint.offset)),
    );
}

pub(super) fn edit(rig: &Rig, edit: &JointEdit, joints: &mut [Mat4]) {
    for joint in rig.bindings_on(&edit.nodes) {
        joints[joint] = edit.transform * joints[joint];
    }
}

#[inline]
fn skin_vertex(vertex: &SkinVertex, joints: &[Mat4]) -> (Vec3, Vec3) {
    let weighted = |slot: usize| joints[usize::from(vertex.joints[slot])] * vertex.weights[slot];
    let matrix = weighted(0) + weighted(1) + weighted(2) + weighted(3);
    let position = matrix.transform_point3a(Vec3A::from(vertex.position));
    let normal = matrix.transform_vector3a(Vec3A::from(vertex.normal));
    (position.into(), normal.into())
}

pub(super) fn skin_f32(lod: &Lod, joints: &[Mat4], out: &mut [f32]) {
    for (vertex, out) in lod.skin_vertices.iter().zip(out.as_chunks_mut::<6>().0) {
        let (position, normal) = skin_vertex(vertex, joints);
        position.write_to_slice(&mut out[..3]);
        normal.write_to_slice(&mut out[3..]);
    }
}

pub(super) fn skin(lod: &Lod, joints: &[Mat4], out: WriteOnlyWords) {
    for (vertex, out) in lod
        .skin_vertices
        .iter()
        .zip(out.items(lod.skin_vertices.len()).all())
    {
        let (position, normal) = skin_vertex(vertex, joints);
        store(pack_vertex(position, normal, lod.unpack_scale), out);
    }
}

pub(super) fn matrices(lod: &Lod, joints: &[Mat4], out: WriteOnlyWords) {
    for (joint, out) in joints.iter().zip(out.items(joints.len()).all()) {
        store(pack_joint(joint, lod.unpack_scale), out);
    }
}

#[inline]
fn store<const WORDS: usize>(words: [u32; WORDS], mut out: Item<1, WORDS>) {
    for (index, word) in words.into_iter().enumerate() {
        out.write(index, [word]);
    }
}
