//! The same background load in two shapes, and the frames that each takes.
//!
//! A chain goes back to the main thread for each input, and waits there every time. Gathering the
//! inputs first needs one hop. It runs with no window.

use std::thread::sleep;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy_horsepower::{CrowdPlugin, Handoff, HopLog};

const STEPS: u64 = 24;

/// What the load needs from the world: one input for each step.
#[derive(Resource)]
struct Inputs(Vec<u64>);

fn slow_square(input: u64) -> u64 {
    sleep(Duration::from_millis(1));
    input * input
}

fn main() {
    App::new()
        .add_plugins((
            MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60)),
            CrowdPlugin,
        ))
        .insert_resource(Inputs((1..=STEPS).collect()))
        .add_systems(Startup, |world: &mut World| chain(world, 0, 0))
        // A game's own work, between two of the points at which continuations run.
        .add_systems(Update, || sleep(Duration::from_millis(5)))
        .run();
}

fn chain(world: &mut World, step: usize, sum: u64) {
    let Some(&input) = world.resource::<Inputs>().0.get(step) else {
        report(world, "chain", 0, sum);
        return gathered(world);
    };
    let then = move |square, world: &mut World| chain(world, step + 1, sum + square);
    world
        .resource::<Handoff>()
        .run("chain", move || slow_square(input), then);
}

fn gathered(world: &mut World) {
    let first_frame = world.resource::<FrameCount>().0;
    let inputs = world.resource::<Inputs>().0.clone();
    let work = move || inputs.into_iter().map(slow_square).sum();
    world
        .resource::<Handoff>()
        .run("gathered", work, move |sum, world| {
            report(world, "gathered", first_frame, sum);
            world.write_message(AppExit::Success);
        });
}

fn report(world: &World, name: &str, first_frame: u32, sum: u64) {
    let frames = world.resource::<FrameCount>().0 - first_frame;
    let delays: Vec<_> = world
        .resource::<HopLog>()
        .iter()
        .filter(|hop| hop.name == name)
        .map(|hop| hop.delay)
        .collect();
    let waited_us = delays.iter().sum::<Duration>().as_micros();
    println!(
        "{name:>8}: sum {sum} in {frames} frames; {} hops waited {waited_us} µs",
        delays.len()
    );
}
