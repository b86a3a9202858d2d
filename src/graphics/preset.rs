//! The quality presets, and how each sets up the camera, the sun and the crowd.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy_horsepower::{CrowdSettings, CrowdTuning, Shading};
use horsepower_settings::Quality;
use horsepower_valley::Detail;
use wgpu::DeviceType;

/// The quality in force, with `auto` resolved.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Low,
    Medium,
    High,
}

struct Shadows {
    reach_m: f32,
    cascades: usize,
}

impl Preset {
    fn choose(quality: Quality, adapter: DeviceType) -> Self {
        match (quality, adapter) {
            (Quality::Low, _) | (Quality::Auto, DeviceType::Cpu) => Self::Low,
            (Quality::High, _) | (Quality::Auto, DeviceType::DiscreteGpu) => Self::High,
            _ => Self::Medium,
        }
    }

    fn quality(self) -> Quality {
        match self {
            Self::Low => Quality::Low,
            Self::Medium => Quality::Medium,
            Self::High => Quality::High,
        }
    }

    pub fn scenery(self) -> Detail {
        match self {
            Self::Low => Detail::LOW,
            Self::Medium => Detail::MEDIUM,
            Self::High => Detail::HIGH,
        }
    }

    /// A few milliseconds' worth, on the kind of adapter that gets this preset.
    fn triangle_budget(self) -> u32 {
        match self {
            Self::Low => 10_000,
            Self::Medium => 600_000,
            Self::High => 3_000_000,
        }
    }

    fn shadows(self) -> Option<Shadows> {
        match self {
            Self::Low => None,
            Self::Medium => Some(Shadows {
                reach_m: 80.0,
                cascades: 2,
            }),
            Self::High => Some(Shadows {
                reach_m: 220.0,
                cascades: 4,
            }),
        }
    }
}

pub fn add_to(app: &mut App, adapter: DeviceType) {
    let quality = app.world().resource::<CrowdTuning>().quality;
    let follow_tuning = move |mut preset: ResMut<Preset>, mut tuning: ResMut<CrowdTuning>| {
        preset.set_if_neq(Preset::choose(tuning.quality, adapter));
        tuning.quality_in_force = preset.quality();
    };
    app.insert_resource(Preset::choose(quality, adapter))
        .add_systems(
            PreUpdate,
            (
                follow_tuning.run_if(resource_changed::<CrowdTuning>),
                apply_preset.run_if(resource_changed::<Preset>),
            )
                .chain(),
        );
}

fn apply_preset(
    mut commands: Commands,
    preset: Res<Preset>,
    camera: Single<Entity, With<Camera3d>>,
    sun: Single<(Entity, &mut DirectionalLight)>,
    mut settings: ResMut<CrowdSettings>,
) {
    let msaa = if *preset == Preset::High {
        Msaa::Sample4
    } else {
        Msaa::Off
    };
    // The palette is authored in display range, which this tone mapper leaves nearly alone.
    let (shading, tonemapping, dither) = match *preset {
        Preset::Low => (Shading::Simple, Tonemapping::None, DebandDither::Disabled),
        _ => (
            Shading::Full,
            Tonemapping::KhronosPbrNeutral,
            DebandDither::Enabled,
        ),
    };
    commands.entity(*camera).insert((msaa, tonemapping, dither));

    let shadows = preset.shadows();
    let (sun, mut light) = sun.into_inner();
    light.shadow_maps_enabled = shadows.is_some();
    settings.shading = shading;
    settings.triangle_budget = preset.triangle_budget();
    settings.shadow_distance_m = shadows.as_ref().map_or(0.0, |shadows| shadows.reach_m);
    if let Some(Shadows { reach_m, cascades }) = shadows {
        let config = CascadeShadowConfigBuilder {
            num_cascades: cascades,
            first_cascade_far_bound: 22.0,
            maximum_distance: reach_m,
            ..default()
        };
        commands.entity(sun).insert(config.build());
    }
}
