//! Roles, size, facing, speed and root motion.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Quat;
use horsepower_anim::{BakedModel, Facing, Origin, Overrides, Role};
use serde_json::json;

use crate::HORSE;
use crate::file::TestFile;
use crate::posing::{extent, playing, reference};

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 0.01, "{found} is not {expected}");
}

fn with_clips(names: &[&str]) -> TestFile {
    let mut file = TestFile::triangle();
    let clip = file.json["animations"][0].take();
    file.json["animations"] = vec![clip; names.len()].into();
    for (index, &name) in names.iter().enumerate() {
        file.json["animations"][index]["name"] = name.into();
    }
    file
}

fn bake_with(file: &TestFile, overrides: serde_json::Value) -> Result<BakedModel, String> {
    let overrides: Overrides = serde_json::from_value(overrides).unwrap();
    BakedModel::new(&file.model(), &overrides).map_err(|error| error.to_string())
}

#[test]
fn roles_are_matched_by_name_and_fall_back() {
    // Idle, graze, alert, walk, trot, canter and gallop. The index past the names is the rest pose.
    for (names, expected) in [
        (
            &[
                "Rig|Gallop_Jump",
                "Rig|Gallop",
                "Rig|Idle_2",
                "Rig|Idle",
                "Rig|Eating",
                "Rig|Walk",
            ][..],
            [3, 4, 3, 5, 1, 1, 1],
        ),
        (&["Survey", "WALK", "run.001"], [0, 0, 0, 1, 2, 2, 2]),
        (
            &[
                "horsewalk",
                "HorseTrotLoop",
                "Canter01",
                "Idle_Eating",
                "horse idle",
            ],
            [4, 3, 4, 0, 1, 2, 2],
        ),
        (
            &["Walk|Defeat", "Walk|Walk_Back", "Walk|Trot|BaseLayer"],
            [2; 7],
        ),
        (&["Death", "Take 001"], [1; 7]),
        (&["Attack", "Swim_Fast", "Rig|Swim"], [2, 2, 2, 2, 1, 1, 1]),
        (&["Fly", "Walk", "Idle"], [2, 2, 2, 1, 0, 0, 0]),
        (&["Hit", "Crawl", "Idle"], [2, 2, 2, 1, 1, 1, 1]),
        (&["Swim", "Run", "Walk", "Idle"], [3, 3, 3, 2, 1, 1, 1]),
        (&["Death", "Idle"], [1; 7]),
        (&[], [0; 7]),
    ] {
        let baked = with_clips(names).baked();
        let shown = |index: usize| names.get(index).map(|&name| name.to_owned());
        let found: Vec<_> = baked
            .report()
            .roles
            .iter()
            .map(|role| role.clip.clone())
            .collect();
        assert_eq!(found, expected.map(shown), "{names:?}");
        for role in Role::ALL {
            let cycle = baked.cycle(baked.clip_for(role));
            assert!(cycle.seconds > 0.0 && (cycle.speed_mps > 0.0 || !role.is_gait()));
        }
    }
}

#[test]
fn clips_are_found_by_name_or_index() {
    let model = with_clips(&["Rig|Walk", "0", "", "walk back"]).model();
    for (wanted, index) in [
        ("Rig|Walk", 0),
        ("walk", 0),
        ("0", 1),
        ("2", 2),
        ("clip 2", 2),
        ("Walk Back", 3),
    ] {
        assert_eq!(model.find_clip(wanted).unwrap(), index, "{wanted}");
    }
    let message = model.find_clip("4").unwrap_err().to_string();
    assert_eq!(
        message,
        "no clip `4`: the model has Rig|Walk, 0, clip 2, walk back"
    );
}

#[test]
fn the_horse_keeps_its_size_and_stated_speeds() {
    let report = HORSE.report();
    assert_eq!(
        (report.metres_per_unit, report.facing),
        (1.0, Facing::PositiveZ)
    );
    assert!(HORSE.has_coats());
    for chosen in &report.roles {
        assert_eq!(
            (chosen.clip.as_deref(), chosen.speed_from),
            (Some(chosen.role.name()), Origin::File)
        );
    }
    let page = report.to_string();
    assert!(
        page.contains("gallop") && page.contains("m/s (from the file)"),
        "{page}"
    );
}

#[test]
fn speeds_measured_from_the_horses_feet_match_the_stated_ones() {
    let mut bytes = std::fs::read(crate::file::HORSE).unwrap();
    while let Some(at) = bytes.windows(9).position(|word| word == b"speed_mps") {
        bytes[at] = b'_';
    }
    let model = crate::file::import(&bytes).unwrap();
    let measured = BakedModel::new(&model, &Overrides::default()).unwrap();
    for (measured, stated) in measured
        .report()
        .roles
        .iter()
        .zip(&HORSE.report().roles)
        .skip(3)
    {
        assert_eq!(measured.speed_from, Origin::Feet);
        assert!(
            (measured.speed_mps / stated.speed_mps - 1.0).abs() < 0.1,
            "{measured:?}"
        );
    }
}

