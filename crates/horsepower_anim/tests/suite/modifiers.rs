//! Pose modifiers: `Posed::transform_joint` and `Posed::joint_position`.

use std::path::Path;

use glam::{Affine3A, DMat4, DVec3, Mat4, Quat, Vec3, vec3};
use horsepower_anim::{
    Animator, BakedModel, Facing, Kernel, Overrides, Playback, Posed, Role, unpack_joint,
};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::json;

use crate::file::{self, TestFile, import};
use crate::oracle::Oracle;
use crate::posing::{Output, modified_skins, playing, reference, skins};
use crate::{HORSE, seeded};

/// Bakes a file so that model space is the file's space, scaled and shifted.
fn bake_unturned(glb: &[u8]) -> BakedModel {
    let mut overrides = Overrides::default();
    (overrides.facing, overrides.keep_root_motion) = (Some(Facing::PositiveZ), true);
    BakedModel::new(&import(glb).unwrap(), &overrides).unwrap()
}

fn turn_about(pivot: Vec3, scaled_axis: Vec3) -> Affine3A {
    Affine3A::from_translation(pivot)
        * Affine3A::from_quat(Quat::from_scaled_axis(scaled_axis))
        * Affine3A::from_translation(-pivot)
}

fn subtree(node: gltf::Node) -> Vec<usize> {
    (node.children().flat_map(subtree))
        .chain([node.index()])
        .collect()
}

