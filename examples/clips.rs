//! Plays clips by name, one after another.

mod shared;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

const ROUTINE: [&str; 3] = ["alert", "graze", "gallop"];

fn main() {
    let mut app = shared::app("Clips", vec3(-6.0, 2.0, 2.0));
    let horse = shared::horse(app.world_mut(), 2.1);
    app.world_mut()
        .spawn((AnimalModel(horse), PlayClip::once(ROUTINE[0])))
        .observe(play_next);
    app.run();
}

fn play_next(ended: On<ClipEnded>, mut commands: Commands) {
    let clip = match ROUTINE.iter().position(|&name| name == ended.clip) {
        Some(0) => PlayClip::once(ROUTINE[1]),
        Some(1) => PlayClip::once(ROUTINE[2]).and_hold(),
        _ => return,
    };
    commands.entity(ended.entity).insert(clip);
}
