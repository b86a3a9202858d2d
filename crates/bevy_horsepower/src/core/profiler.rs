//! The scope profiler's recorder, as a resource.

use bevy::prelude::*;
use horsepower_profile::Recorder;

use super::sets::CrowdSystems;

/// Gathers every thread's spans into frames, while it exists. The overlay inserts one.
///
/// Without the `profile` feature there are no spans to gather.
#[derive(Resource, Reflect, Default, Deref, DerefMut)]
#[reflect(Resource, Default)]
pub struct CrowdProfiler(#[reflect(ignore)] Recorder);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Last, end_frame.in_set(CrowdSystems::Measure));
}

fn end_frame(profiler: Option<ResMut<CrowdProfiler>>) {
    if let Some(mut profiler) = profiler {
        profiler.end_frame();
    }
}
