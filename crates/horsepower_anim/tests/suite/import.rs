//! Files as exporters write them.

use std::io::Cursor;
use std::path::Path;

use glam::{Mat4, Quat, Vec3, vec3};
use horsepower_anim::{Kernel, Model, Vertex};
use proptest::prelude::*;
use serde_json::json;

use crate::expect::{LIFTED, assert_noted, assert_posed};
use crate::file::{HORSE, TestFile, import};
use crate::oracle::{Oracle, obj_positions};
use crate::seeded;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_rig_matches_the_oracle(seed: u64, clip in 0..3_usize, seconds in -0.1..2.1_f32) {
        let file = TestFile::random(seed);
        let (oracle, model) = (Oracle::new(&file.glb(), Path::new("")), file.model());
        for kernel in Kernel::available() {
            let error = oracle.error(&model, kernel, (clip < 2).then_some(clip), seconds);
            prop_assert!(error < 0.001, "{kernel}: {error}");
        }
    }
}

#[test]
fn the_horse_matches_the_oracle() {
    let oracle = Oracle::new(&std::fs::read(HORSE).unwrap(), Path::new(""));
    let model = Model::open(HORSE).unwrap();
    assert_eq!((model.name(), model.notes()), ("horse", &[][..]));
    for (index, clip) in model.clips().iter().enumerate() {
        assert!(oracle.error(&model, Kernel::best(), Some(index), 0.37 * clip.seconds) < 1e-4);
    }
}

#[test]
fn counts_are_the_files_own() {
    let model = TestFile::triangle().model();
    assert_eq!(
        (
            model.vertex_count(),
            model.triangle_count(),
            model.joint_count()
        ),
        (3, 1, 2)
    );
    assert_eq!(model.mean_influences(), 4.0 / 3.0);
    assert_eq!(
        (model.clips()[0].name.as_str(), model.clips()[0].seconds),
        ("lift", 1.0)
    );
    let mut obj = Vec::new();
    model
        .write_obj(None, 0.0, Kernel::best(), &mut obj)
        .unwrap();
    let expected = "v 0 0 0\nv 1 1 0\nv 0 2 0\nvn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 1//1 2//2 3//3\n";
    assert_eq!(String::from_utf8(obj).unwrap(), expected);
    assert!(
        model
            .write_obj(Some(1), 0.0, Kernel::best(), Vec::new())
            .is_err()
    );
    assert!(
        model
            .write_obj(Some(0), f32::NAN, Kernel::best(), Vec::new())
            .is_err()
    );
}

#[test]
fn steps_and_fast_keys_are_not_smeared() {
    let height = |interpolation, times: &[f32], heights: &[f32], seconds| {
        let mut file = TestFile::triangle();
        let values: Vec<_> = heights.iter().map(|&y| [0.0, y, 0.0]).collect();
        file.channel(0, (0, "translation"), interpolation, times, &values);
        obj_positions(&file.model(), Kernel::best(), Some(0), seconds)[0].y
    };
    let step = |seconds| height("STEP", &[0.0, 0.3, 1.0], &[0.0, 5.0, 7.0], seconds);
    let around = [0.3_f32.next_down(), 0.3, 1.0_f32.next_down(), 1.0, 9.0];
    assert_eq!(around.map(step), [0.0, 5.0, 5.0, 7.0, 7.0]);
    assert_eq!(
        height("LINEAR", &[0.5, 0.5001, 0.5002], &[0.0, 5.0, 0.0], 0.5001),
        5.0
    );
    assert_eq!(
        height(
            "LINEAR",
            &[0.0, 0.5, 0.5, 1.0],
            &[0.0, 0.0, 4.0, 4.0],
            0.499
        ),
        0.0
    );
    assert_eq!(height("LINEAR", &[0.7], &[2.0], 0.1), 2.0);
    assert_eq!(height("LINEAR", &[], &[], 0.1), 0.0);
}

#[test]
fn text_may_have_a_byte_order_mark_and_any_line_ends() {
    let text = String::from_utf8(TestFile::triangle().gltf()).unwrap();
    let saved = format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"));
    assert_posed(&import(saved.as_bytes()).unwrap(), 1.0, &LIFTED);
    let padded = [TestFile::triangle().glb(), b"\r\n".to_vec()].concat();
    assert_posed(&import(&padded).unwrap(), 1.0, &LIFTED);
}

