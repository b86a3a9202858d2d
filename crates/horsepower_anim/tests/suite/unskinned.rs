//! Models that move without a skin.

use glam::{Vec3, vec3};
use horsepower_anim::Kernel;
use serde_json::json;

use crate::expect::{assert_noted, assert_posed, assert_refused};
use crate::file::TestFile;
use crate::oracle::obj_positions;

impl TestFile {
    /// [`triangle`](Self::triangle) with no skin, on the node that is lifted.
    pub fn rigid() -> Self {
        let mut file = Self::triangle();
        file.json["nodes"][1]["mesh"] = 0.into();
        file.json["nodes"][2] = json!({});
        file
    }

    /// A sheet whose clip goes to the shape `morphed` at 1 s, and back.
    pub fn morphing(side: u32, morphed: impl Fn(Vec3) -> Vec3) -> Self {
        let mut file = Self::triangle();
        let (points, indices) = sheet(side);
        let offsets: Vec<_> = points
            .iter()
            .map(|&p| (morphed(p) - p).to_array())
            .collect();
        let points: Vec<_> = points.iter().map(Vec3::to_array).collect();
        *file.primitive() = json!({
            "attributes": {"POSITION": file.accessor(&points)},
            "indices": file.accessor(indices.as_chunks::<1>().0),
            "targets": [{"POSITION": file.accessor(&offsets)}],
        });
        file.json["nodes"] = json!([{"mesh": 0}]);
        file.json["skins"] = json!([]);
        file.json["animations"] = json!([]);
        let clip = file.clip("fly");
        file.channel(
            clip,
            (0, "weights"),
            "LINEAR",
            &[0.0, 1.0, 2.0],
            &[[0.0_f32], [1.0], [0.0]],
        );
        file
    }
}

/// A square from -1 to 1, that rises toward +z.
fn sheet(side: u32) -> (Vec<Vec3>, Vec<u32>) {
    let at = |step: u32| 2.0 * step as f32 / (side - 1) as f32 - 1.0;
    let points = (0..side * side).map(|n| vec3(at(n % side), 0.3 * at(n / side), at(n / side)));
    let corners = (0..side * (side - 1)).filter(|n| n % side != side - 1);
    let quads = corners.flat_map(|n| [n, n + side, n + 1, n + 1, n + side, n + side + 1]);
    (points.collect(), quads.collect())
}

pub fn flap(point: Vec3) -> Vec3 {
    point + Vec3::Y * 0.6 * point.x * point.x
}

#[test]
fn a_part_follows_its_node() {
    let model = TestFile::rigid().model();
    assert_posed(
        &model,
        1.0,
        &[
            vec3(0.0, 2.0, 0.0),
            vec3(1.0, 3.0, 0.0),
            vec3(0.0, 4.0, 0.0),
        ],
    );
    assert_noted(&model, "each part follows its node");
}

#[test]
fn morph_targets_become_joints_that_make_the_same_shapes() {
    let model = TestFile::morphing(12, flap).model();
    assert_noted(&model, "fitted to its morph targets");
    for (seconds, weight) in [(0.0, 0.0), (0.3, 0.3), (1.0, 1.0), (1.75, 0.25)] {
        let found = obj_positions(&model, Kernel::best(), Some(0), seconds);
        assert_eq!(found.len(), 144);
        for (found, rest) in found.iter().zip(sheet(12).0) {
            let miss = found.distance(rest.lerp(flap(rest), weight));
            assert!(miss < 0.02, "{miss} at {seconds} s");
        }
    }
}

#[test]
fn morphs_that_cannot_be_made_fast_are_refused_for_that() {
    assert_refused(&TestFile::morphing(230, flap).glb(), "morph targets");
    let scatter =
        |point: Vec3| (point.dot(vec3(91.7, 0.0, 473.3)) * vec3(1.0, 2.3, 3.7)).map(f32::sin) * 4.0;
    assert_refused(&TestFile::morphing(40, scatter).glb(), "morph targets");
}
