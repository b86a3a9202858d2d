//! Draws the scene into a corner of the picture, and enlarges it before the overlay is drawn.

use bevy::asset::{embedded_asset, load_embedded_asset};
use bevy::camera::{CameraUpdateSystems, MainPassResolutionOverride};
use bevy::core_pipeline::{Core3d, Core3dSystems, FullscreenShader};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::{
    BindGroupEntries, BindGroupLayoutDescriptor, BindGroupLayoutEntries, CachedRenderPipelineId,
    FilterMode, FragmentState, Operations, PipelineCache, RenderPassColorAttachment,
    RenderPassDescriptor, RenderPipelineDescriptor, Sampler, SamplerBindingType, SamplerDescriptor,
    ShaderStages, TextureFormat, TextureSampleType, TextureView, UniformBuffer,
};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::ViewTarget;
use bevy::render::{Extract, RenderApp, RenderStartup};
use bevy_horsepower::CrowdSystems;

use super::scene_quality::SceneQuality;

/// The system that enlarges the corner of Bevy's main texture.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct EnlargeMainTexture;

#[derive(Resource)]
pub struct Enlarger {
    /// It has no target.
    descriptor: RenderPipelineDescriptor,
    pipelines: HashMap<TextureFormat, CachedRenderPipelineId>,
    bilinear: Sampler,
    nearest: Sampler,
    scene_size: UniformBuffer<Vec2>,
}

/// The top left corner of a texture, and how to filter it.
pub struct Source<'a> {
    pub texture: &'a TextureView,
    pub size: UVec2,
    pub filter: FilterMode,
}

impl Enlarger {
    /// Whether it can draw into this format yet. The first call starts the compiling.
    pub fn is_ready(&mut self, format: TextureFormat, cache: &PipelineCache) -> bool {
        let pipeline = self.pipelines.entry(format).or_insert_with(|| {
            let mut descriptor = self.descriptor.clone();
            descriptor.fragment.get_or_insert_default().targets = vec![Some(format.into())];
            cache.queue_render_pipeline(descriptor)
        });
        cache.get_render_pipeline(*pipeline).is_some()
    }

    /// Fills `target`, if it [is ready](Self::is_ready) for its format.
    pub fn draw(
        &mut self,
        source: Source,
        (target, format): (Option<RenderPassColorAttachment>, TextureFormat),
        (cache, queue): (&PipelineCache, &RenderQueue),
        context: &mut RenderContext,
    ) {
        let pipeline = self.pipelines.get(&format);
        let Some(pipeline) = pipeline.and_then(|&id| cache.get_render_pipeline(id)) else {
            return;
        };
        self.scene_size.set(source.size.as_vec2());
        self.scene_size.write_buffer(context.render_device(), queue);
        let sampler = match source.filter {
            FilterMode::Linear => &self.bilinear,
            FilterMode::Nearest => &self.nearest,
        };
        let group = context.render_device().create_bind_group(
            "enlarge",
            &cache.get_bind_group_layout(&self.descriptor.layout[0]),
            &BindGroupEntries::sequential((source.texture, sampler, &self.scene_size)),
        );
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("enlarge"),
            color_attachments: &[target],
            ..default()
        });
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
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
        .add_systems(
            Core3d,
            enlarge
                .in_set(EnlargeMainTexture)
                .in_set(Core3dSystems::EarlyPostProcess),
        );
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
) {
    let entries = (
        texture_2d(TextureSampleType::Float { filterable: true }),
        sampler(SamplerBindingType::Filtering),
        uniform_buffer::<Vec2>(false),
    );
    let entries = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, entries);
    let descriptor = RenderPipelineDescriptor {
        label: Some("enlarge".into()),
        layout: vec![BindGroupLayoutDescriptor::new("enlarge", &entries)],
        vertex: fullscreen.to_vertex_state(),
        fragment: Some(FragmentState {
            shader: load_embedded_asset!(&*assets, "render_scale.wgsl"),
            ..default()
        }),
        ..default()
    };
    let [bilinear, nearest] = [FilterMode::Linear, FilterMode::Nearest].map(|filter| {
        device.create_sampler(&SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            ..default()
        })
    });
    commands.insert_resource(Enlarger {
        descriptor,
        pipelines: default(),
        bilinear,
        nearest,
        scene_size: default(),
    });
}

fn enlarge(
    view: ViewQuery<(&ViewTarget, Option<&MainPassResolutionOverride>)>,
    mut enlarger: ResMut<Enlarger>,
    cache: Res<PipelineCache>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let (target, size) = view.into_inner();
    // It is asked in every frame, so that the pipeline is there before it is needed.
    let format = target.main_texture_format();
    let (true, Some(size)) = (enlarger.is_ready(format, &cache), size) else {
        return;
    };
    let textures = target.post_process_write();
    let source = Source {
        texture: textures.source,
        size: size.0,
        filter: FilterMode::Linear,
    };
    let attachment = RenderPassColorAttachment {
        view: textures.destination,
        depth_slice: None,
        resolve_target: None,
        ops: Operations::default(),
    };
    enlarger.draw(
        source,
        (Some(attachment), format),
        (&cache, &queue),
        &mut context,
    );
}
