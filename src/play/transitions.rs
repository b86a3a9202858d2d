//! Begins a round, and leaves the game.

use bevy::prelude::*;
use bevy_horsepower::CrowdOverlay;
use horsepower_game::{Autopilot, Level};

use super::round::{InRound, RiderControl, Round};
use super::round_config::{ChangeRound, RoundConfig};
use super::{best_time, field};
use crate::scene::Landscape;
use crate::scene::camera::CameraMode;

pub fn change_round(change: On<ChangeRound>, mut commands: Commands) {
    match *change {
        ChangeRound::Begin(start) => commands.queue(move |world: &mut World| begin(world, start)),
        ChangeRound::Leave => commands.queue(leave),
    }
}

fn begin(world: &mut World, start: RoundConfig) {
    clear(world);
    let level = Level::ALL[start.level];
    let control = if start.autopilot {
        RiderControl::Script(Box::new(Autopilot::new(level)))
    } else {
        RiderControl::Waiting
    };
    Round::begin(world, level, control);
    field::spawn(world, &level);
    best_time::load(world, start);
    world.insert_resource(start);
    world.insert_resource(CameraMode::Game);
}

fn clear(world: &mut World) {
    let leftovers: Vec<_> = world
        .query_filtered::<Entity, With<InRound>>()
        .iter(world)
        .collect();
    for entity in leftovers {
        world.despawn(entity);
    }
    world.remove_resource::<Round>();
}

fn leave(world: &mut World) {
    clear(world);
    world.insert_resource(Landscape::default());
    world.insert_resource(CameraMode::Cinematic);
    if let Some(mut overlay) = world.get_resource_mut::<CrowdOverlay>() {
        overlay.set_visible(true);
    }
}
