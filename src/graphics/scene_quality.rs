//! Every choice that sets the scene's cost on the GPU, and how each reaches the camera, the sun and
//! the crowd.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_horsepower::{CrowdSettings, Shading};
use horsepower_valley::Detail;

/// The quality in force: a preset, less what the governor has taken from it.
#[derive(Resource, Clone, Copy, PartialEq)]
pub struct SceneQuality {
    pub shading: Shading,
    pub triangle_budget: u32,
    pub shadows: Option<Shadows>,
    pub scenery: Detail,
    pub msaa: Msaa,
    /// The scene's width and height as a share of the picture's. The overlay is never scaled.
    pub render_scale: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Shadows {
    pub reach_m: f32,
    pub cascades: usize,
}

pub fn apply(
    mut commands: Commands,
    quality: Res<SceneQuality>,
    camera: Single<Entity, With<Camera3d>>,
    sun: Single<(Entity, &mut DirectionalLight)>,
    mut settings: ResMut<CrowdSettings>,
) {
    // The palette is authored in display range, which this tone mapper leaves nearly alone.
    let (tonemapping, dither) = match quality.shading {
        Shading::Simple => (Tonemapping::None, DebandDither::Disabled),
        _ => (Tonemapping::KhronosPbrNeutral, DebandDither::Enabled),
    };
    commands
        .entity(*camera)
        .insert((quality.msaa, tonemapping, dither));

    let (sun, mut light) = sun.into_inner();
    light.shadow_maps_enabled = quality.shadows.is_some();
    settings.shading = quality.shading;
    settings.triangle_budget = quality.triangle_budget;
    settings.shadow_distance_m = quality.shadows.map_or(0.0, |shadows| shadows.reach_m);
    if let Some(Shadows { reach_m, cascades }) = quality.shadows {
        let config = CascadeShadowConfigBuilder {
            num_cascades: cascades,
            first_cascade_far_bound: 40.0,
            maximum_distance: reach_m,
            ..default()
        };
        commands.entity(sun).insert(config.build());
    }
}
