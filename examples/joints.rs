//! Hats on heads, and heads that follow the pointer.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

fn main() {
    let mut app = shared::app("Joints: move the pointer", vec3(0.0, 4.0, 14.0));
    let world = app.world_mut();
    let horse = shared::horse(world, 2.1);
    world.spawn((
        Herd::new(horse, shared::field(Vec2::ZERO, 14.0)),
        HerdSize::Count(10),
    ));

    let hat = shared::prop(world, Cone::new(0.16, 0.45), Color::srgb(0.9, 0.1, 0.2));
    let put_on_hat = move |added: On<Add, Animal>, mut commands: Commands| {
        let place = AttachedTo::joint(added.entity, "head")
            .with_offset(Transform::from_xyz(0.0, 0.35, 0.0));
        commands.spawn((hat.clone(), place));
    };
    app.add_observer(put_on_hat)
        .add_systems(Update, watch)
        .run();
}

fn watch(mut commands: Commands, animals: Query<Entity, With<Animal>>, pointer: shared::Pointer) {
    if let Some(point) = pointer.on_ground() {
        for animal in &animals {
            commands
                .entity(animal)
                .insert(LookAt::new("head", point + 2.0 * Vec3::Y));
        }
    }
}
