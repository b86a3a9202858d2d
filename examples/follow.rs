//! A herd that follows an entity.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

#[derive(Component)]
struct Bucket;

fn main() {
    let mut app = shared::app("Follow: move the pointer", vec3(0.0, 30.0, 50.0));
    let world = app.world_mut();
    let looks = shared::prop(world, Cylinder::new(0.6, 2.0), Color::srgb(0.9, 0.7, 0.1));
    let bucket = world.spawn((Bucket, looks)).id();
    let horse = shared::horse(world, 2.1);
    world.spawn((
        Herd::new(horse, Territory::disc(Vec2::ZERO)),
        HerdSize::Count(40),
        Destination::Entity(bucket),
    ));
    app.add_systems(Update, carry).run();
}

fn carry(mut bucket: Single<&mut Transform, With<Bucket>>, pointer: shared::Pointer) {
    bucket.translation = pointer.on_ground().unwrap_or(bucket.translation);
}