#[test]
fn any_size_place_and_facing_is_brought_to_the_same_animal() {
    let expected = bake_with(&TestFile::walker(0.0), json!({"height_m": 2.1})).unwrap();
    for (angle, facing, scale) in [
        (0.0, Facing::PositiveZ, 100.0),
        (PI, Facing::NegativeZ, 0.01),
        (FRAC_PI_2, Facing::PositiveX, 5.0),
        (-FRAC_PI_2, Facing::NegativeX, 5.0),
    ] {
        let mut file = TestFile::walker(0.0);
        file.json["nodes"][0]["rotation"] = json!(Quat::from_rotation_y(angle).to_array());
        file.json["nodes"][0]["scale"] = json!([scale, scale, scale]);
        file.json["nodes"][0]["translation"] = json!([0, 7.0 * scale, 0]);
        let baked = file.baked();
        assert_eq!((baked.report().facing, baked.height_m()), (facing, 2.1));
        assert_near(baked.cycle(0).speed_mps, 0.8 * 2.1);
        let [found, expected] = [&baked, &expected].map(|c| reference(c, 0, playing(0, 0.4)));
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| a.0.distance(b.0) < 1e-3 && a.1.distance(b.1) < 1e-3)
        );
        assert_near(extent(&found).0.y, 0.0);
        assert_near(extent(&found).1.y, 2.1);
    }
}

#[test]
fn a_head_shows_the_facing_when_no_clip_does() {
    let mut file = with_clips(&[]);
    file.push(
        "nodes",
        json!({"name": "b_Head_05", "translation": [0.5, 1, -2]}),
    );
    assert_eq!(file.baked().report().facing, Facing::NegativeZ);
}

#[test]
fn gaits_start_as_the_left_hind_foot_lands() {
    for travel in [0.0, 0.8] {
        let baked = TestFile::walker(travel).baked();
        let is_left_hind =
            |v: &horsepower_anim::Vertex| v.rest[0] > 0.0 && v.rest[1] < 0.1 && v.rest[2] < 0.0;
        let foot = baked.lods()[0]
            .vertices()
            .iter()
            .position(is_left_hind)
            .unwrap();
        assert_near(reference(&baked, 0, playing(0, 0.0))[foot].0.z, -0.5 + 0.2);
        assert_near(reference(&baked, 0, playing(0, 0.5))[foot].0.z, -0.5 - 0.2);
    }
}

#[test]
fn root_motion_is_taken_out_unless_it_is_kept() {
    let file = TestFile::walker(0.8);
    let back_z = |baked: &BakedModel, phase| reference(baked, 0, playing(0, phase))[0].0.z;
    let removed = file.baked();
    let walk = &removed.report().roles[Role::Walk as usize];
    assert_eq!(
        (walk.speed_from, walk.root_motion_removed),
        (Origin::RootMotion, true)
    );
    assert_near(walk.speed_mps, 0.8);
    for phase in [0.3, 0.74, 0.76, 1.0] {
        assert_near(back_z(&removed, phase), back_z(&removed, 0.0));
    }
    let kept = bake_with(&file, json!({"keep_root_motion": true})).unwrap();
    assert_near(back_z(&kept, 1.0) - back_z(&kept, 0.0), 0.8);
}

#[test]
fn a_loop_starts_at_its_first_key() {
    let mut file = TestFile::triangle();
    let clip = file.clip("late");
    file.channel(
        clip,
        (0, "scale"),
        "LINEAR",
        &[0.25, 1.0],
        &[[1.0_f32; 3], [2.0; 3]],
    );
    let baked = file.baked();
    assert_eq!(baked.cycle(1).seconds, 0.75);
    assert_near(extent(&reference(&baked, 0, playing(1, 0.5))).1.y, 3.0);
}

#[test]
fn overrides_replace_each_estimate() {
    let mut file = TestFile::walker(0.0);
    file.clip("Nap");
    let settings = json!({"height_m": 0.5, "facing": "-x", "clips": {"graze": "nap"}, "speeds_mps": {"trot": 3}});
    let baked = bake_with(&file, settings).unwrap();
    assert_eq!(
        (baked.height_m(), baked.report().facing),
        (0.5, Facing::NegativeX)
    );
    assert_eq!(baked.clip_for(Role::Graze), 1);
    let [walk, trot] = [Role::Walk, Role::Trot].map(|role| baked.clip_for(role));
    assert_near(baked.cycle(walk).speed_mps, 0.4);
    assert_eq!(baked.cycle(trot).speed_mps, 3.0);
    assert_eq!(
        reference(&baked, 0, playing(trot, 0.3)),
        reference(&baked, 0, playing(walk, 0.3))
    );

    for (settings, words) in [
        (json!({"height_m": 0}), "height must be from 0.01 to 100"),
        (json!({"speeds_mps": {"walk": -1}}), "walk speed"),
        (json!({"clips": {"walk": "Fly"}}), "no clip `Fly`"),
    ] {
        assert!(bake_with(&file, settings).unwrap_err().contains(words));
    }
    assert_eq!(
        ("Trot".parse(), "-Z".parse()),
        (Ok(Role::Trot), Ok(Facing::NegativeZ))
    );
}
