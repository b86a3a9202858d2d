//! Clips that come in other files.

use std::io;

use horsepower_anim::{ClipFile, ImportError, Model};
use serde_json::json;

use crate::expect::{LIFTED, assert_noted, assert_posed, assert_refused};
use crate::file::TestFile;

fn named(names: [&str; 2]) -> TestFile {
    let mut file = TestFile::triangle();
    for (node, name) in names.into_iter().enumerate() {
        file.json["nodes"][node]["name"] = name.into();
    }
    file
}

fn clips_only(names: [&str; 2]) -> TestFile {
    let mut file = named(names);
    file.json["nodes"][2] = json!({});
    file.json["meshes"] = json!([]);
    file
}

/// A model with these joints and no clips of its own, joined with `clips`.
pub fn join(names: [&str; 2], clips: &[u8]) -> Result<Model, ImportError> {
    let no_files = |_: &str| Err(io::ErrorKind::NotFound.into());
    let mut model = named(names);
    model.json["animations"] = json!([]);
    let clips = ClipFile::from_bytes("Walking", clips, no_files)?;
    Model::from_bytes_with_clips("test", &model.glb(), &[clips], no_files)
}

#[test]
fn joints_match_with_a_prefix_or_without() {
    let spellings = [
        "Spine",
        "mixamorig:Spine",
        "mixamorig1_Spine",
        "mixamorigSpine",
        "Rig|spine",
    ];
    for in_model in spellings {
        for in_clips in spellings {
            let model = join(["Hips", in_model], &clips_only(["Hips", in_clips]).glb()).unwrap();
            assert_posed(&model, 1.0, &LIFTED);
        }
    }
}

#[test]
fn a_clip_with_an_exporters_name_takes_its_files() {
    for (name, expected) in [
        ("mixamo.com", "Walking"),
        ("Take 001", "Walking"),
        ("Run", "Run"),
    ] {
        let mut clips = clips_only(["Hips", "Spine"]);
        clips.json["animations"][0]["name"] = name.into();
        assert_eq!(
            join(["Hips", "Spine"], &clips.glb()).unwrap().clips()[0].name,
            expected
        );
    }
}

#[test]
fn clips_in_other_units_are_scaled() {
    let mut clips = clips_only(["Hips", "Spine"]);
    clips.json["nodes"][1]["translation"] = json!([0, 100, 0]);
    clips.json["animations"] = json!([]);
    let (clip, keys) = (
        clips.clip("lift"),
        [[0.0_f32, 100.0, 0.0], [0.0, 200.0, 0.0]],
    );
    clips.channel(clip, (1, "translation"), "LINEAR", &[0.0, 1.0], &keys);
    assert_posed(
        &join(["Hips", "Spine"], &clips.glb()).unwrap(),
        1.0,
        &LIFTED,
    );
}

#[test]
fn joints_that_do_not_match_are_named() {
    let mut clips = clips_only(["Pelvis", "Spine"]);
    clips.channel(0, (0, "scale"), "LINEAR", &[0.0], &[[2.0_f32; 3]]);
    let model = join(["Hips", "Spine"], &clips.glb()).unwrap();
    assert_noted(&model, "does not have: Pelvis.");
    assert_posed(&model, 1.0, &LIFTED);
    let error = join(["Hips", "Chest"], &clips.glb())
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("none of the joints") && error.contains("Pelvis, Spine"),
        "{error}"
    );
}

#[test]
fn a_file_of_clips_alone_is_told_that_it_has_no_mesh() {
    assert_refused(&clips_only(["Hips", "Spine"]).glb(), "no mesh");
}
