//! Files that cannot work get a message that names the cause.

use horsepower_anim::Model;
use serde_json::{Value, json};

use crate::expect::assert_refused;
use crate::file::TestFile;

#[test]
fn faults_in_the_json_are_named() {
    for (parent, key, value, words) in [
        ("/nodes/2", "skin", Value::Null, "no skin"),
        ("/nodes/2", "mesh", Value::Null, "no mesh"),
        (
            "",
            "extensionsRequired",
            json!(["EXT_mesh_gpu_instancing"]),
            "required extension",
        ),
        ("/asset", "version", json!("1.0"), "version 1.0"),
        ("/nodes/1", "children", json!([0]), "cycle"),
        (
            "/nodes/1",
            "children",
            json!([1]),
            "node 1 is its own ancestor",
        ),
        ("/nodes/2", "children", json!([1]), "more than one parent"),
        (
            "/nodes/1",
            "children",
            json!([7]),
            "node index 7 is out of range",
        ),
        ("/nodes/2", "mesh", json!(7), "mesh index 7"),
        ("/nodes/2", "skin", json!(7), "skin index 7"),
        ("/nodes/1", "scale", json!([1e39, 1, 1]), "infinite"),
        ("/nodes/0", "scale", json!([0, 0, 0]), "height"),
        ("/skins/0", "joints", json!([0, 7]), "node index 7"),
        ("/skins/0", "joints", json!([0]), "joint index 1"),
        ("/skins/0", "joints", json!([]), "no joints"),
        (
            "/skins/0",
            "joints",
            json!(vec![0; 20_000]),
            "too many joints: 20000",
        ),
        (
            "/skins/0",
            "joints",
            json!([0, 1, 2]),
            "inverse bind matrices",
        ),
        (
            "/meshes/0/primitives/0/attributes",
            "POSITION",
            json!(70),
            "accessor index 70",
        ),
        (
            "/meshes/0/primitives/0",
            "material",
            json!(7),
            "material index 7",
        ),
        (
            "/accessors/0",
            "count",
            json!(4_000_000_000_u64),
            "too many vertices",
        ),
        ("/accessors/0", "count", json!(1_000), "count of 1000"),
        (
            "/accessors/0",
            "byteOffset",
            json!(u64::MAX),
            "out of range",
        ),
        ("/accessors/0", "type", json!("VEC2"), "2 components"),
        ("/accessors/0", "type", json!("VEC5"), "unknown type"),
        (
            "/accessors/3",
            "count",
            json!(u64::MAX),
            "too many triangles",
        ),
        (
            "/accessors/5",
            "count",
            json!(1_000_000_000),
            "too many keys",
        ),
        ("/accessors/6", "count", json!(1), "has 1 items and needs 2"),
        (
            "/bufferViews/0",
            "byteLength",
            json!(u64::MAX),
            "buffer view 0",
        ),
        ("/bufferViews/0", "byteStride", json!(4), "stride"),
        ("/bufferViews/0", "buffer", json!(7), "buffer index 7"),
        (
            "/animations/0/channels/0",
            "sampler",
            json!(7),
            "sampler index 7",
        ),
    ] {
        let mut file = TestFile::triangle();
        file.json.pointer_mut(parent).unwrap()[key] = value;
        assert_refused(&file.glb(), words);
    }
}

#[test]
fn faults_in_the_data_are_named() {
    let refuse = |words, damage: fn(&mut TestFile)| {
        let mut file = TestFile::triangle();
        damage(&mut file);
        assert_refused(&file.glb(), words);
    };
    fn keys(file: &mut TestFile, times: [f32; 2], value: f32) {
        file.channel(0, (0, "scale"), "LINEAR", &times, &[[value; 3]; 2]);
    }
    refuse("NaN or infinite number in POSITION", |f| {
        f.set_attribute("POSITION", &[[f32::NAN; 3]; 3])
    });
    refuse("NaN or infinite number in WEIGHTS", |f| {
        f.set_attribute("WEIGHTS_0", &[[f32::NAN; 4]; 3])
    });
    refuse("vertex index 3", |f| {
        f.primitive()["indices"] = f.accessor(&[[0_u8], [1], [3]]).into()
    });
    refuse("in the keys of clip `lift`", |f| {
        keys(f, [0.0, 1.0], f32::NAN)
    });
    refuse("in the key times", |f| keys(f, [0.0, f32::INFINITY], 1.0));
    refuse("duration of clip `lift` is 1e9 seconds", |f| {
        keys(f, [0.0, 1e9], 1.0)
    });
    refuse("backwards", |f| keys(f, [1.0, 0.0], 1.0));
}

#[test]
fn a_file_cut_anywhere_is_called_truncated() {
    for whole in [TestFile::triangle().glb(), TestFile::triangle().gltf()] {
        for len in (0..whole.len()).filter(|len| !(1..4).contains(len)) {
            assert_refused(&whole[..len], "truncated");
        }
    }
    let file = TestFile::triangle();
    let short = Model::from_bytes("", &file.text(Some("a.bin")), |_| Ok(vec![0; 8]));
    assert!(
        short
            .unwrap_err()
            .to_string()
            .starts_with("truncated: buffer 0")
    );
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let text = String::from_utf8(TestFile::triangle().gltf()).unwrap();
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    assert_refused(&utf16, "UTF-16");
    assert_refused(b"Kaydara FBX Binary", "neither a .glb nor a .gltf");
    assert_refused(b"glTF\x02\0\0\0\x04\0\0\0", "length of 4");
    assert_refused(br#"{"nodes": [{"scale": [NaN, 1, 1]}]}"#, "NaN");
    assert_refused(br#"{"nodes": [{"scale": [-Infinity, 1, 1]}]}"#, "infinite");
    assert_refused(
        &TestFile::triangle().text(Some("gone.bin")),
        "`gone.bin` is missing",
    );
    assert_refused(&TestFile::triangle().text(None), "is missing");
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Model::open(folder.path())
            .unwrap_err()
            .to_string()
            .contains("not a regular file")
    );
}
