//! Finds the animal under the pointer, and those about it, and tints them.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

fn main() {
    let mut app = shared::app("Pick: point at a horse", vec3(0.0, 12.0, 28.0));
    let horse = shared::horse(app.world_mut(), 2.1);
    app.insert_resource(Crowd::new(horse, shared::field(Vec2::ZERO, 36.0)))
        .insert_resource(Headcount::Fixed(80))
        .add_systems(Update, highlight)
        .run();
}

fn highlight(
    mut commands: Commands,
    tinted: Query<Entity, With<Tint>>,
    animals: Animals,
    pointer: shared::Pointer,
) {
    for animal in &tinted {
        commands.entity(animal).remove::<Tint>();
    }
    if let Some(hit) = pointer.ray().and_then(|ray| animals.pick(ray, 500.0))
        && let Some(place) = animals.position(hit.entity)
    {
        for near in animals.within(place, 6.0) {
            commands
                .entity(near)
                .insert(Tint(Color::linear_rgb(0.4, 1.0, 4.0)));
        }
        commands
            .entity(hit.entity)
            .insert(Tint(Color::linear_rgb(4.0, 3.0, 0.3)));
    }
}
