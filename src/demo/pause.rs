//! Leaves the machine to a benchmark: the herd stands still, nothing is drawn but egui, and frames
//! are rare.

use std::thread;
use std::time::Duration;

use bevy::camera::visibility::RenderLayers;
use bevy::prelude::*;
use bevy_horsepower::{CrowdOverlay, CrowdStats, CrowdSystems};

use crate::scene::camera::MoveCamera;

/// Often enough for a progress bar and a button.
const FRAME_TIME: Duration = Duration::from_millis(330);

/// It exists while the demo is paused.
#[derive(Resource)]
pub struct Paused {
    /// Those of the last real frame. They stand in for the slow frames', which would spoil every
    /// average and plot.
    stats: CrowdStats,
}

pub fn plugin(app: &mut App) {
    use CrowdSystems::*;
    let is_paused = resource_exists::<Paused>;
    app.configure_sets(Update, (Populate, Steer, MoveCamera).run_if(not(is_paused)))
        .configure_sets(PostUpdate, (Place, Animate).run_if(not(is_paused)))
        .add_systems(Update, wait.run_if(is_paused))
        .add_systems(Last, restore_stats.run_if(is_paused).after(Measure));
}

pub fn pause(world: &mut World) {
    let stats = *world.resource::<CrowdStats>();
    world.insert_resource(Paused { stats });
    show_layers(world, RenderLayers::none());
}

pub fn resume(world: &mut World) {
    world.remove_resource::<Paused>();
    world.resource_mut::<CrowdOverlay>().set_visible(true);
    show_layers(world, RenderLayers::default());
}

fn show_layers(world: &mut World, layers: RenderLayers) {
    let mut cameras = world.query_filtered::<Entity, With<Camera3d>>();
    for camera in Vec::from_iter(cameras.iter(world)) {
        world.entity_mut(camera).insert(layers.clone());
    }
}

fn wait(mut overlay: ResMut<CrowdOverlay>) {
    // In every frame, because a key would bring it back.
    overlay.set_visible(false);
    thread::sleep(FRAME_TIME);
}

fn restore_stats(paused: Res<Paused>, mut stats: ResMut<CrowdStats>) {
    *stats = paused.stats;
}
