//! The game moves the animals itself: rings of horses, each ring at its own gait.
//!
//! To choose clips too, remove an animal's `GaitBlend` and write its `Clips`.

use bevy::prelude::*;
use bevy_horsepower::{
    Animal, Crowd, CrowdPlugin, CrowdSystems, Gait, Headcount, Movement, Territory,
};

/// Each ring's radius, gait and speed.
const RINGS: [(f32, Gait, f32); 4] = [
    (9.0, Gait::Walk, 1.5),
    (12.0, Gait::Trot, 3.6),
    (15.0, Gait::Canter, 5.8),
    (18.0, Gait::Gallop, 10.5),
];
const HORSES: u32 = 64;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, CrowdPlugin))
        .insert_resource(Headcount::Fixed(HORSES))
        .add_systems(Startup, set_up)
        .add_systems(Update, circle.in_set(CrowdSystems::Steer))
        .run();
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(
        Crowd::new(assets.load("horse.glb"), Territory::disc(Vec2::ZERO)).with_own_behaviour(),
    );
    let view = Transform::from_xyz(0.0, 14.0, 34.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), view));
    commands.spawn((DirectionalLight::default(), view));
}

fn circle(mut animals: Query<(&Animal, &mut Movement)>, time: Res<Time>) {
    for (animal, mut movement) in &mut animals {
        let id = animal.id().unwrap_or_default();
        let (radius_m, gait, speed_mps) = RINGS[id as usize % RINGS.len()];
        let start_rad = id as f32 / HORSES as f32 * std::f32::consts::TAU;
        let outward = Vec2::from_angle(start_rad + time.elapsed_secs() * speed_mps / radius_m);
        movement.position = outward * radius_m;
        movement.heading = outward.perp();
        movement.speed_mps = speed_mps;
        movement.gait = gait;
    }
}
