//! Draws the low preset straight into the window, on a software adapter.
//!
//! Bevy draws into a texture and then copies that with a shader, which there costs as much as the
//! ground and the sky together. Here the texture gets only the overlay, and only the part of it that
//! the overlay covers is copied. A scene at a lower resolution is enlarged straight into the window.

use bevy::camera::{CameraOutputMode, MainPassResolutionOverride, Viewport};
use bevy::core_pipeline::core_3d::{AlphaMask3d, CORE_3D_DEPTH_FORMAT, Opaque3d, Transparent3d};
use bevy::core_pipeline::upscaling::upscaling;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::image::ToExtents;
use bevy::pbr::check_views_need_specialization;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{ViewBinnedRenderPhases, ViewSortedRenderPhases};
use bevy::render::render_resource::{
    BlendState, FilterMode, PipelineCache, RenderPassDescriptor, StoreOp, TextureDescriptor,
    TextureDimension, TextureFormat, TextureUsages,
};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::texture::{CachedTexture, ColorAttachment, DepthAttachment, TextureCache};
use bevy::render::view::{
    ExtractedView, ExtractedWindows, ViewDepthTexture, ViewTarget, prepare_view_targets,
};
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy_egui::egui::{self, epaint::Primitive};
use bevy_egui::{EguiContext, EguiRenderOutput};
use bevy_horsepower::Shading;

use super::render_scale::{EnlargeMainTexture, Enlarger, Source};
use super::scene_quality::SceneQuality;

/// It exists in the frames that are drawn this way.
#[derive(Resource)]
struct DirectDraw {
    /// The format that the scene's pipelines are built for.
    format: Option<TextureFormat>,
    overlay_px: Rect,
    /// Where the scene is drawn, if its resolution is lower than the window's.
    small: Option<SmallTarget>,
}

struct SmallTarget {
    color: CachedTexture,
    depth: CachedTexture,
    size: UVec2,
}

/// What the overlay covers, in physical pixels.
#[derive(Resource, Default)]
struct OverlayBounds(Rect);

pub fn plugin(app: &mut App) {
    let direct = resource_exists::<DirectDraw>;
    app.init_resource::<OverlayBounds>()
        .add_systems(Last, find_overlay);
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            (
                (copy_only_the_overlay, swap_formats).before(check_views_need_specialization),
                swap_formats
                    .after(check_views_need_specialization)
                    .before(prepare_view_targets),
            )
                .run_if(direct)
                .in_set(RenderSystems::PrepareAssets),
        )
        .configure_sets(
            Core3d,
            (Core3dSystems::MainPass, EnlargeMainTexture).run_if(not(direct)),
        )
        .add_systems(
            Core3d,
            (prepare_small_target, draw, enlarge_into_window)
                .chain()
                .run_if(direct)
                .after(Core3dSystems::MainPass)
                .before(upscaling),
        );
}

fn find_overlay(
    mut bounds: ResMut<OverlayBounds>,
    mut overlays: Query<(&mut EguiContext, &EguiRenderOutput)>,
) {
    bounds.0 = Rect::EMPTY;
    for (mut context, output) in &mut overlays {
        let scale = context.get_mut().pixels_per_point();
        for job in &output.paint_jobs {
            let egui::Rect { min, max } = match &job.primitive {
                Primitive::Mesh(mesh) => mesh.calc_bounds().intersect(job.clip_rect),
                Primitive::Callback(_) => job.clip_rect,
            } * scale;
            bounds.0 = bounds.0.union(Rect {
                min: vec2(min.x, min.y),
                max: vec2(max.x, max.y),
            });
        }
    }
}

fn extract(
    mut commands: Commands,
    quality: Extract<Res<SceneQuality>>,
    bounds: Extract<Res<OverlayBounds>>,
    windows: Res<ExtractedWindows>,
) {
    if quality.shading == Shading::Simple {
        let format = windows
            .values()
            .find_map(|window| window.swap_chain_texture_view_format);
        commands.insert_resource(DirectDraw {
            format,
            overlay_px: bounds.0,
            small: None,
        });
    } else {
        commands.remove_resource::<DirectDraw>();
    }
}