#[test]
fn external_buffers_may_have_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let file = TestFile::triangle();
    for (uri, name) in [
        ("my%20pony%20%C3%A9.bin", "my pony é.bin"),
        ("马 #1.data", "马 #1.data"),
        ("100%.bin", "100%.bin"),
        ("un%41escaped.bin", "un%41escaped.bin"),
        ("%FF.bin", "%FF.bin"),
    ] {
        std::fs::write(folder.path().join(name), &file.bytes).unwrap();
        std::fs::write(folder.path().join("model.txt"), file.text(Some(uri))).unwrap();
        assert_posed(
            &Model::open(folder.path().join("model.txt")).unwrap(),
            1.0,
            &LIFTED,
        );
    }
    assert_eq!(
        Model::external_files(&file.text(Some("a%20b.bin"))).unwrap(),
        ["a b.bin"]
    );
    assert!(Model::external_files(&file.gltf()).unwrap().is_empty());
}

#[test]
fn weights_are_repaired() {
    let mut file = TestFile::triangle();
    file.set_attribute(
        "WEIGHTS_0",
        &[[255_u8, 0, 0, 0], [40, 40, 0, 0], [0, 0, 0, 0]],
    );
    // A joint with no weight may be anything.
    file.set_attribute(
        "JOINTS_0",
        &[[0_u16, 999, 0, 0], [0, 1, 0, 0], [1, 0, 0, 0]],
    );
    let model = file.model();
    assert_posed(&model, 1.0, &LIFTED);
    assert_noted(&model, "all zero");
    assert_noted(&model, "do not sum to one");
}

#[test]
fn the_four_largest_influences_are_kept() {
    let mut file = TestFile::triangle();
    let extra = [0; 3].map(|_| file.push("nodes", json!({})));
    file.json["skins"][0] = json!({"joints": [0, extra[0], extra[1], extra[2], 1]});
    file.set_attribute("JOINTS_0", &[[0_u8, 1, 2, 3]; 3]);
    file.set_attribute("WEIGHTS_0", &[[0.2_f32, 0.04, 0.14, 0.14]; 3]);
    file.set_attribute("JOINTS_1", &[[4_u8, 0, 0, 0]; 3]);
    file.set_attribute("WEIGHTS_1", &[[0.48_f32, 0.0, 0.0, 0.0]; 3]);
    let model = file.model();
    assert_posed(
        &model,
        1.0,
        &[
            vec3(0.0, 1.0, 0.0),
            vec3(1.0, 2.0, 0.0),
            vec3(0.0, 3.0, 0.0),
        ],
    );
    assert_noted(&model, "four largest");
}

#[test]
fn sparse_accessors_replace_items_with_or_without_a_base() {
    let mut file = TestFile::triangle();
    let values = file.view(bytemuck::cast_slice(&[4.0_f32, 2.0, 0.0]));
    let places = json!({"bufferView": file.view(&[2]), "componentType": 5121});
    file.json["accessors"][0]["sparse"] =
        json!({"count": 1, "indices": places, "values": {"bufferView": values}});
    assert_posed(
        &file.model(),
        1.0,
        &[LIFTED[0], LIFTED[1], vec3(4.0, 3.0, 0.0)],
    );
    file.json["accessors"][0]["bufferView"].take();
    assert_posed(
        &file.model(),
        1.0,
        &[Vec3::ZERO, vec3(0.0, 0.5, 0.0), vec3(4.0, 3.0, 0.0)],
    );
}

#[test]
fn attributes_may_be_interleaved_and_quantised() {
    let mut file = TestFile::triangle();
    let view = file.view(bytemuck::cast_slice(&[
        9_i16, 0, 0, 0, 9, 1, 1, 0, 9, 0, 2, 0,
    ]));
    file.json["bufferViews"][view]["byteStride"] = 8.into();
    file.json["accessors"][0] = json!({"bufferView": view, "byteOffset": 2, "componentType": 5122, "count": 3, "type": "VEC3"});
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.channel(0, (0, "rotation"), "LINEAR", &[0.0], &[[0_i8, -128, 0, 0]]);
    assert_posed(
        &file.model(),
        1.0,
        &[LIFTED[0], vec3(-1.0, 1.5, 0.0), LIFTED[2]],
    );
}

#[test]
fn strips_and_fans_become_triangles_and_lines_are_dropped() {
    for (mode, expected) in [(5, ["2", "1", "3"]), (6, ["3", "1", "1"])] {
        let mut file = TestFile::triangle();
        let lines = json!({"attributes": file.primitive()["attributes"], "mode": 1});
        file.json["meshes"][0]["primitives"]
            .as_array_mut()
            .unwrap()
            .push(lines);
        file.primitive()["indices"] = file.accessor(&[[0_u32], [1], [2], [0]]).into();
        file.primitive()["mode"] = mode.into();
        let (model, mut obj) = (file.model(), Vec::new());
        model
            .write_obj(None, 0.0, Kernel::best(), &mut obj)
            .unwrap();
        let obj = String::from_utf8(obj).unwrap();
        let corners = obj.lines().last().unwrap().split(' ').skip(1);
        assert!(corners.map(|corner| &corner[..1]).eq(expected), "{obj}");
        assert_eq!((model.vertex_count(), model.triangle_count()), (3, 2));
        assert_noted(&model, "lines");
    }
}

