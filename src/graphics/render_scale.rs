//! Draws the scene into a corner of the picture, and enlarges it before the overlay is drawn.

use bevy::asset::{embedded_asset, load_embedded_asset};
use bevy::camera::{CameraUpdateSystems, MainPassResolutionOverride};
use bevy::core_pipeline::{Core3d, Core3dSystems, FullscreenShader};
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, CachedRenderPipelineId,
    FilterMode, FragmentState, Operations, PipelineCache, RenderPassColorAttachment,
    RenderPassDescriptor, RenderPipelineDescriptor, Sampler, SamplerBindingType, SamplerDescriptor,
    ShaderStages, TextureFormat, TextureSampleType, UniformBuffer,
};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::ViewTarget;
use bevy::render::{Extract, RenderApp, RenderStartup};
use bevy_horsepower::CrowdSystems;

use super::scene_quality::SceneQuality;

/// The format of Bevy's main texture, for a camera without HDR.
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

#[derive(Resource)]
struct Enlarger {
    layout: BindGroupLayoutDescriptor,
    pipeline: CachedRenderPipelineId,
    sampler: Sampler,
    scene_size: UniformBuffer<Vec2>,
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "render_scale.wgsl");
    app.add_systems(
        PostUpdate,
        set_resolution
            .after(CameraUpdateSystems)
            .before(CrowdSystems::Animate),
    );
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, create_enlarger)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Core3d, enlarge.in_set(Core3dSystems::EarlyPostProcess));
}

/// The crowd reads this component in the main world, and Bevy in the render world.
fn set_resolution(
    mut commands: Commands,
    camera: Single<(Entity, &Camera, Option<&MainPassResolutionOverride>), With<Camera3d>>,
    quality: Res<SceneQuality>,
) {
    let (entity, camera, in_force) = *camera;
    let scaled = |size: UVec2| (size.as_vec2() * quality.render_scale).ceil().as_uvec2();
    let wanted = (camera.physical_viewport_size().map(scaled))
        .filter(|size| quality.render_scale < 1.0 && size.min_element() > 0);
    if wanted != in_force.map(|size| size.0) {
        set_override(commands.entity(entity), wanted);
    }
}

fn extract(
    mut commands: Commands,
    cameras: Extract<Query<(RenderEntity, Option<&MainPassResolutionOverride>), With<Camera3d>>>,
) {
    for (entity, size) in &cameras {
        set_override(commands.entity(entity), size.map(|size| size.0));
    }
}

fn set_override(mut camera: EntityCommands, size: Option<UVec2>) {
    match size {
        Some(size) => camera.insert(MainPassResolutionOverride(size)),
        None => camera.remove::<MainPassResolutionOverride>(),
    };
}

fn create_enlarger(
    mut commands: Commands,
    device: Res<RenderDevice>,
    assets: Res<AssetServer>,
    fullscreen: Res<FullscreenShader>,
    pipelines: Res<PipelineCache>,
) {
    let entries = (
        texture_2d(TextureSampleType::Float { filterable: true }),
        sampler(SamplerBindingType::Filtering),
        uniform_buffer::<Vec2>(false),
    );
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
    let layout = BindGroupLayoutDescriptor::new("enlarge", &entries);
    let pipeline = pipelines.queue_render_pipeline(RenderPipelineDescriptor {
        label: Some("enlarge".into()),
        layout: vec![layout.clone()],
        vertex: fullscreen.to_vertex_state(),
        fragment: Some(FragmentState {
            shader: load_embedded_asset!(&*assets, "render_scale.wgsl"),
            targets: vec![Some(FORMAT.into())],
            ..default()
        }),
        ..default()
    });
    let sampler = device.create_sampler(&SamplerDescriptor {
        mag_filter: FilterMode::Linear,
        min_filter: FilterMode::Linear,
        ..default()
    });
    commands.insert_resource(Enlarger {
        layout,
        pipeline,
        sampler,
        scene_size: default(),
    });
}

fn enlarge(
    view: ViewQuery<(&ViewTarget, &MainPassResolutionOverride)>,
    mut enlarger: ResMut<Enlarger>,
    pipelines: Res<PipelineCache>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let Some(pipeline) = pipelines.get_render_pipeline(enlarger.pipeline) else {
        return;
    };
    let (target, size) = view.into_inner();
    enlarger.scene_size.set(size.as_vec2());
    enlarger
        .scene_size
        .write_buffer(context.render_device(), &queue);
    let textures = target.post_process_write();
    let group = context.render_device().create_bind_group(
        "enlarge",
        &pipelines.get_bind_group_layout(&enlarger.layout),
        &BindGroupEntries::sequential((textures.source, &enlarger.sampler, &enlarger.scene_size)),
    );
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("enlarge"),
        color_attachments: &[Some(RenderPassColorAttachment {
            view: textures.destination,
            depth_slice: None,
            resolve_target: None,
            ops: Operations::default(),
        })],
        ..default()
    });
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
}
