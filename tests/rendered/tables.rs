//! A game may move animals between tables at any point of a frame.

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::picture::{differing_pixels, screenshot};

#[derive(Component)]
struct Branded;

/// Moves half of the animals to the other table.
fn shuffle_tables(world: &mut World) {
    let mut animals = world.query_filtered::<(Entity, Has<Branded>), With<Animal>>();
    let moving: Vec<_> = animals.iter(world).step_by(2).collect();
    for (animal, is_branded) in moving {
        if is_branded {
            world.entity_mut(animal).remove::<Branded>();
        } else {
            world.entity_mut(animal).insert(Branded);
        }
    }
}

#[test]
#[ignore = "needs an adapter"]
fn moving_animals_between_tables_while_they_are_skinned_does_not_change_the_picture() {
    let (mut app, camera) = super::field_app(UVec2::new(400, 240));
    screenshot(&mut app, camera);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let first = screenshot(&mut app, camera);

    // One at each place in the set that a game can name, and one wherever Bevy puts it.
    app.add_systems(
        PostUpdate,
        (
            shuffle_tables.in_set(AnimationSystems::Modifiers),
            shuffle_tables.in_set(AnimationSystems::Skin),
            shuffle_tables.after(AnimationSystems::Skin),
        ),
    );
    assert!(differing_pixels(&first, &screenshot(&mut app, camera)) < 30);
}
