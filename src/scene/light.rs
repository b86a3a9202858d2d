//! The sun, the sky's light and the haze, which follow the hour.

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::prelude::*;
use bevy_horsepower::CrowdSettings;
use horsepower_valley::Sunlight;

use super::hour::Hour;

const DUST: Color = Color::linear_rgba(0.5, 0.41, 0.27, 0.42);
const CLOUD_SHADOWS: f32 = 0.8;
/// The haze never quite hides the far ground.
const MAX_HAZE: f32 = 0.8;

pub fn plugin(app: &mut App) {
    let mut settings = app.world_mut().resource_mut::<CrowdSettings>();
    (settings.dust, settings.cloud_shadows) = (DUST, CLOUD_SHADOWS);
    app.add_systems(Startup, spawn_light)
        .add_systems(Update, follow_hour.run_if(resource_changed::<Hour>));
}

fn spawn_light(mut commands: Commands, camera: Single<Entity, With<Camera3d>>) {
    commands.entity(*camera).insert(DistanceFog::default());
    commands.spawn(DirectionalLight::default());
}

fn follow_hour(
    hour: Res<Hour>,
    sun: Single<(&mut DirectionalLight, &mut Transform)>,
    mut fog: Single<&mut DistanceFog>,
    mut ambient: ResMut<GlobalAmbientLight>,
    mut background: ResMut<ClearColor>,
) {
    let light = Sunlight::at(hour.0);
    let color = |rgb| Color::from(LinearRgba::from_vec3(rgb));
    let white = Exposure::default().exposure().recip();
    let (mut sun, mut transform) = sun.into_inner();
    transform.look_to(-light.to_sun, Vec3::Y);
    (sun.color, sun.illuminance) = (color(light.sun), PI * white);
    (ambient.color, ambient.brightness) = (color(light.ambient), white);
    fog.color = color(light.haze).with_alpha(MAX_HAZE);
    fog.falloff = FogFalloff::Exponential {
        density: light.haze_per_m,
    };
    background.0 = color(light.haze);
}
