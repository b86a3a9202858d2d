//! Drives an animal by its `Transform`, as a physics crate would, and marks its footfalls.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

const RADIUS_M: f32 = 7.0;
const SPEED_MPS: f32 = 3.6;

/// The time at which it goes.
#[derive(Component)]
struct Hoofprint(f32);

fn main() {
    let mut app = shared::app("Drive", vec3(0.0, 8.0, 17.0));
    let world = app.world_mut();
    let horse = shared::horse(world, 2.1);
    let print = shared::prop(
        world,
        Cylinder::new(0.12, 0.02),
        Color::srgb(0.2, 0.12, 0.05),
    );
    let leave_print = move |step: On<Footfall>, mut commands: Commands, time: Res<Time>| {
        let place = Transform::from_translation(step.position);
        commands.spawn((Hoofprint(time.elapsed_secs() + 8.0), print.clone(), place));
    };
    world
        .spawn((AnimalModel(horse), SyncFromTransform, Footfalls::default()))
        .observe(leave_print);
    app.add_systems(Update, (circle, fade_prints)).run();
}

fn circle(mut horse: Single<&mut Transform, With<Animal>>, time: Res<Time>) {
    let turn = Quat::from_rotation_y(time.elapsed_secs() * SPEED_MPS / RADIUS_M);
    **horse = Transform::from_translation(turn * Vec3::X * RADIUS_M).with_rotation(turn);
}

fn fade_prints(mut commands: Commands, prints: Query<(Entity, &Hoofprint)>, time: Res<Time>) {
    for (entity, _) in prints
        .iter()
        .filter(|(_, print)| print.0 < time.elapsed_secs())
    {
        commands.entity(entity).despawn();
    }
}
