//! Valid files, damaged at random, are refused or run: nothing panics.

use horsepower_anim::{Animator, BakedModel, Kernel, Model, Overrides, Role};
use image::ImageFormat;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use crate::clip_files::join;
use crate::file::{HORSE, TestFile, import};
use crate::materials::{encoded, strands};
use crate::posing::playing;
use crate::seeded;
use crate::unskinned::flap;

/// Imports, bakes and skins a file. It is `None` if the file is refused.
fn import_and_skin(bytes: &[u8]) -> Option<()> {
    skin(&import(bytes).ok()?)
}

fn skin(model: &Model) -> Option<()> {
    let mut obj = Vec::new();
    if model
        .write_obj(model.find_clip("0").ok(), 0.4, Kernel::best(), &mut obj)
        .is_ok()
    {
        assert!(!String::from_utf8(obj).unwrap().contains("NaN"));
    }
    let baked = BakedModel::new(model, &Overrides::default()).ok()?;
    assert!(baked.bounds().size().is_finite() && baked.unpack_scale().is_normal());
    let walk = baked.clip_for(Role::Walk);
    let cycle = baked.cycle(walk);
    assert!(
        cycle.seconds > 0.0 && cycle.speed_mps > 0.0 && cycle.speed_mps.is_finite(),
        "{cycle:?}"
    );
    for (index, lod) in baked.lods().iter().enumerate() {
        assert!(
            lod.indices()
                .iter()
                .all(|&vertex| (vertex as usize) < lod.vertices().len())
        );
        for kernel in [Kernel::best(), Kernel::REFERENCE] {
            let mut words = vec![0; lod.block_words(kernel)];
            Animator::default()
                .pose(kernel, &baked, index, &[playing(walk, 0.6)])
                .skin(&mut words);
        }
    }
    Some(())
}

fn valid_file() -> impl Strategy<Value = TestFile> {
    (0..13_u64).prop_map(|seed| match seed {
        0 => TestFile::triangle(),
        1 => TestFile::walker(0.0),
        2 => TestFile::walker(0.8),
        6 => TestFile::meshopt_triangle(),
        7 => TestFile::draco_triangle(3),
        8 => TestFile::draco_triangle(10),
        9 => TestFile::rigid(),
        10 => TestFile::morphing(4, flap),
        11 | 12 => {
            let format = if seed == 11 {
                ImageFormat::Png
            } else {
                ImageFormat::WebP
            };
            let material = json!({"alphaMode": "MASK", "alphaCutoff": 0.4, "doubleSided": true});
            TestFile::textured(&encoded(&strands(), format), material)
        }
        _ => TestFile::random(seed),
    })
}

fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    let listed = value
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(n, v)| (n.to_string(), v));
    let named = value
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, v)| (key.clone(), v));
    for (key, child) in listed.chain(named) {
        all.push(format!("{path}/{key}"));
        pointers(child, format!("{path}/{key}"), all);
    }
}

fn odd_value() -> impl Strategy<Value = Value> {
    let odd = json!([
        null,
        -1,
        0.5,
        1e-30,
        1e30,
        5120,
        5121,
        5125,
        5126,
        65536,
        u32::MAX,
        u64::MAX,
        "",
        "VEC2",
        "MAT4",
        "STEP",
        "CUBICSPLINE",
        "scale",
        [],
        [0],
        {}
    ]);
    prop_oneof![
        (0..14).prop_map(Value::from),
        select(odd.as_array().unwrap().clone())
    ]
}

fn odd_float() -> impl Strategy<Value = f32> {
    prop_oneof![
        any::<u32>().prop_map(f32::from_bits),
        select(&[0.0, -1.0, 1e-40, 1e19, f32::MAX][..])
    ]
}

impl std::fmt::Debug for TestFile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "a file of {} bytes", self.bytes.len())
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// The other tests would check nothing if their files were refused before any damage.
    #[test]
    fn undamaged_files_run(file in valid_file()) {
        prop_assert!(import_and_skin(&file.glb()).is_some());
    }

    #[test]
    fn changed_json(mut file in valid_file(), changes in vec((any::<Index>(), odd_value()), 1..3)) {
        for (place, value) in changes {
            let mut all = Vec::new();
            pointers(&file.json, String::new(), &mut all);
            *file.json.pointer_mut(place.get(&all).as_str()).unwrap() = value;
        }
        import_and_skin(&file.glb());
    }

    #[test]
    fn changed_numbers(mut file in valid_file(), changes in vec((any::<Index>(), odd_float()), 1..4)) {
        for (place, value) in changes {
            *place.get_mut(file.bytes.as_chunks_mut().0) = value.to_le_bytes();
        }
        import_and_skin(&file.glb());
    }

    /// Compressed data is a small part of a file, and has no whole numbers to change.
    #[test]
    fn changed_data(mut file in valid_file(), changes in vec((0..200_usize, any::<u8>()), 1..4)) {
        for (from_end, byte) in changes {
            let place = file.bytes.len().saturating_sub(from_end + 1);
            file.bytes[place] = byte;
        }
        import_and_skin(&file.glb());
    }

    #[test]
    fn changed_clips(mut file in valid_file(), place: Index, value in odd_value(), at: Index, number in odd_float()) {
        for (node, name) in file.json["nodes"].as_array_mut().unwrap().iter_mut().zip(["a", "b"]) {
            node["name"] = name.into();
        }
        let mut all = Vec::new();
        pointers(&file.json, String::new(), &mut all);
        *file.json.pointer_mut(place.get(&all).as_str()).unwrap() = value;
        *at.get_mut(file.bytes.as_chunks_mut().0) = number.to_le_bytes();
        join(["a", "b"], &file.glb()).ok().as_ref().and_then(skin);
    }

    #[test]
    fn changed_bytes(file in valid_file(), place: Index, in_header: bool, byte: u8) {
        let mut bytes = file.glb();
        let len = if in_header { 20 } else { bytes.len() };
        bytes[place.index(len)] = byte;
        import_and_skin(&bytes);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn changed_numbers_in_the_horse(changes in vec((any::<Index>(), odd_float()), 1..4)) {
        let mut bytes = std::fs::read(HORSE).unwrap();
        for (place, value) in changes {
            *place.get_mut(bytes.as_chunks_mut().0) = value.to_le_bytes();
        }
        import_and_skin(&bytes);
    }
}
