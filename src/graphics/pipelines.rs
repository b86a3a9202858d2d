//! Tells the main world when the shaders have compiled.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bevy::prelude::*;
use bevy::render::render_resource::PipelineCache;
use bevy::render::{Render, RenderApp, RenderSystems};

/// A material takes a few frames to reach the cache, during which nothing is waiting either.
const QUIET_FRAMES: u32 = 4;

/// How many frames running have had no pipeline waiting.
#[derive(Resource, Clone, Default)]
pub struct Pipelines(Arc<AtomicU32>);

impl Pipelines {
    pub fn are_ready(&self) -> bool {
        self.0.load(Relaxed) >= QUIET_FRAMES
    }
}

pub fn plugin(app: &mut App) {
    let pipelines = Pipelines::default();
    app.insert_resource(pipelines.clone());
    app.sub_app_mut(RenderApp)
        .insert_resource(pipelines)
        .add_systems(Render, count.in_set(RenderSystems::Cleanup));
}

fn count(pipelines: Res<Pipelines>, cache: Res<PipelineCache>) {
    let is_quiet = cache.waiting_pipelines().next().is_none();
    pipelines.0.store(
        if is_quiet {
            pipelines.0.load(Relaxed).saturating_add(1)
        } else {
            0
        },
        Relaxed,
    );
}
