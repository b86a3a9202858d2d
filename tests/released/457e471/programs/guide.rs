//! A herd that takes 4 ms of each frame.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{Crowd, CrowdPlugin, Headcount, Territory};

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CrowdPlugin))
        .insert_resource(Headcount::crowd_time(Duration::from_millis(4)).between(50, 20_000))
        .add_systems(Startup, set_up)
        .run();
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    let horse = assets.load("horse.glb");
    commands.insert_resource(Crowd::new(horse, Territory::disc(Vec2::ZERO)));

    let view = Transform::from_xyz(0.0, 9.0, 35.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), view));
    commands.spawn((DirectionalLight::default(), view));
}
