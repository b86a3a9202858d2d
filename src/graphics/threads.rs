//! Places the render thread, and shows its work and the wait for it in the timeline.

use std::cell::Cell;

use bevy::prelude::*;
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy_horsepower::{CrowdPool, CrowdSystems};
use horsepower_profile::{Scope, register_thread_as, scope};

use crate::run::stay_on_one_thread;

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
    stay_on_one_thread(render_app.world_mut());
}

fn close_span(_: &mut World) {
    OPEN_SPAN.set(None);
}
