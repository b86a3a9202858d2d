//! The render thread: its place, its executor, and its spans in the timeline.

use std::cell::Cell;

use bevy::ecs::schedule::MultiThreadedExecutor;
use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_horsepower::{CrowdPool, CrowdSystems};
use horsepower_profile::{Scope, register_thread_as, scope};

use crate::run::use_single_threaded_executors;

thread_local! {
    /// A span that outlasts the system that opened it.
    static OPEN_SPAN: Cell<Option<Scope>> = const { Cell::new(None) };
}

// These systems are exclusive, because that keeps them on their schedule's own thread.
pub fn plugin(app: &mut App) {
    let begin_waiting = |_: &mut World| OPEN_SPAN.set(Some(scope("wait for renderer")));
    app.add_systems(Last, begin_waiting.after(CrowdSystems::Measure))
        .add_systems(First, close_span);

    let pool = app.world().resource::<CrowdPool>().clone();
    let begin_rendering = move |_: &mut World| {
        register_thread_as("render");
        pool.place_render_thread();
        OPEN_SPAN.set(Some(scope("render")));
    };
    let render_app = app.sub_app_mut(RenderApp);
    render_app.add_systems(
        Render,
        (
            begin_rendering.in_set(RenderSystems::ExtractCommands),
            close_span.in_set(RenderSystems::PostCleanup),
        ),
    );
    choose_executors(render_app);
}

fn choose_executors(render_app: &mut SubApp) {
    // The render app runs its own `First` before `Render`, when every plugin has added its systems.
    render_app.add_systems(First, allow_main_thread_systems.run_if(run_once));
    use_single_threaded_executors(render_app.world_mut());
}

/// Only the multi-threaded executor sends a system from the render thread to the main thread.
/// macOS needs that to create a window's surface.
fn allow_main_thread_systems(world: &mut World) -> Result {
    world.schedule_scope(Render, |world, schedule| {
        schedule.initialize(world)?;
        let needs_main_thread = schedule
            .systems()?
            .any(|(_, system)| !system.is_send() && !system.is_exclusive());
        if needs_main_thread {
            schedule.set_executor(MultiThreadedExecutor::new());
        }
        Ok(())
    })
}

fn close_span(_: &mut World) {
    OPEN_SPAN.set(None);
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::thread;

    use bevy::ecs::schedule::ScheduleLabel;
    use bevy::ecs::system::{NonSendMarker, ScheduleSystem};
    use bevy::render::RenderScheduleOrder;
    use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;

    use super::*;

    /// Runs a few frames with Bevy's own render thread, whose only work is `probe`.
    fn render_with<M>(probe: impl IntoScheduleConfigs<ScheduleSystem, M>) {
        let mut render_app = SubApp::new();
        render_app.update_schedule = Some(Main.intern());
        render_app
            .add_systems(Main, |world: &mut World| {
                for label in RenderScheduleOrder::default().labels {
                    world.run_schedule(label);
                }
            })
            .init_schedule(Render);
        choose_executors(&mut render_app);
        render_app.add_systems(Render, probe);

        let mut app = App::new();
        app.insert_sub_app(RenderApp, render_app);
        app.add_plugins((TaskPoolPlugin::default(), PipelinedRenderingPlugin));
        app.finish();
        app.cleanup();
        (0..4).for_each(|_| app.update());
        // Dropping the app would wait for the render thread, which is waiting for this thread.
        std::mem::forget(app);
    }

    #[test]
    fn a_system_that_needs_the_main_thread_gets_it() {
        let (sender, threads) = mpsc::channel();
        render_with(move |_: NonSendMarker| _ = sender.send(thread::current().id()));
        let threads: Vec<_> = threads.try_iter().take(3).collect();
        assert_eq!(threads, [thread::current().id(); 3]);
    }
}
