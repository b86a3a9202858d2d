//! The plugin in a plain Bevy app that renders offscreen.

mod arrivals;
mod far_field;
mod materials;
mod modifiers;
mod one_animal;
mod picture;
mod released_programs;
#[cfg(target_os = "linux")]
mod soak;
mod tables;

use bevy::camera::RenderTarget;
use bevy::light::cluster::GlobalClusterSettings;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::render_resource::{CachedPipelineState, PipelineCache, TextureFormat};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::shader::ShaderCacheError::{CreateShaderModule, ProcessShaderError};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use bevy_horsepower::{Crowd, CrowdPlugin, CrowdStats, Headcount, Territory};

/// Bevy only logs a shader that fails, and the picture of another pass can still look right.
fn assert_shaders_compile(cache: Res<PipelineCache>) {
    for pipeline in cache.pipelines() {
        if let CachedPipelineState::Err(error @ (ProcessShaderError(_) | CreateShaderModule(_))) =
            &pipeline.state
        {
            panic!("{error}");
        }
    }
}

/// An app whose camera looks at a small field, and the camera's entity.
fn field_app(size: UVec2) -> (App, Entity) {
    let plugins = DefaultPlugins
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, CrowdPlugin))
        .insert_resource(Headcount::Fixed(14))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            std::time::Duration::from_secs(1) / 30,
        ));
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, assert_shaders_compile);
    app.finish();
    app.cleanup();

    let world = app.world_mut();
    world.resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    let horse = world.load_asset("horse.glb");
    world.insert_resource(Crowd::new(
        horse,
        Territory::rect(Vec2::splat(-8.0), Vec2::splat(8.0)),
    ));
    let view = Transform::from_xyz(0.0, 6.0, 15.0).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn((DirectionalLight::default(), view));
    let image = world.add_asset(Image::new_target_texture(
        size.x,
        size.y,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let camera = world
        .spawn((
            Camera3d::default(),
            RenderTarget::Image(image.into()),
            Msaa::Off,
            view,
        ))
        .id();
    while app.world().resource::<CrowdStats>().drawn.animals == 0 {
        app.update();
    }
    (app, camera)
}
