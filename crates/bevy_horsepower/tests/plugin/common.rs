//! A headless app that steps with manual time.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_horsepower::{
    Animal, BakedModel, Crowd, CrowdModel, CrowdPlugin, CrowdPool, CrowdSettings, Headcount, Model,
    Pool, PoolSettings, Territory, Topology,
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