/// Bevy's copy is cut to the camera's viewport, which nothing else in this preset reads.
fn copy_only_the_overlay(mut camera: Single<&mut ExtractedCamera>, direct: Res<DirectDraw>) {
    let size = camera.physical_target_size.unwrap_or_default();
    let [min, max] = [direct.overlay_px.min.floor(), direct.overlay_px.max.ceil()]
        .map(|corner| corner.as_uvec2().min(size));
    camera.viewport = Some(Viewport {
        physical_position: min,
        physical_size: max.saturating_sub(min),
        ..default()
    });
    camera.clear_color = ClearColorConfig::Custom(Color::NONE);
    camera.output_mode = CameraOutputMode::Write {
        blend_state: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        clear_color: ClearColorConfig::Default,
    };
}

/// The scene's pipelines need the window's format, but egui needs the texture to keep Bevy's. So
/// the view has the window's only while pipelines are chosen.
fn swap_formats(
    mut view: Single<&mut ExtractedView, With<ExtractedCamera>>,
    mut direct: ResMut<DirectDraw>,
) {
    direct.format = Some(match direct.format {
        Some(format) => std::mem::replace(&mut view.target_format, format),
        None => view.target_format,
    });
}

fn prepare_small_target(
    view: ViewQuery<Option<&MainPassResolutionOverride>>,
    mut direct: ResMut<DirectDraw>,
    mut enlarger: ResMut<Enlarger>,
    mut textures: ResMut<TextureCache>,
    cache: Res<PipelineCache>,
    device: Res<RenderDevice>,
) {
    let format = direct
        .format
        .filter(|&format| enlarger.is_ready(format, &cache));
    let (Some(format), Some(&MainPassResolutionOverride(size))) = (format, view.into_inner())
    else {
        return;
    };
    let [color, depth] = [format, CORE_3D_DEPTH_FORMAT].map(|format| {
        let descriptor = TextureDescriptor {
            label: Some("small scene"),
            size: size.to_extents(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        textures.get(&device, descriptor)
    });
    direct.small = Some(SmallTarget { color, depth, size });
}

fn draw(
    world: &World,
    view: ViewQuery<(&ExtractedView, &ViewTarget, &ViewDepthTexture)>,
    direct: Res<DirectDraw>,
    opaque: Res<ViewBinnedRenderPhases<Opaque3d>>,
    masked: Res<ViewBinnedRenderPhases<AlphaMask3d>>,
    transparent: Res<ViewSortedRenderPhases<Transparent3d>>,
    clear_color: Res<ClearColor>,
    mut context: RenderContext,
) -> Result {
    let entity = view.entity();
    let (view, target, depth) = view.into_inner();
    // A window's format is unknown in its first frame.
    if target.out_texture_view_format() != direct.format {
        return Ok(());
    }
    let clear = clear_color.to_linear();
    let small = direct
        .small
        .as_ref()
        .map(|SmallTarget { color, depth, .. }| {
            (
                ColorAttachment::new(color.clone(), None, None, Some(clear.into())),
                DepthAttachment::new(depth.default_view.clone(), Some(0.0)),
            )
        });
    let (color, depth) = match &small {
        Some((color, depth)) => (
            Some(color.get_attachment()),
            depth.get_attachment(StoreOp::Store),
        ),
        None => (
            target.out_texture_color_attachment(Some(clear)),
            depth.get_attachment(StoreOp::Store),
        ),
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("direct"),
        color_attachments: &[color],
        depth_stencil_attachment: Some(depth),
        ..default()
    });
    if let Some(phase) = opaque.get(&view.retained_view_entity) {
        phase.render(&mut pass, world, entity)?;
    }
    if let Some(phase) = masked.get(&view.retained_view_entity) {
        phase.render(&mut pass, world, entity)?;
    }
    if let Some(phase) = transparent.get(&view.retained_view_entity) {
        phase.render(&mut pass, world, entity)?;
    }
    Ok(())
}

fn enlarge_into_window(
    view: ViewQuery<&ViewTarget>,
    mut enlarger: ResMut<Enlarger>,
    direct: Res<DirectDraw>,
    cache: Res<PipelineCache>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let target = view.into_inner();
    let format = (direct.format).filter(|&format| target.out_texture_view_format() == Some(format));
    if let (Some(small), Some(format)) = (&direct.small, format) {
        // In software, four taps for each pixel would cost as much as the scene that they replace.
        let source = Source {
            texture: &small.color.default_view,
            size: small.size,
            filter: FilterMode::Nearest,
        };
        let window = target.out_texture_color_attachment(Some(LinearRgba::BLACK));
        enlarger.draw(source, (window, format), (&cache, &queue), &mut context);
    }
}
