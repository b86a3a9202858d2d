//! A crowd as stock Bevy makes one: scene instances, `AnimationPlayer` and transform propagation.
//!
//! It gets the lighter task: one clip for each animal, no herd, no joint matrices and no renderer.

use std::path::Path;
use std::time::{Duration, Instant};

use bevy::app::{TaskPoolOptions, TaskPoolThreadAssignmentPolicy};
use bevy::gltf::GltfPlugin;
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::world_serialization::WorldSerializationPlugin;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 30);
const FIRST_GUESS: usize = 500;
const MEASURED_FRAMES: usize = 60;

/// The count whose median frame takes 1/30 s, from three ever closer tries.
pub fn count_at_30_fps(model: &Path, threads: usize) -> f64 {
    let estimate =
        |count: usize| count as f64 * FRAME.div_duration_f64(median_frame(model, threads, count));
    let rough = estimate(FIRST_GUESS);
    estimate(estimate(rough as usize) as usize)
}

fn median_frame(model: &Path, threads: usize, count: usize) -> Duration {
    let mut app = crowd(model, threads, count);
    let mut frames = [(); MEASURED_FRAMES].map(|()| {
        let began = Instant::now();
        app.update();
        began.elapsed()
    });
    frames.sort();
    frames[MEASURED_FRAMES / 2]
}

fn crowd(model: &Path, threads: usize, count: usize) -> App {
    let model = model.canonicalize().expect("the model exists");
    let folder = model
        .parent()
        .expect("a file has a folder")
        .to_string_lossy()
        .into_owned();
    let defaults = TaskPoolOptions::default();
    let compute = TaskPoolThreadAssignmentPolicy {
        min_threads: threads,
        max_threads: threads,
        ..defaults.compute.clone()
    };
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins.set(TaskPoolPlugin {
            task_pool_options: TaskPoolOptions {
                compute,
                ..defaults
            },
        }),
        AssetPlugin {
            file_path: folder,
            ..default()
        },
        (
            TransformPlugin,
            WorldSerializationPlugin,
            MeshPlugin,
            ImagePlugin::default(),
        ),
        (GltfPlugin::default(), AnimationPlugin),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.finish();
    app.cleanup();

    let server = app.world().resource::<AssetServer>().clone();
    let gltf: Handle<Gltf> = server.load(
        model
            .file_name()
            .expect("a file has a name")
            .to_string_lossy()
            .into_owned(),
    );
    while !server.is_loaded_with_dependencies(&gltf) {
        assert!(
            !server.load_state(&gltf).is_failed(),
            "{:?}",
            server.load_state(&gltf)
        );
        app.update();
    }
    let gltf = app
        .world()
        .resource::<Assets<Gltf>>()
        .get(&gltf)
        .expect("it has loaded");
    let walks = gltf
        .named_animations
        .iter()
        .filter(|(name, _)| name.to_lowercase().ends_with("walk"));
    let clip = walks
        .map(|(_, clip)| clip)
        .chain(&gltf.animations)
        .next()
        .expect("the model has a clip");
    let ((graph, walk), scene) = (
        AnimationGraph::from_clip(clip.clone()),
        gltf.scenes[0].clone(),
    );

    let world = app.world_mut();
    let graph = AnimationGraphHandle(world.add_asset(graph));
    world.spawn_batch((0..count).map(|_| WorldAssetRoot(scene.clone())));
    app.update();
    let world = app.world_mut();
    let players: Vec<_> = world
        .query_filtered::<Entity, With<AnimationPlayer>>()
        .iter(world)
        .collect();
    assert!(players.len() >= count, "every instance has a player");
    for (index, &entity) in players.iter().enumerate() {
        let mut player = AnimationPlayer::default();
        player
            .play(walk)
            .repeat()
            .seek_to((index as f32 * 0.618).fract());
        world.entity_mut(entity).insert((player, graph.clone()));
    }
    for _ in 0..5 {
        app.update();
    }
    app
}
