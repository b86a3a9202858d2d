//! A headless app that steps with manual time.

use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_horsepower::{
    Animal, Animals, BakedModel, Crowd, CrowdModel, CrowdPlugin, CrowdPool, CrowdSettings,
    Headcount, Model, Motion, Movement, Overrides, Pool, PoolSettings, Territory, Topology,
};

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets");

/// The app, and the horse for its crowd.
pub fn app(count: u32, threads: usize) -> (App, Handle<CrowdModel>) {
    let mut app = App::new();
    app.insert_resource(CrowdPool::from(
        Pool::new(Topology::detect(), PoolSettings::with_threads(threads)).unwrap(),
    ))
    .add_plugins((
        MinimalPlugins,
        TransformPlugin,
        AssetPlugin {
            file_path: ASSETS.into(),
            ..default()
        },
        CrowdPlugin,
    ))
    .insert_resource(Headcount::Fixed(count))
    .insert_resource(TimeUpdateStrategy::ManualDuration(
        Duration::from_secs(1) / 30,
    ));
    app.world_mut().resource_mut::<CrowdSettings>().gradual = false;
    let model = Model::open(format!("{ASSETS}/horse.glb")).unwrap();
    let horse = app
        .world_mut()
        .add_asset(BakedModel::new(&model, &default()).unwrap());
    (app, horse)
}

pub fn step(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

pub fn open_land() -> Territory {
    Territory::disc(Vec2::ZERO)
}

pub fn herd(count: u32, threads: usize) -> App {
    let (mut app, horse) = app(count, threads);
    app.insert_resource(Crowd::new(horse, open_land()));
    step(&mut app, 2);
    app
}

pub fn entities(app: &mut App) -> Vec<Entity> {
    app.world_mut()
        .query_filtered::<Entity, With<Animal>>()
        .iter(app.world())
        .collect()
}

/// Another copy of the horse, at this height.
pub fn pony(height_m: f32) -> CrowdModel {
    let mut overrides = Overrides::default();
    overrides.height_m = Some(height_m);
    let model = Model::open(format!("{ASSETS}/horse.glb")).unwrap();
    BakedModel::new(&model, &overrides).unwrap().into()
}

pub fn square(centre: Vec2, side_m: f32) -> Territory {
    Territory::rect(centre - 0.5 * side_m, centre + 0.5 * side_m)
}

/// Asks a question of the [`Animals`].
pub fn ask<T: 'static>(
    app: &mut App,
    question: impl Fn(Animals) -> T + Send + Sync + 'static,
) -> T {
    app.world_mut()
        .run_system_once(move |animals: Animals| question(animals))
        .unwrap()
}

/// In order of id.
pub fn members(app: &mut App, herd: Entity) -> Vec<Entity> {
    ask(app, move |animals| animals.in_herd(herd).collect())
}

pub fn motion(app: &App, animal: Entity) -> Motion {
    app.world().get::<Movement>(animal).unwrap().0
}

pub fn insert(app: &mut App, entity: Entity, bundle: impl Bundle) {
    app.world_mut().entity_mut(entity).insert(bundle);
}

/// An app with one herd entity of this many horses on open land.
pub fn herd_entity(count: u32) -> (App, Entity) {
    let (mut app, horse) = app(count, 2);
    let herd = app
        .world_mut()
        .spawn(bevy_horsepower::Herd::new(horse, open_land()))
        .id();
    step(&mut app, 2);
    (app, herd)
}
