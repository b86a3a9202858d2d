//! An app that draws the valley, in a window or without one.

mod capture;
mod direct;
mod heap;
mod pipelines;
mod preset;
mod probe;
mod threads;

use bevy::app::{ScheduleRunnerPlugin, TerminalCtrlCHandlerPlugin};
use bevy::camera::RenderTarget;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::NoIndirectDrawing;
use bevy::window::{ExitCondition, PresentMode, WindowResolution};
use bevy::winit::{WinitPlugin, WinitSettings};
use bevy_horsepower::CrowdSettings;
use horsepower_records::Adapter;
use wgpu::DeviceType;

pub use self::capture::{Photographer, Picture};
pub use self::pipelines::Pipelines;
pub use self::preset::Preset;
pub use self::probe::Unavailable;
use crate::cli::ViewFlags;
use crate::run::{Ingredients, share_threads};
use crate::{camera, scene};

const SIZE: UVec2 = UVec2::new(1280, 720);
/// A software adapter needs half of a 30 fps frame to fill even this.
const SOFTWARE_SIZE: UVec2 = UVec2::new(960, 540);

/// The warnings of these crates are nothing that a user can act on.
const LOG_FILTER: &str =
    "wgpu=error,winit=error,sctk_adwaita=off,bevy_render=error,bevy_winit=error,bevy_egui=error";

const DUST: Color = Color::linear_rgba(0.5, 0.41, 0.27, 0.42);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Watch,
    Score,
}

/// What is drawn on, and with.
#[derive(Resource)]
pub struct Canvas {
    /// In physical pixels, as of the latest frame that had any.
    pub size: UVec2,
    pub adapter: Adapter,
    device_type: DeviceType,
}

/// Builds the app with the crowd's plugin, the scenery and a camera, but no herd yet.
pub fn app(
    ingredients: &Ingredients,
    view: &ViewFlags,
    purpose: Purpose,
    offscreen: bool,
) -> Result<App, Unavailable> {
    let adapter = probe::adapter()?;
    let software = adapter.device_type == DeviceType::Cpu;
    let size = view
        .size
        .unwrap_or(if software && purpose == Purpose::Watch {
            SOFTWARE_SIZE
        } else {
            SIZE
        });
    let window = (!offscreen).then(|| window(size, purpose, view.size.is_some()));

    let mut app = App::new();
    let plugins = DefaultPlugins
        .set(share_threads())
        .set(WindowPlugin {
            primary_window: window,
            exit_condition: ExitCondition::DontExit,
            close_when_requested: purpose == Purpose::Score,
            ..default()
        })
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>();
    if offscreen {
        app.add_plugins((
            plugins.disable::<WinitPlugin>(),
            ScheduleRunnerPlugin::default(),
        ));
    } else {
        probe::with_display(|| app.add_plugins(plugins))?;
        // An unfocused window would otherwise be throttled, and the herd with it.
        app.insert_resource(WinitSettings::continuous());
    }
    // Logging can be set up only once, so it waits until the app is sure to run.
    app.add_plugins(LogPlugin {
        level: bevy::log::Level::WARN,
        filter: LOG_FILTER.into(),
        ..default()
    });

    if software {
        heap::keep_freed_memory();
        app.add_plugins(direct::plugin);
    }
    ingredients.add_to(&mut app);
    app.world_mut().resource_mut::<CrowdSettings>().dust = DUST;
    app.insert_resource(Preset::choose(
        ingredients.tuning.quality,
        adapter.device_type,
    ))
    .insert_resource(Canvas {
        size,
        adapter: probe::describe(&adapter),
        device_type: adapter.device_type,
    })
    .add_plugins((
        scene::plugin,
        camera::plugin,
        preset::plugin,
        pipelines::plugin,
        threads::plugin,
    ))
    .add_systems(Startup, cluster_on_the_cpu)
    .add_systems(Last, follow_size);
    if view.screenshot.is_some() {
        app.add_plugins(capture::plugin);
    }
    spawn_camera(app.world_mut(), offscreen.then_some(size));
    Ok(app)
}

fn window(size: UVec2, purpose: Purpose, exact: bool) -> Window {
    let mut resolution = WindowResolution::from(size);
    if exact || purpose == Purpose::Score {
        // Else the size is taken for a logical one, and a HiDPI display multiplies it.
        resolution.set_scale_factor_override(Some(1.0));
    }
    Window {
        title: "Horsepower".into(),
        name: Some("horsepower".into()),
        resolution,
        resizable: purpose == Purpose::Watch,
        present_mode: PresentMode::AutoNoVsync,
        ..default()
    }
}

fn spawn_camera(world: &mut World, offscreen_size: Option<UVec2>) {
    let target = offscreen_size.map_or_else(RenderTarget::default, |size| {
        let image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        RenderTarget::Image(world.add_asset(image).into())
    });
    // The valley has no light but the sun, so there is nothing to cluster.
    world.spawn((
        camera::body(),
        target,
        scene::haze(),
        NoIndirectDrawing,
        ClusterConfig::None,
    ));
}

fn cluster_on_the_cpu(mut clustering: ResMut<GlobalClusterSettings>) {
    clustering.gpu_clustering = None;
}

fn follow_size(mut canvas: ResMut<Canvas>, camera: Single<&Camera, With<Camera3d>>) {
    if let Some(size) = camera
        .physical_viewport_size()
        .filter(|size| size.min_element() > 0)
    {
        canvas.size = size;
    }
}
