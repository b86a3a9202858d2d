//! Levels of detail.

use glam::Vec3;
use horsepower_anim::Role;

use crate::HORSE;
use crate::file::{TETRAHEDRON, TestFile};
use crate::posing::{extent, playing, reference, worst_errors};

#[test]
fn each_lod_is_cheaper_and_rougher_down_to_tens_of_triangles() {
    let lods = HORSE.lods();
    for [finer, coarser] in lods.array_windows() {
        assert!(coarser.indices().len() < finer.indices().len());
        assert!(coarser.joint_count() <= finer.joint_count());
        assert!(coarser.error_m() > finer.error_m());
    }
    assert_eq!(lods[0].error_m(), 0.0);
    assert!((20..80).contains(&(lods[lods.len() - 1].indices().len() / 3)));
}

#[test]
fn every_lod_keeps_the_outline_of_a_gallop() {
    for phase in [0.0, 0.25, 0.5, 0.75] {
        let pose = playing(HORSE.clip_for(Role::Gallop), phase);
        let (min, max) = extent(&reference(&HORSE, 0, pose));
        for lod in 1..HORSE.lods().len() {
            let (coarse_min, coarse_max) = extent(&reference(&HORSE, lod, pose));
            let miss_m = (coarse_min - min).abs().max((coarse_max - max).abs());
            assert!(
                miss_m.max_element() < 0.45,
                "LOD {lod} at {phase}: {miss_m}"
            );
        }
    }
}

#[test]
fn every_kernel_skins_every_lod_alike() {
    let animals = Role::ALL.map(|role| playing(HORSE.clip_for(role), 0.3));
    for lod in 0..HORSE.lods().len() {
        let (metres, degrees) = worst_errors(&HORSE, lod, &animals);
        assert!(
            metres < 1e-3 && degrees < 1.0,
            "LOD {lod}: {metres} m, {degrees}°"
        );
    }
}

/// The horse's triangles, each with corners of its own.
fn unwelded_horse() -> Vec<Vec3> {
    let full = &HORSE.lods()[0];
    (full.indices().iter())
        .map(|&index| full.vertices()[index as usize].rest.into())
        .collect()
}

#[test]
fn any_heap_of_triangles_comes_down_to_under_a_hundred() {
    let horse = unwelded_horse();
    let cracked = horse
        .as_chunks()
        .0
        .iter()
        .flat_map(|&[a, b, c]| [a, b, c].map(|corner| corner.lerp((a + b + c) / 3.0, 0.05)));
    let parts = horse.iter().step_by(12).flat_map(|&at| {
        TETRAHEDRON
            .1
            .map(|corner| at + 0.1 * Vec3::from(TETRAHEDRON.0[corner as usize]))
    });
    for (kind, corners) in [
        ("unwelded", horse.clone()),
        ("duplicated", horse.repeat(3)),
        ("cracked", cracked.collect()),
        ("many parts", parts.collect()),
    ] {
        let mut file = TestFile::triangle();
        let points: Vec<_> = corners.iter().map(Vec3::to_array).collect();
        file.set_mesh(&points, &(0..points.len() as u32).collect::<Vec<_>>());
        let levels = file.baked().report().levels.clone();
        let counts: Vec<_> = levels.iter().map(|level| level.triangles).collect();
        assert!(
            (10..100).contains(counts.last().unwrap()),
            "{kind}: {counts:?}"
        );
        assert!(
            counts.is_sorted_by(|a, b| 100 * b <= 85 * a),
            "{kind}: {counts:?}"
        );
    }
}

/// A leg that is pinched has a height at which its outline has no width.
#[test]
fn legs_stay_whole_down_to_a_hundred_and_fifty_triangles() {
    for lod in HORSE
        .lods()
        .iter()
        .filter(|lod| lod.indices().len() / 3 >= 150)
    {
        let corner = |index: u32| Vec3::from(lod.vertices()[index as usize].rest);
        let triangles = lod
            .indices()
            .as_chunks::<3>()
            .0
            .iter()
            .map(|t| t.map(corner));
        let edges: Vec<_> = triangles
            .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
            .collect();
        for height_m in (15..70).map(|cm| cm as f32 / 100.0) {
            let crossings = edges
                .iter()
                .filter(|(a, b)| a.y < height_m && b.y >= height_m);
            let points = crossings.map(|&(a, b)| a.lerp(b, (height_m - a.y) / (b.y - a.y)));
            for (side, end) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                let leg = points
                    .clone()
                    .filter(|at| at.x * side > 0.03 && at.z * end > 0.0);
                let (min, max) =
                    leg.fold((Vec3::MAX, Vec3::MIN), |(a, b), at| (a.min(at), b.max(at)));
                let width_m = (max - min).max_element();
                assert!(
                    width_m > 0.03,
                    "{} indices at {height_m} m: {width_m}",
                    lod.indices().len()
                );
            }
        }
    }
}
