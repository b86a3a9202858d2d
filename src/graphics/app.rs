//! Builds the app, with Bevy's plugins, the crowd's and a camera.

use anyhow::Result;
use bevy::app::{ScheduleRunnerPlugin, TerminalCtrlCHandlerPlugin};
use bevy::camera::RenderTarget;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::NoIndirectDrawing;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use wgpu::DeviceType;

use super::device_errors::DeviceErrorsPlugin;
use super::unavailable::Unavailable;
use super::window::{self, WindowSize};
use super::{
    adapter, direct_to_window, display, first_frame, fullscreen, governor, icon, malloc_tuning,
    pipelines, render_scale, render_thread, screenshot, simulated,
};
use crate::config::RunConfig;
use crate::run::{RenderInfo, add_crowd, task_pool_plugin};

const SIZE: UVec2 = UVec2::new(1280, 720);
/// A software adapter needs half of a 30 fps frame to fill even this.
const SOFTWARE_SIZE: UVec2 = UVec2::new(960, 540);

/// The warnings of these crates are nothing that a user can act on.
const LOG_FILTER: &str = "wgpu=error,winit=error,sctk_adwaita=off,bevy_render=error,\
                          bevy_pbr::ssao=error,bevy_pbr::atmosphere=error,\
                          bevy_winit=error,bevy_egui=error";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Watch,
    /// The window has a fixed size. With no display, the run draws offscreen.
    Score,
}

/// The app has no scenery or herd yet. The error is an [`Unavailable`] if the machine cannot draw.
pub fn build_app(config: &RunConfig, purpose: Purpose) -> Result<App> {
    let gpu = match config.view.simulate_gpu {
        Some(gpu) => simulated::start(gpu)?,
        None => adapter::start()?,
    };
    let info = wgpu::AdapterInfo::clone(&gpu.2);
    let is_software = info.device_type == DeviceType::Cpu;
    let size = match (config.view.size, purpose) {
        (Some(size), _) => WindowSize::Physical(size),
        (None, Purpose::Score) => WindowSize::Physical(SIZE),
        (None, Purpose::Watch) if is_software => WindowSize::Logical(SOFTWARE_SIZE),
        (None, Purpose::Watch) => WindowSize::Logical(SIZE),
    };

    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(task_pool_plugin())
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                close_when_requested: false,
                ..default()
            })
            .set(RenderPlugin {
                render_creation: gpu.into(),
                ..default()
            })
            .set(LogPlugin {
                level: bevy::log::Level::WARN,
                filter: LOG_FILTER.into(),
                ..default()
            })
            .disable::<WinitPlugin>()
            .disable::<TerminalCtrlCHandlerPlugin>(),
    );
    let target = if !config.view.offscreen && open_window(&mut app, size, purpose)? {
        RenderTarget::default()
    } else {
        app.add_plugins(ScheduleRunnerPlugin::default());
        let (UVec2 { x, y }, format) = (size.pixels(), TextureFormat::Rgba8UnormSrgb);
        let image = Image::new_target_texture(x, y, format, None);
        RenderTarget::Image(app.world_mut().add_asset(image).into())
    };
    // The valley has no light but the sun, so there is nothing to cluster.
    let camera = (Camera3d::default(), NoIndirectDrawing, ClusterConfig::None);
    app.world_mut().spawn((camera, target));

    if is_software {
        malloc_tuning::keep_freed_memory();
        app.add_plugins(direct_to_window::plugin);
    }
    add_crowd(&mut app, config)?;
    governor::add_to(&mut app, info.device_type, purpose == Purpose::Watch);
    if let Some(gpu) = config.view.simulate_gpu {
        simulated::add_to(&mut app, gpu);
    }
    app.insert_resource(RenderInfo {
        size: size.pixels(),
        adapter: adapter::describe_adapter(&info),
        simulated: config.view.simulate_gpu,
        governor_level: None,
    })
    .add_plugins((
        DeviceErrorsPlugin,
        pipelines::plugin,
        render_scale::plugin,
        render_thread::plugin,
    ))
    .add_systems(Startup, cluster_on_the_cpu)
    .add_systems(
        PostUpdate,
        track_size.after(bevy::camera::CameraUpdateSystems),
    );
    if config.view.screenshot.is_some() {
        app.add_plugins(screenshot::plugin);
    }
    Ok(app)
}

/// Says whether there is a window.
fn open_window(app: &mut App, size: WindowSize, purpose: Purpose) -> Result<bool, Unavailable> {
    let window = window::spawn(app.world_mut(), size, purpose == Purpose::Watch);
    match display::open(app) {
        Ok(()) => {}
        Err(why) if purpose == Purpose::Watch => return Err(why),
        Err(_) => {
            app.world_mut().despawn(window);
            return Ok(false);
        }
    }
    app.add_plugins((
        window::plugin,
        first_frame::plugin,
        fullscreen::plugin,
        icon::plugin,
    ));
    #[cfg(target_os = "linux")]
    app.add_plugins(super::x11_occlusion::plugin);
    Ok(true)
}

fn cluster_on_the_cpu(mut clustering: ResMut<GlobalClusterSettings>) {
    clustering.gpu_clustering = None;
}

fn track_size(mut info: ResMut<RenderInfo>, camera: Single<&Camera, With<Camera3d>>) {
    if let Some(size) = camera
        .physical_viewport_size()
        .filter(|size| size.min_element() > 0)
    {
        info.size = size;
    }
}
