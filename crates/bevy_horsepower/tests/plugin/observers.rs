//! What a game's observers can do while the plugin spawns and despawns.

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

use crate::common::*;

/// The herd that each observer was told of.
#[derive(Resource, Default)]
struct Seen(Vec<Option<Entity>>);

#[test]
fn an_animals_herd_is_known_as_it_comes_and_goes() {
    let (mut app, herd) = herd_entity(10);
    app.init_resource::<Seen>()
        .add_observer(
            |event: On<Add, Animal>, animals: Animals, mut seen: ResMut<Seen>| {
                seen.0.push(animals.herd_of(event.entity));
            },
        )
        .add_observer(
            |event: On<Remove, Animal>, animals: Animals, mut seen: ResMut<Seen>| {
                seen.0.push(animals.herd_of(event.entity));
            },
        );
    let mut seen_at = |count| {
        app.insert_resource(Headcount::Fixed(count)).update();
        std::mem::take(&mut app.world_mut().resource_mut::<Seen>().0)
    };
    assert_eq!(seen_at(30), [Some(herd); 20]);
    assert_eq!(seen_at(25), [Some(herd); 5]);
}

#[test]
fn an_animal_can_leave_its_herd_as_it_is_spawned() {
    let (mut app, herd) = herd_entity(10);
    app.add_observer(
        |event: On<Add, Animal>, mut commands: Commands, mut has_one: Local<bool>| {
            if !std::mem::replace(&mut *has_one, true) {
                commands.entity(event.entity).queue(Animal::leave_herd);
            }
        },
    );
    app.insert_resource(Headcount::Fixed(12));
    step(&mut app, 3);
    assert_eq!(members(&mut app, herd).len(), 12);
    assert_eq!(entities(&mut app).len(), 13);
}