/// Turns each named joint about itself, in turn, in the last lane of a block. Compares every
/// kernel and output with the same edits made to the oracle's node transforms.
fn assert_matches_oracle(glb: &[u8], clip: u32, phase: f32, turns: &[(&str, Vec3)]) {
    let (baked, oracle) = (bake_unturned(glb), Oracle::new(glb, Path::new("")));
    let document = gltf::Gltf::from_slice_without_validation(glb).unwrap();
    let animal = playing(clip, phase);
    let end = baked.report().clips[clip as usize].seconds;
    let seconds = end - (1.0 - phase) * baked.cycle(clip).seconds;
    let tolerance_m = 1e-3 * baked.bounds().size().length();

    // The unmodified pose gives the shift between the spaces, and the order of the vertices.
    let unmodified = reference(&baked, 0, animal);
    let mut world = oracle.world(Some(clip as usize), seconds.into());
    let scale = DMat4::from_scale(DVec3::splat(baked.report().metres_per_unit.into()));
    let shift: DVec3 = (unmodified.iter().zip(oracle.skin(&world)))
        .map(|(found, in_file)| found.0.as_dvec3() - scale.transform_point3(in_file))
        .sum();
    let to_model = DMat4::from_translation(shift / unmodified.len() as f64) * scale;
    world.iter_mut().for_each(|node| *node = to_model * *node);
    let before = oracle.skin(&world);
    let sources = unmodified.iter().map(|(position, _)| {
        let distance = |&index: &usize| before[index].distance(position.as_dvec3());
        (0..before.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    });
    let sources: Vec<usize> = sources.flatten().collect();

    let mut edits = Vec::new();
    for &(name, axis) in turns {
        let node = document.nodes().find(|n| n.name() == Some(name)).unwrap();
        let pivot = world[node.index()].w_axis.truncate().as_vec3();
        let turn = turn_about(pivot, axis);
        for moved in subtree(node) {
            world[moved] = Mat4::from(turn).as_dmat4() * world[moved];
        }
        edits.push((baked.find_joint(name).unwrap(), pivot, turn));
    }
    let expected = oracle.skin(&world);

    for kernel in Kernel::available() {
        let (lane, animals) = (kernel.lanes() - 1, vec![animal; kernel.lanes()]);
        let modify = |posed: &mut Posed| {
            for &(joint, pivot, turn) in &edits {
                // A joint with no position moves no vertex, which the comparison below checks.
                let found = posed.joint_position(lane, joint).unwrap_or(pivot);
                assert!(found.distance(pivot) < tolerance_m, "{kernel}: {found}");
                posed.transform_joint(lane, joint, turn);
            }
        };
        for output in Output::ALL {
            let found = modified_skins(&baked, 0, &animals, kernel, output, modify);
            for ((position, _), &source) in found[lane].iter().zip(&sources) {
                let error_m = position.distance(expected[source].as_vec3());
                assert!(error_m < tolerance_m, "{kernel} {output:?}: {error_m} m");
            }
            let untouched = skins(&baked, 0, &animals, kernel, output);
            assert!(found[..lane] == untouched[..lane], "{kernel} {output:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    /// These rigs have joints that no clip animates, joints in two skins, and rigid parts.
    #[test]
    fn any_rig_is_modified_as_the_oracle_is(seed: u64, joints: [Index; 2], phase in 0.1..0.9_f32) {
        let mut file = TestFile::random(seed);
        // A stated speed keeps the clip's phase as the file has it.
        file.json["animations"][0]["extras"] = json!({"speed_mps": 1});
        file.channel(0, (0, "weights"), "LINEAR", &[0.0, 2.0], &[[0.0_f32]; 2]);
        let names = [0, 1].map(|skin| {
            let listed = file.json["skins"][skin]["joints"].as_array().unwrap();
            let node = joints[skin].get(listed).as_u64().unwrap() as usize;
            file.json["nodes"][node]["name"] = node.to_string().into();
            node.to_string()
        });
        let turns = [(&*names[0], vec3(0.06, 0.0, 0.03)), (&*names[1], vec3(0.0, -0.06, 0.03))];
        assert_matches_oracle(&file.glb(), 0, phase, &turns);
    }
}

#[test]
fn the_horse_is_modified_as_the_oracle_is() {
    let turns = [
        ("neck_2", vec3(0.0, 0.6, 0.0)),
        ("head", vec3(0.5, 0.0, 0.0)),
        ("left_ear", vec3(0.0, 0.0, 0.8)),
        ("tail_1", vec3(0.7, 0.3, 0.0)),
        ("body", vec3(0.0, 0.0, 0.2)),
    ];
    let glb = std::fs::read(file::HORSE).unwrap();
    assert_matches_oracle(&glb, HORSE.clip_for(Role::Trot), 0.3, &turns);
}

fn turn_neck(posed: &mut Posed) {
    let neck = HORSE.find_joint("neck_1").unwrap();
    let pivot = posed.joint_position(0, neck).unwrap();
    posed.transform_joint(0, neck, turn_about(pivot, vec3(0.0, 0.7, 0.0)));
}

fn trotting() -> [Playback; 1] {
    [playing(HORSE.clip_for(Role::Trot), 0.3)]
}

#[test]
fn every_lod_moves_the_joints_that_the_full_mesh_moves() {
    for kernel in Kernel::available() {
        let before_and_after = |index: usize| {
            let (lod, mut animator) = (&HORSE.lods()[index], Animator::default());
            let matrices = |posed: &Posed| {
                let mut words = vec![0; lod.palette_words(kernel)];
                posed.matrices(&mut words);
                (0..lod.joint_count()).map(move |j| unpack_joint(&words, kernel.lanes(), 0, j, 1.0))
            };
            let mut posed = animator.pose(kernel, &HORSE, index, &trotting());
            let before = matrices(&posed);
            turn_neck(&mut posed);
            before.zip(matrices(&posed)).collect::<Vec<_>>()
        };
        let full = before_and_after(0);
        for lod in 1..HORSE.lods().len() {
            let coarse = before_and_after(lod);
            assert!(coarse.iter().all(|pair| full.contains(pair)), "{kernel}");
            assert!(coarse.iter().any(|(before, after)| before != after));
        }
    }
}

#[test]
fn every_kernel_and_output_agrees_on_positions_and_normals_at_every_lod() {
    for lod in 0..HORSE.lods().len() {
        let skin = |kernel, output| {
            modified_skins(&HORSE, lod, &trotting(), kernel, output, turn_neck).remove(0)
        };
        let expected = skin(Kernel::REFERENCE, Output::Floats);
        for kernel in Kernel::available() {
            for output in Output::ALL {
                for (found, expected) in skin(kernel, output).iter().zip(&expected) {
                    assert!(found.0.distance(expected.0) < 1e-3, "{kernel} {output:?}");
                    assert!(found.1.angle_between(expected.1).to_degrees() < 1.0);
                }
            }
        }
    }
}

#[test]
fn a_joint_that_is_merged_away_or_out_of_range_does_nothing() {
    let [ear, body] = ["right_ear", "body"].map(|name| HORSE.find_joint(name).unwrap());
    assert_eq!(
        ["horse", "Body"].map(|name| HORSE.find_joint(name)),
        [None; 2]
    );
    let coarsest = HORSE.lods().len() - 1;
    for kernel in Kernel::available() {
        let modify = |posed: &mut Posed| {
            for (lane, joint) in [(0, ear), (0, usize::MAX), (kernel.lanes(), body)] {
                assert_eq!(posed.joint_position(lane, joint), None);
                posed.transform_joint(lane, joint, Affine3A::from_translation(Vec3::Y));
            }
        };
        for output in Output::ALL {
            assert_eq!(
                modified_skins(&HORSE, coarsest, &trotting(), kernel, output, modify),
                skins(&HORSE, coarsest, &trotting(), kernel, output)
            );
        }
    }
}

#[test]
fn the_next_pose_starts_unmodified() {
    let head = HORSE.find_joint("head").unwrap();
    for kernel in Kernel::available() {
        let state = |posed: &Posed| {
            let mut floats = vec![0.0; HORSE.lods()[2].block_floats(kernel)];
            posed.skin_f32(&mut floats);
            (posed.joint_position(0, head).unwrap(), floats)
        };
        let mut animator = Animator::default();
        let mut posed = animator.pose(kernel, &HORSE, 2, &trotting());
        let unmodified = state(&posed);
        turn_neck(&mut posed);
        assert!(state(&posed) != unmodified);
        assert!(state(&animator.pose(kernel, &HORSE, 2, &trotting())) == unmodified);
    }
}

#[test]
fn a_transform_past_the_packed_range_spoils_only_its_own_animal() {
    let head = HORSE.find_joint("head").unwrap();
    for kernel in Kernel::available() {
        let animals = trotting().repeat(kernel.lanes());
        for metres in [100.0, f32::MAX, f32::NAN] {
            let lift = Affine3A::from_translation(Vec3::Y * metres);
            for output in Output::ALL {
                let modify = |posed: &mut Posed| posed.transform_joint(0, head, lift);
                let found = modified_skins(&HORSE, 3, &animals, kernel, output, modify);
                assert!(found[1..] == skins(&HORSE, 3, &animals, kernel, output)[1..]);
                if metres == 100.0 && matches!(output, Output::Floats) {
                    assert!(found[0].iter().any(|(position, _)| position.y > 100.0));
                }
            }
        }
    }
}
