//! Levels of detail.

use horsepower_anim::Role;

use crate::HORSE;
use crate::file::TestFile;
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

#[test]
fn a_flat_shaded_model_is_simplified_too() {
    let full = &HORSE.lods()[0];
    let corners: Vec<_> = full
        .indices()
        .iter()
        .map(|&index| full.vertices()[index as usize].rest)
        .collect();
    let mut file = TestFile::triangle();
    file.primitive().as_object_mut().unwrap().remove("indices");
    file.set_attribute("POSITION", &corners);
    file.set_attribute("JOINTS_0", &vec![[0_u8; 4]; corners.len()]);
    file.set_attribute("WEIGHTS_0", &vec![[1.0_f32, 0.0, 0.0, 0.0]; corners.len()]);
    let baked = file.baked();
    assert!(baked.lods().last().unwrap().indices().len() / 3 < 80);
}
