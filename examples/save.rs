//! Saves a herd as JSON, and restores it.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

fn main() {
    let mut app = shared::app("Save: S saves, and L loads", vec3(0.0, 25.0, 55.0));
    let horse = shared::horse(app.world_mut(), 2.1);
    let herd = (
        Herd::new(horse, Territory::disc(Vec2::ZERO)),
        HerdSize::Count(200),
    );
    let herd = app.world_mut().spawn(herd).id();

    let save_or_load = move |world: &mut World, mut json: Local<String>| -> Result {
        let keys = world.resource::<ButtonInput<KeyCode>>();
        if keys.just_pressed(KeyCode::KeyS) {
            if let Some(snapshot) = HerdSnapshot::take(world, herd) {
                *json = serde_json::to_string(&snapshot)?;
            }
        } else if keys.just_pressed(KeyCode::KeyL) && !json.is_empty() {
            world
                .entity_mut(herd)
                .insert(serde_json::from_str::<HerdSnapshot>(&json)?);
        }
        Ok(())
    };
    app.add_systems(PreUpdate, save_or_load.after(bevy::input::InputSystems))
        .run();
}
