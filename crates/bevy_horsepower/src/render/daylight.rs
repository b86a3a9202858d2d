//! The scene's main light, in a form that a vertex shader can read.

use bevy::camera::Exposure;
use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;
use horsepower_raster::Light;

use crate::core::{CrowdSettings, Shading};

/// The scene's brightest directional light, ambient light and fog, with the camera's exposure
/// applied. The plugin keeps it up to date for [`Shading::Simple`].
///
/// A material that binds it can import `horsepower::lighting` and be lit like the crowd. Its
/// `sun_share` function gives the [`cloud_shadows`](CrowdSettings::cloud_shadows) at a point.
#[derive(Resource, Reflect, ShaderType, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Resource, Default)]
pub struct Daylight {
    to_sun: Vec3,
    sun: Vec3,
    ambient: Vec3,
    haze: Vec4,
    haze_per_m: f32,
    cloud_shadows: f32,
}

impl Daylight {
    /// The same light, for the far field.
    pub(super) fn for_rasteriser(&self, shading: Shading) -> Light {
        let mut light = Light::default();
        (light.to_sun, light.sun, light.ambient) = (self.to_sun, self.sun, self.ambient);
        light.sky = f32::from(shading == Shading::Simple);
        light
    }
}

pub(super) fn gather_daylight(
    mut daylight: ResMut<Daylight>,
    suns: Query<(&DirectionalLight, &GlobalTransform)>,
    cameras: Query<
        (
            &Camera,
            Option<&Exposure>,
            Option<&AmbientLight>,
            Option<&DistanceFog>,
        ),
        With<Camera3d>,
    >,
    global_ambient: Res<GlobalAmbientLight>,
    settings: Res<CrowdSettings>,
) {
    let Some((_, exposure, ambient, fog)) = cameras.iter().find(|(camera, ..)| camera.is_active)
    else {
        return;
    };
    let exposure = exposure.copied().unwrap_or_default().exposure();
    let exposed = |color: Color, strength: f32| color.to_linear().to_vec3() * strength * exposure;
    let sun = suns
        .iter()
        .max_by(|(a, _), (b, _)| a.illuminance.total_cmp(&b.illuminance));
    daylight.set_if_neq(Daylight {
        to_sun: sun.map_or(Vec3::Y, |(_, transform)| *transform.back()),
        sun: sun.map_or(Vec3::ZERO, |(sun, _)| {
            exposed(sun.color, sun.illuminance / std::f32::consts::PI)
        }),
        ambient: match ambient {
            Some(ambient) => exposed(ambient.color, ambient.brightness),
            None => exposed(global_ambient.color, global_ambient.brightness),
        },
        haze: fog.map_or(Vec4::ZERO, |fog| fog.color.to_linear().to_vec4()),
        haze_per_m: fog.map_or(0.0, |fog| exponential_density(&fog.falloff)),
        cloud_shadows: settings.cloud_shadows.clamp(0.0, 1.0),
    });
}

/// The density of the exponential fog that is half opaque where `falloff` is.
fn exponential_density(falloff: &FogFalloff) -> f32 {
    use std::f32::consts::LN_2;
    match *falloff {
        FogFalloff::Linear { start, end } => LN_2 / start.midpoint(end),
        FogFalloff::Exponential { density } => density,
        FogFalloff::ExponentialSquared { density } => density * LN_2.sqrt(),
        FogFalloff::Atmospheric { extinction, .. } => extinction.element_sum() / 3.0,
    }
}