#[test]
fn only_the_default_scene_is_taken() {
    let mut file = TestFile::triangle();
    let other = file.push("nodes", json!({"mesh": 0, "skin": 0}));
    file.json["scenes"] = json!([{}, {"nodes": [0, 2]}, {"nodes": [other]}]);
    file.json["scene"] = 1.into();
    assert_posed(&file.model(), 1.0, &LIFTED);
}

#[test]
fn morph_targets_hold_their_defaults() {
    let mut file = TestFile::triangle();
    file.primitive()["targets"] = json!([{"POSITION": file.accessor(&[[0.0_f32, 0.0, 2.0]; 3])}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.channel(0, (2, "weights"), "LINEAR", &[0.0], &[[1.0_f32]]);
    assert_posed(
        &file.model(),
        1.0,
        &LIFTED.map(|position| position + Vec3::Z),
    );
    assert_noted(&file.model(), "Morph");
}

#[test]
fn a_channel_that_cannot_be_interpreted_is_left_out_with_its_own_note() {
    let (channel, sampler) = ("/animations/0/channels/1", "/animations/0/samplers/1");
    for (parent, key, value, words) in [
        (
            channel,
            "target",
            json!({"node": 0, "path": "colour"}),
            r#"path, such as "colour""#,
        ),
        (
            channel,
            "target",
            json!({"node": 99, "path": "Scale"}),
            r#"path, such as "Scale""#,
        ),
        (channel, "target", json!({"node": 0}), "unknown target path"),
        (channel, "target", json!({"path": "scale"}), "no node"),
        (
            channel,
            "target",
            json!({"path": "pointer"}),
            "KHR_animation_pointer",
        ),
        (
            channel,
            "target",
            json!({"node": 0, "path": "pointer"}),
            "KHR_animation_pointer",
        ),
        (
            sampler,
            "interpolation",
            json!("CATMULLROMSPLINE"),
            "unknown interpolation",
        ),
        (
            "/accessors/7",
            "componentType",
            json!(5130),
            "unknown accessor type",
        ),
        (
            "/accessors/8",
            "type",
            json!("VEC5"),
            "unknown accessor type",
        ),
    ] {
        let mut file = TestFile::triangle();
        // Reading these keys would be an error, because they go backwards.
        file.channel(0, (0, "scale"), "LINEAR", &[9.0, 8.0], &[[2.0_f32; 3]; 2]);
        file.json.pointer_mut(parent).unwrap()[key] = value;
        let model = file.model();
        assert_posed(&model, 1.0, &LIFTED);
        assert_eq!(model.clips()[0].seconds, 1.0);
        assert_noted(&model, words);
        assert_eq!(
            model.notes().len(),
            TestFile::triangle().model().notes().len() + 1
        );
    }
}

#[test]
fn primitives_and_optional_attributes_of_unknown_kinds_are_left_out() {
    let mut file = TestFile::triangle();
    let unknown = json!({"attributes": file.primitive()["attributes"], "mode": 7});
    file.json["meshes"][0]["primitives"] = json!([file.primitive(), unknown]);
    let doubles = file.push(
        "accessors",
        json!({"componentType": 5130, "count": 3, "type": "VEC3"}),
    );
    let optional = ["NORMAL", "COLOR_0", "_COAT", "TEXCOORD_0"];
    for name in optional {
        file.primitive()["attributes"][name] = doubles.into();
    }
    let model = file.model();
    assert_posed(&model, 1.0, &LIFTED);
    assert_noted(&model, "unknown mode");
    for name in optional {
        assert_noted(&model, &format!("{name} was left out"));
    }
}

#[test]
fn unknown_values_that_are_never_read_change_nothing() {
    let mut file = TestFile::triangle();
    file.json["bufferViews"][0]["target"] = 1.into();
    file.primitive()["attributes"]["VELOCITY"] = 0.into();
    file.primitive()["material"] = file.push("materials", json!({"alphaMode": "ADD"})).into();
    file.push("samplers", json!({"wrapS": 1, "magFilter": 2}));
    file.push("cameras", json!({"type": "fisheye"}));
    file.push("images", json!({"uri": "a.avif", "mimeType": "image/avif"}));
    assert_posed(&file.model(), 1.0, &LIFTED);
    assert_eq!(file.model().notes(), TestFile::triangle().model().notes());
}

#[test]
fn a_mirrored_armature_keeps_its_triangles_facing_out() {
    let mut file = TestFile::triangle();
    file.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    let baked = file.baked();
    let lod = &baked.lods()[0];
    let [a, b, c] = [0, 1, 2].map(|corner| lod.vertices()[lod.indices()[corner] as usize]);
    let [from, to, other] = [a, b, c].map(|corner| Vec3::from(corner.rest));
    assert!((to - from).cross(other - from).z > 0.0 && a.normal[2] > 0.0);
}

#[test]
fn colours_and_textures_reach_the_vertices() {
    let mut file = TestFile::triangle();
    file.set_attribute("TEXCOORD_1", &[[0.25_f32, 0.5]; 3]);
    file.set_attribute("COLOR_0", &[[255_u8, 51, 255]; 3]);
    let primitive = file.primitive().take();
    file.json["meshes"][0]["primitives"] = vec![primitive; 3].into();
    file.push("images", json!({"uri": "lost.png"}));
    for (width, height) in [(4, 1), (2, 2)] {
        let mut png = Cursor::new(Vec::new());
        let pixels = image::RgbImage::from_pixel(width, height, [width as u8, 2, 3].into());
        pixels.write_to(&mut png, image::ImageFormat::Png).unwrap();
        let view = file.view(png.get_ref());
        file.push(
            "images",
            json!({"bufferView": view, "mimeType": "image/png"}),
        );
    }
    for index in 0..3 {
        file.push("textures", json!({"source": index}));
        let moved = json!({"KHR_texture_transform": {"offset": [1, 0], "scale": [2, 1]}});
        let texture = json!({"index": index, "texCoord": 1, "extensions": moved});
        let base = json!({"baseColorFactor": [0.5, 1, 1, 1], "baseColorTexture": texture});
        file.push("materials", json!({"pbrMetallicRoughness": base}));
        file.json["meshes"][0]["primitives"][index]["material"] = index.into();
    }
    assert_noted(&file.model(), "lost.png");
    assert_eq!(Model::external_files(&file.glb()).unwrap(), ["lost.png"]);

    let baked = file.baked();
    let layers: Vec<_> = baked
        .textures()
        .iter()
        .map(|t| (t.width, t.height, t.rgba.clone()))
        .collect();
    assert_eq!(
        layers,
        [
            (4, 2, [4, 2, 3, 255].repeat(8)),
            (4, 2, [2, 2, 3, 255].repeat(8))
        ]
    );
    let first_corners = &baked.lods()[0].vertices()[..3];
    assert!(
        first_corners
            .iter()
            .map(|vertex| vertex.layer)
            .eq([Vertex::NO_LAYER, 0, 1])
    );
    assert_eq!(
        (first_corners[1].uv, first_corners[1].color),
        ([1.5, 0.5], [0.5, 0.2, 1.0, 1.0])
    );
}

#[test]
fn a_chain_of_2048_joints_matches_the_oracle() {
    const JOINTS: usize = 2048;
    let mut file = TestFile::triangle();
    let link = |n: usize| json!({"translation": [0, 0.01, 0], "children": Vec::from_iter(n + 1..JOINTS.min(n + 2))});
    file.json["nodes"] = (0..JOINTS)
        .map(link)
        .chain([json!({"mesh": 0, "skin": 0})])
        .collect();
    let inverse = |n| Mat4::from_translation(Vec3::Y * -0.01 * n as f32).to_cols_array();
    let inverses = file.accessor(&Vec::from_iter((0..JOINTS).map(inverse)));
    file.json["skins"][0] =
        json!({"joints": Vec::from_iter(0..JOINTS), "inverseBindMatrices": inverses});
    file.set_attribute(
        "POSITION",
        &[[0.0_f32, 0.0, 0.0], [1.0, 10.0, 0.0], [0.0, 20.0, 0.0]],
    );
    file.set_attribute(
        "JOINTS_0",
        &[[0_u16, 0, 0, 0], [1000, 1001, 0, 0], [2047, 0, 0, 0]],
    );
    let clip = file.clip("curl");
    let curl = [Quat::IDENTITY, Quat::from_rotation_z(0.002)].map(|turn| turn.to_array());
    (0..JOINTS)
        .for_each(|node| file.channel(clip, (node, "rotation"), "LINEAR", &[0.0, 1.0], &curl));
    let oracle = Oracle::new(&file.glb(), Path::new(""));
    assert!(oracle.error(&file.model(), Kernel::best(), Some(clip), 0.6) < 0.001);
    assert_eq!(file.baked().report().joints, JOINTS);
}

#[test]
fn a_few_nan_weights_are_repaired() {
    let mut file = TestFile::triangle();
    let weights = [[f32::NAN; 4], [0.5, 0.5, 0.0, 0.0], [1.0, 0.0, 0.0, 0.0]];
    file.set_attribute("WEIGHTS_0", &weights);
    assert_posed(&file.model(), 1.0, &LIFTED);
    assert_noted(&file.model(), "NaN");
}
