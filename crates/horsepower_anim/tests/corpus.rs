//! Other people's models, from the `models` folder of `HORSEPOWER_CORPUS`.

#![expect(clippy::disallowed_methods, reason = "no pinned test uses them")]

#[path = "support/oracle.rs"]
mod oracle;
#[path = "support/posing.rs"]
mod posing;

use std::path::PathBuf;

use horsepower_anim::{
    BakedModel, ClipFile, Facing, ImportError, Kernel, Model, Origin, Overrides, Role,
};

use self::oracle::Oracle;
use self::posing::{extent, playing, reference, worst_errors};

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("HORSEPOWER_CORPUS").expect("HORSEPOWER_CORPUS")).join("models")
}

/// Every model in the corpus's list, and whether the list gives it joints.
fn listed() -> Vec<(PathBuf, bool)> {
    let list = std::fs::read_to_string(folder().join("SOURCES.tsv")).unwrap();
    let rows = list
        .lines()
        .skip(1)
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let files: Vec<_> = rows
        .map(|row| (folder().join(row[0]), row[6] != "0"))
        .collect();
    assert!(files.len() >= 27);
    files
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn every_clip_matches_the_oracle() {
    let kernels: Vec<_> = Kernel::available().collect();
    for (path, is_skinned) in listed() {
        if !is_skinned {
            let model = Model::open(&path);
            assert!(
                matches!(model, Ok(_) | Err(ImportError::NoSkin)),
                "{path:?}: {model:?}"
            );
            continue;
        }
        let model = Model::open(&path).unwrap();
        let oracle = Oracle::new(&std::fs::read(&path).unwrap(), path.parent().unwrap());
        let clips = model
            .clips()
            .iter()
            .enumerate()
            .map(|(n, clip)| (Some(n), clip.seconds));
        let mut worst = 0.0_f64;
        for (clip, seconds) in clips.chain([(None, 0.0)]) {
            let phases = [0.0, 0.013, 0.19, 0.333, 0.5, 0.617, 0.871, 1.0, 1.5];
            for (phase, &kernel) in phases.into_iter().zip(kernels.iter().cycle()) {
                let error = oracle.error(&model, kernel, clip, phase * seconds);
                assert!(error < 0.001, "{path:?}, clip {clip:?} at {phase}: {error}");
                worst = worst.max(error);
            }
        }
        println!("{}: {:.5}% of the diagonal", model.name(), 100.0 * worst);
    }
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn every_model_bakes_and_skins_within_tolerance() {
    for (path, _) in listed().into_iter().filter(|&(_, is_skinned)| is_skinned) {
        let model = Model::open(&path).unwrap();
        let baked = BakedModel::new(&model, &Overrides::default()).unwrap();
        let clips = 0..=model.clips().len() as u32;
        let animals: Vec<_> = clips
            .flat_map(|clip| [0.2, 0.7].map(|at| playing(clip, at)))
            .collect();
        for lod in 0..baked.lods().len() {
            let (metres, degrees) = worst_errors(&baked, lod, &animals);
            let steps = metres / baked.unpack_scale();
            assert!(
                steps < 8.0 && degrees < 1.0,
                "{path:?}: {steps} steps, {degrees}°"
            );
            if lod == 0 {
                println!("{}: {:.2} mm, {degrees:.3}°", model.name(), 1000.0 * metres);
            }
        }
    }
}

#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn the_animals_are_ready_to_herd() {
    for (file, [idle, graze, walk, gallop]) in [
        ("Quaternius_Horse.glb", ["Idle", "Eating", "Walk", "Gallop"]),
        ("Quaternius_Stag.glb", ["Idle", "Eating", "Walk", "Gallop"]),
        (
            "Quaternius_CubeWorld_Horse.gltf",
            ["Idle", "Idle_Eating", "Walk", "Run"],
        ),
        ("Fox.glb", ["Survey", "Survey", "Walk", "Run"]),
    ] {
        let model = Model::open(folder().join(file)).unwrap();
        let baked = BakedModel::new(&model, &Overrides::default()).unwrap();
        let roles = [Role::Idle, Role::Graze, Role::Walk, Role::Gallop];
        let clips = [idle, graze, walk, gallop].map(|name| model.find_clip(name).unwrap() as u32);
        assert_eq!(roles.map(|role| baked.clip_for(role)), clips, "{file}");
        let report = baked.report();
        assert_eq!(
            (report.facing, report.facing_from),
            (Facing::PositiveZ, Origin::Feet),
            "{file}"
        );
        let [.., walk, gallop] = clips.map(|clip| baked.cycle(clip).speed_mps);
        assert!(
            walk > 0.3 && gallop > walk,
            "{file}: {walk} and {gallop} m/s"
        );

        let last = baked.lods().len() - 1;
        let triangles = baked.lods()[last].indices().len() / 3;
        assert!((20..=80).contains(&triangles), "{file}: {triangles}");
        let [full, far] =
            [0, last].map(|lod| extent(&reference(&baked, lod, playing(clips[0], 0.0))));
        assert!(
            full.0.y.abs() < 1e-3 && (full.1.y - baked.height_m()).abs() < 1e-3,
            "{file}"
        );
        assert!(far.0.y < 0.1 * baked.height_m(), "{file} has lost its legs");
    }
}

/// Each file of `failing` is the fox, changed to show a fault that a real file showed.
#[test]
#[ignore = "needs HORSEPOWER_CORPUS"]
fn the_files_that_went_wrong_are_the_fox() {
    let path = |file: &str| folder().with_file_name("failing").join(file);
    let bake = |model: Model| BakedModel::new(&model, &Overrides::default()).unwrap();
    let open = |file| bake(Model::open(path(file)).unwrap());
    let fox = bake(Model::open(folder().join("Fox.glb")).unwrap());
    let outline = |baked: &BakedModel| {
        extent(&reference(
            baked,
            0,
            playing(baked.clip_for(Role::Idle), 0.3),
        ))
    };
    let clips = ClipFile::open(path("clips_only_file.gltf")).unwrap();
    let joined = bake(Model::open_with_clips(path("mesh_only_file.gltf"), &[clips]).unwrap());
    let same = [
        "meshopt.glb",
        "draco.glb",
        "webp_texture.gltf",
        "nan_weights.gltf",
        "coincident_skins.gltf",
    ];
    for baked in same.map(open).iter().chain([&joined]) {
        let (found, expected, report) = (outline(baked), outline(&fox), baked.report());
        assert!(
            found.0.distance(expected.0) + found.1.distance(expected.1) < 0.05,
            "{report}"
        );
        assert!(
            report.textures == 1 && report.levels.last().unwrap().triangles < 100,
            "{report}"
        );
    }

    let walk = |file| {
        open(file).report().roles[Role::Walk as usize]
            .clip
            .clone()
            .unwrap()
    };
    assert_eq!(walk("rigid_parts_only.gltf"), "walk");
    assert_eq!(walk("only_clip_is_swim.gltf"), "Armature|Swim");
    assert_eq!(walk("still_pose_as_gait.gltf"), "2_move");
    assert!(
        open("no_idle_clip.gltf").report().roles[0]
            .held_phase
            .is_some()
    );
    assert!(
        open("run_slower_than_walk.gltf")
            .report()
            .roles
            .is_sorted_by_key(|role| role.speed_mps)
    );
    assert_eq!(open("vrm0_facing.gltf").report().facing, Facing::NegativeZ);
    assert_eq!(
        open("sideways_sway.gltf").report().facing,
        Facing::PositiveZ
    );
    assert!(open("alpha_cards.gltf").has_masks());
    let clamped = open("sampler_clamp.gltf");
    let [red, _, blue, _] = clamped.lods().last().unwrap().vertices()[0].color;
    assert!(red > 0.5 && blue < 0.1);
}
