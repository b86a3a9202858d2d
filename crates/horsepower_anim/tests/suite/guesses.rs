//! Guesses for models that are not horses: still clips, no idle, odd speeds, and no feet.

use glam::{Vec3, vec3};
use horsepower_anim::{BakedModel, Facing, Origin, Role, RoleReport};
use serde_json::json;

use crate::file::TestFile;
use crate::posing::{extent, playing, reference};

fn chosen(baked: &BakedModel, role: Role) -> &RoleReport {
    &baked.report().roles[role as usize]
}

#[test]
fn a_clip_that_moves_is_preferred_to_one_that_does_not() {
    for [still, moving] in [
        ["0_pose", "2_move"],
        ["Walk", "Take 001"],
        ["Walk", "Walk_2"],
    ] {
        let mut file = TestFile::triangle();
        let mut lift = file.json["animations"][0].take();
        lift["name"] = moving.into();
        file.json["animations"] = json!([]);
        let clip = file.clip(still);
        file.channel(
            clip,
            (1, "translation"),
            "LINEAR",
            &[0.0, 1.0],
            &[[0.0_f32, 1.2, 0.0]; 2],
        );
        file.push("animations", lift);
        assert_eq!(
            chosen(&file.baked(), Role::Walk).clip.as_deref(),
            Some(moving)
        );
    }
}

#[test]
fn with_no_idle_an_animal_holds_a_frame_of_its_slowest_gait() {
    let baked = TestFile::walker(0.0).baked();
    let at = |clip, phase| reference(&baked, 0, playing(clip, phase));
    let idle = baked.clip_for(Role::Idle);
    assert!(chosen(&baked, Role::Idle).held_phase.is_some());
    assert_eq!(at(idle, 0.0), at(idle, 0.6));
    let is_held = |phase: u8| {
        let walking = at(baked.clip_for(Role::Walk), f32::from(phase) / 96.0);
        walking
            .iter()
            .zip(at(idle, 0.0))
            .all(|(a, b)| a.0.distance(b.0) < 0.005)
    };
    assert!((0..96).any(is_held));
}

#[test]
fn with_no_clip_at_all_the_arms_hang() {
    let mut file = TestFile::triangle();
    file.json["animations"] = json!([]);
    file.json["nodes"] = json!([
        {"name": "Hips", "children": [1, 3]},
        {"name": "LeftArm", "translation": [0.2, 1.5, 0], "children": [2]},
        {"name": "LeftHand", "translation": [0.7, 0, 0]},
        {"name": "RightArm", "translation": [-0.2, 1.5, 0], "children": [4]},
        {"name": "RightHand", "translation": [-0.7, 0, 0]},
        {"mesh": 0, "skin": 0},
    ]);
    file.json["skins"] = json!([{"joints": [0, 2, 4]}]);
    file.set_attribute("POSITION", &[[0.0_f32; 3]; 3]);
    file.set_attribute("JOINTS_0", &[0_u8, 1, 2].map(|joint| [joint, 0, 0, 0]));
    file.set_attribute("WEIGHTS_0", &[[1.0_f32, 0.0, 0.0, 0.0]; 3]);
    let baked = file.baked();
    for role in Role::ALL {
        let (min, max) = extent(&reference(&baked, 0, playing(baked.clip_for(role), 0.0)));
        assert!(max.x - min.x < 0.9 && max.y < 1.0, "{role}: {min} to {max}");
    }
}

#[test]
fn gait_speeds_never_fall() {
    let mut file = TestFile::walker(0.0);
    let mut run = file.json["animations"][0].clone();
    (run["name"], run["extras"]) = (json!("Run"), json!({"speed_mps": 0.3}));
    file.push("animations", run);
    let baked = file.baked();
    let gaits = [Role::Walk, Role::Trot, Role::Canter, Role::Gallop];
    let speeds = gaits.map(|role| baked.cycle(baked.clip_for(role)).speed_mps);
    assert!(speeds.is_sorted() && speeds[3] > speeds[0], "{speeds:?}");
    assert_eq!(chosen(&baked, Role::Gallop).speed_from, Origin::Corrected);
    assert!(
        baked
            .report()
            .notes
            .iter()
            .any(|note| note.contains("gallop speed was corrected"))
    );
}

#[test]
fn a_vrm_0_avatar_faces_minus_z() {
    for (extension, facing) in [("VRM", Facing::NegativeZ), ("VRMC_vrm", Facing::PositiveZ)] {
        let mut file = TestFile::triangle();
        file.json["extensions"] = json!({extension: {}});
        file.json["extensionsUsed"] = json!([extension]);
        assert_eq!(file.baked().report().facing, facing, "{extension}");
    }
}

#[test]
fn an_animal_that_sways_or_hovers_faces_where_its_head_is() {
    let sway = [Vec3::ZERO, Vec3::X * 0.4, Vec3::X * -0.4, Vec3::ZERO];
    let hover = [Vec3::ZERO, Vec3::X * 0.4, vec3(0.2, 0.3, 0.0), Vec3::ZERO];
    for (path, head_z, facing) in [
        (sway, 2.0, Facing::PositiveZ),
        (hover, -2.0, Facing::NegativeZ),
    ] {
        let mut file = TestFile::triangle();
        file.json["nodes"][1]["children"] = json!([3]);
        file.push(
            "nodes",
            json!({"name": "Head", "translation": [0.5, 0, head_z]}),
        );
        file.json["animations"] = json!([]);
        let clip = file.clip("Walk");
        let keys = path.map(|key| key.to_array());
        file.channel(
            clip,
            (0, "translation"),
            "LINEAR",
            &[0.0, 0.4, 0.7, 1.0],
            &keys,
        );
        assert_eq!(file.baked().report().facing, facing);
    }
}
