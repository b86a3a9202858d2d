//! meshopt and Draco data.

use glam::{Quat, Vec3, vec3};
use horsepower_anim::Kernel;
use serde_json::json;

use crate::compressed::{DRACO, MESHOPT};
use crate::expect::{LIFTED, assert_posed, assert_refused};
use crate::file::TestFile;
use crate::oracle::obj_positions;

#[test]
fn meshopt_data_poses_as_plain_data_does() {
    assert_posed(&TestFile::meshopt_triangle().model(), 1.0, &LIFTED);
}

#[test]
fn meshopts_filters_are_undone() {
    let mut file = TestFile::triangle();
    let turn = Quat::from_rotation_y(std::f32::consts::PI).to_array();
    file.channel(0, (0, "rotation"), "LINEAR", &[0.0], &[[0_i16; 4]]);
    let keys = file.json["accessors"].as_array().unwrap().len() - 1;
    file.json["accessors"][keys]["normalized"] = true.into();
    let encoded = meshopt::encode_vertex_buffer(&meshopt::encode_filter_quat(&[turn], 16)).unwrap();
    let how = json!({"mode": "ATTRIBUTES", "filter": "QUATERNION", "byteStride": 8, "count": 1});
    file.set_meshopt(keys, &encoded, &how);
    assert_posed(
        &file.model(),
        1.0,
        &[LIFTED[0], vec3(-1.0, 1.5, 0.0), LIFTED[2]],
    );
}

#[test]
fn draco_data_poses_as_plain_data_does() {
    for speed in [0, 5, 10] {
        let model = TestFile::draco_triangle(speed).model();
        // Draco may put the vertices in another order.
        let mut found = obj_positions(&model, Kernel::best(), Some(0), 1.0);
        found.sort_by(|a, b| a.y.total_cmp(&b.y));
        let is_near = |(a, b): (&Vec3, Vec3)| a.distance(b) < 2e-3;
        assert!(
            found.len() == 3 && found.iter().zip(LIFTED).all(is_near),
            "{found:?}"
        );
    }
}

#[test]
fn damaged_data_is_named() {
    let mut file = TestFile::meshopt_triangle();
    file.json["bufferViews"][0]["extensions"][MESHOPT]["byteLength"] = 9.into();
    assert_refused(&file.glb(), "meshopt data of buffer view 0 is damaged");

    let mut file = TestFile::draco_triangle(5);
    file.primitive()["extensions"][DRACO]["bufferView"] = 0.into();
    assert_refused(&file.glb(), "Draco data of buffer view 0 is damaged");
}

#[test]
fn a_small_file_that_claims_a_huge_mesh_is_refused_by_its_size() {
    let mut file = TestFile::meshopt_triangle();
    file.json["bufferViews"][0]["extensions"][MESHOPT]["count"] = 3_000_000_000_u64.into();
    assert_refused(&file.glb(), "too many bytes of decoded meshopt data");

    // Version 2.2 of a sequential mesh, whose faces and points are variable-length numbers.
    let billion = [0x80, 0x94, 0xeb, 0xdc, 0x03];
    let claim = [
        &b"DRACO\x02\x02\x01\0\0\0"[..],
        &billion,
        &billion,
        &[0; 64],
    ]
    .concat();
    let mut file = TestFile::draco_triangle(10);
    file.primitive()["extensions"][DRACO]["bufferView"] = file.view(&claim).into();
    assert_refused(&file.glb(), "declared 3000000000");
}
