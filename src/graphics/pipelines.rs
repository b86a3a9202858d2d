//! Tells the main world when the shaders have compiled, and ends the run if one fails.

use anyhow::anyhow;
use bevy::prelude::*;
use bevy::render::render_resource::{
    CachedPipeline, CachedPipelineState, PipelineCache, PipelineDescriptor,
};
use bevy::render::{MainWorld, RenderApp};
use bevy::shader::ShaderCacheError;

use crate::run::RunEnd;

/// A material takes a few frames to reach the cache, during which nothing is waiting either.
const QUIET_FRAMES: u32 = 4;

#[derive(Resource, Default)]
pub struct Pipelines {
    /// How many frames in a row have had no pipeline waiting.
    quiet_frames: u32,
}

impl Pipelines {
    pub fn are_ready(&self) -> bool {
        self.quiet_frames >= QUIET_FRAMES
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Pipelines>();
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, check_pipelines);
}

fn check_pipelines(mut main_world: ResMut<MainWorld>, cache: Res<PipelineCache>) {
    let quiet_frames = &mut main_world.resource_mut::<Pipelines>().quiet_frames;
    if cache.waiting_pipelines().next().is_some() {
        *quiet_frames = 0;
        return;
    }
    *quiet_frames = quiet_frames.saturating_add(1);
    // Bevy only logs a shader that fails, and goes on without what it would have drawn.
    if let Some(error) = cache.pipelines().find_map(failure) {
        main_world.resource_mut::<RunEnd>().fail(error);
    }
}

fn failure(pipeline: &CachedPipeline) -> Option<anyhow::Error> {
    use ShaderCacheError::{CreateShaderModule, ProcessShaderError};
    let cause = match &pipeline.state {
        CachedPipelineState::Err(ProcessShaderError(error)) => error.inner.to_string(),
        CachedPipelineState::Err(CreateShaderModule(cause)) => cause.clone(),
        _ => return None,
    };
    let label = match &pipeline.descriptor {
        PipelineDescriptor::RenderPipelineDescriptor(descriptor) => &descriptor.label,
        PipelineDescriptor::ComputePipelineDescriptor(descriptor) => &descriptor.label,
    };
    let label = label.as_deref().unwrap_or("a pipeline");
    Some(anyhow!("a shader of {label} failed to compile: {cause}"))
}
