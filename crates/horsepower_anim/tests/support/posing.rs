//! Runs the kernels, and compares their output.

use glam::Vec3;
use horsepower_anim::{Animator, BakedModel, Kernel, Playback, Posed, unpack_joint, unpack_vertex};

/// Each vertex's position and normal.
pub type Skin = Vec<(Vec3, Vec3)>;

#[derive(Clone, Copy, Debug)]
pub enum Output {
    Floats,
    Packed,
    /// Skinned here from the joint matrices, as a vertex shader would.
    Matrices,
}

impl Output {
    pub const ALL: [Self; 3] = [Self::Floats, Self::Packed, Self::Matrices];
}

pub fn playing(clip: u32, phase: f32) -> Playback {
    Playback {
        clips: [clip; 2],
        phases: [phase; 2],
        blend: 0.0,
    }
}

pub fn reference(baked: &BakedModel, lod: usize, animal: Playback) -> Skin {
    skins(baked, lod, &[animal], Kernel::REFERENCE, Output::Floats).remove(0)
}

pub fn skins(
    baked: &BakedModel,
    lod_index: usize,
    animals: &[Playback],
    kernel: Kernel,
    output: Output,
) -> Vec<Skin> {
    modified_skins(baked, lod_index, animals, kernel, output, |_| {})
}

/// Calls `modify` on each block, between pose and skin.
pub fn modified_skins(
    baked: &BakedModel,
    lod_index: usize,
    animals: &[Playback],
    kernel: Kernel,
    output: Output,
    modify: impl Fn(&mut Posed),
) -> Vec<Skin> {
    let (lod, lanes, scale) = (
        &baked.lods()[lod_index],
        kernel.lanes(),
        baked.unpack_scale(),
    );
    let mut animator = Animator::default();
    let mut floats = vec![f32::NAN; lod.block_floats(kernel)];
    let mut words = vec![0; lod.block_words(kernel).max(lod.palette_words(kernel))];
    let mut skins = Vec::new();
    for block in animals.chunks(lanes) {
        let mut posed = animator.pose(kernel, baked, lod_index, block);
        modify(&mut posed);
        match output {
            Output::Floats => posed.skin_f32(&mut floats),
            Output::Packed => posed.skin(&mut words),
            Output::Matrices => posed.matrices(&mut words),
        }
        skins.extend((0..block.len()).map(|lane| {
            let vertices = lod.vertices().iter().enumerate();
            let read = vertices.map(|(index, vertex)| match output {
                Output::Floats => {
                    let at = |c: usize| floats[(index * 6 + c) * lanes + lane];
                    (
                        Vec3::new(at(0), at(1), at(2)),
                        Vec3::new(at(3), at(4), at(5)),
                    )
                }
                Output::Packed => unpack_vertex(&words, lanes, lane, index, scale),
                Output::Matrices => (0..4).fold((Vec3::ZERO, Vec3::ZERO), |(p, n), slot| {
                    let joint =
                        unpack_joint(&words, lanes, lane, vertex.joints[slot].into(), scale);
                    let weight = vertex.weights[slot];
                    let position = joint.transform_point3(vertex.position.into());
                    (
                        p + weight * position,
                        n + weight * joint.transform_vector3(vertex.normal.into()),
                    )
                }),
            });
            read.collect()
        }));
    }
    skins
}

/// The largest differences from the reference, in metres and degrees, over every kernel and output.
pub fn worst_errors(baked: &BakedModel, lod: usize, animals: &[Playback]) -> (f32, f32) {
    let expected = skins(baked, lod, animals, Kernel::REFERENCE, Output::Floats).concat();
    let (mut metres, mut degrees) = (0.0_f32, 0.0_f32);
    for kernel in Kernel::available() {
        for output in Output::ALL {
            let found = skins(baked, lod, animals, kernel, output).concat();
            for ((position, normal), (true_position, true_normal)) in found.iter().zip(&expected) {
                assert!(
                    position.is_finite() && normal.is_finite(),
                    "{kernel} {output:?}"
                );
                metres = metres.max(position.distance(*true_position));
                // Where opposed joints cancel a normal, it has no direction to compare.
                if true_normal.length() > 0.05 {
                    let sine = normal.cross(*true_normal).length();
                    degrees = degrees.max(sine.atan2(normal.dot(*true_normal)).to_degrees());
                }
            }
        }
    }
    (metres, degrees)
}

/// The lowest and highest corners.
pub fn extent(skin: &Skin) -> (Vec3, Vec3) {
    let corner = |pick: fn(Vec3, Vec3) -> Vec3| skin.iter().map(|v| v.0).reduce(pick).unwrap();
    (corner(Vec3::min), corner(Vec3::max))
}
