//! The sky, the mountains, the lakes and the light.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_horsepower::CrowdSettings;
use horsepower_valley::{HAZE, TO_SUN};

use super::material::{Materials, to_bevy};

const DUST: Color = Color::linear_rgba(0.5, 0.41, 0.27, 0.42);

pub fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<CrowdSettings>().dust = DUST;
    app.insert_resource(ClearColor(LinearRgba::from_vec3(HAZE).into()))
        .insert_resource(GlobalAmbientLight {
            color: Color::linear_rgb(0.62, 0.74, 1.0),
            brightness: 520.0,
            ..default()
        })
        .add_systems(Startup, spawn_backdrop);
}

/// The haze never quite hides the mountains.
fn haze() -> DistanceFog {
    DistanceFog {
        color: LinearRgba::from_vec3(HAZE).with_alpha(0.8).into(),
        falloff: FogFalloff::Exponential { density: 0.000_15 },
        ..default()
    }
}

fn spawn_backdrop(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    materials: Res<Materials>,
    camera: Single<Entity, With<Camera3d>>,
) {
    commands.entity(*camera).insert(haze());
    let mut add = |mesh| (Mesh3d(meshes.add(to_bevy(mesh))), NotShadowCaster);
    // The shader centres the sky on the eye, so its bounds mean nothing.
    commands.spawn((
        add(horsepower_valley::sky()),
        materials.sky.clone(),
        NoFrustumCulling,
    ));
    commands.spawn((add(horsepower_valley::mountains()), materials.land.clone()));
    commands.spawn((add(horsepower_valley::lakes()), materials.water.clone()));
    commands.spawn((
        DirectionalLight {
            color: Color::linear_rgb(1.0, 0.8, 0.54),
            illuminance: 8200.0,
            ..default()
        },
        Transform::default().looking_to(-TO_SUN, Vec3::Y),
    ));
}
