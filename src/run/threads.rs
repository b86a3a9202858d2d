//! Keeps Bevy's own threads out of the way of the crowd's pool.

use bevy::app::{TaskPoolOptions, TaskPoolPlugin, TaskPoolThreadAssignmentPolicy};
use bevy::ecs::schedule::{Schedules, SingleThreadedExecutor};
use bevy::prelude::*;

/// Bevy's own pools cannot be resized, so they get a thread each and leave the cores to ours.
pub fn task_pool_plugin() -> TaskPoolPlugin {
    let one = || TaskPoolThreadAssignmentPolicy {
        min_threads: 1,
        max_threads: 1,
        percent: 0.0,
        on_thread_spawn: None,
        on_thread_destroy: None,
    };
    let task_pool_options = TaskPoolOptions {
        io: one(),
        async_compute: one(),
        compute: one(),
        ..default()
    };
    TaskPoolPlugin { task_pool_options }
}

/// Bevy's systems are few and small here: waking a thread for one costs more than running it.
pub fn use_single_threaded_executors(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}
