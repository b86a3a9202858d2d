//! Ordinary `glam` code: one animal at a time, four influences a vertex.
//!
//! It is the oracle of the tests and the baseline of every speed ratio, so it stays plain. It
//! reads the same resampled frames and sorted vertices as the tuned kernels.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec3A};

use super::Sample;
use super::packed::{pack_joint, pack_vertex};
use crate::Level;
use crate::level::BoundVertex;
use crate::rig::{Rig, Track};

pub(crate) fn pose(rig: &Rig, sample: &Sample, slots: &mut Vec<Affine3A>, joints: &mut Vec<Mat4>) {
    let [first, second] = sample
        .cursors
        .map(|cursor| (rig.frame(cursor.from), rig.frame(cursor.to), cursor.share));
    let vector = |track| match track {
        Track::Fixed(value) => value.truncate(),
        Track::Column(column) => {
            let sampled = |(from, to, share): (&[f32], &[f32], f32)| {
                Vec3::from_slice(&from[column..]).lerp(Vec3::from_slice(&to[column..]), share)
            };
            sampled(first).lerp(sampled(second), sample.blend)
        }
    };
    let rotation = |track| match track {
        Track::Fixed(value) => Quat::from_vec4(value),
        Track::Column(column) => {
            let sampled = |(from, to, share): (&[f32], &[f32], f32)| {
                Quat::from_slice(&from[column..]).lerp(Quat::from_slice(&to[column..]), share)
            };
            sampled(first).lerp(sampled(second), sample.blend)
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
        if let Some(lead_in) = bone.lead_in {
            local = lead_in * local;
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

#[inline]
fn skin_vertex(vertex: &BoundVertex, joints: &[Mat4]) -> (Vec3, Vec3) {
    let weighted = |slot: usize| joints[usize::from(vertex.joints[slot])] * vertex.weights[slot];
    let matrix = weighted(0) + weighted(1) + weighted(2) + weighted(3);
    let position = matrix.transform_point3a(Vec3A::from(vertex.position));
    let normal = matrix.transform_vector3a(Vec3A::from(vertex.normal));
    (position.into(), normal.into())
}

pub(super) fn skin_f32(level: &Level, joints: &[Mat4], out: &mut [f32]) {
    for (vertex, out) in level.bound.iter().zip(out.as_chunks_mut::<6>().0) {
        let (position, normal) = skin_vertex(vertex, joints);
        position.write_to_slice(&mut out[..3]);
        normal.write_to_slice(&mut out[3..]);
    }
}

pub(super) fn skin(level: &Level, joints: &[Mat4], out: &mut [u32]) {
    for (vertex, out) in level.bound.iter().zip(out.as_chunks_mut().0) {
        let (position, normal) = skin_vertex(vertex, joints);
        *out = pack_vertex(position, normal, level.unpack_scale);
    }
}

pub(super) fn matrices(level: &Level, joints: &[Mat4], out: &mut [u32]) {
    for (joint, out) in joints.iter().zip(out.as_chunks_mut().0) {
        *out = pack_joint(joint, level.unpack_scale);
    }
}
