//! The quality presets.

use bevy::prelude::*;
use bevy_horsepower::Shading;
use horsepower_settings::Quality;
use horsepower_valley::Detail;
use wgpu::DeviceType;

use super::scene_quality::{SceneQuality, Shadows};

/// A quality, with `auto` resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preset {
    Low,
    Medium,
    High,
}

impl Preset {
    pub fn choose(quality: Quality, adapter: DeviceType) -> Self {
        match (quality, adapter) {
            (Quality::Low, _) | (Quality::Auto, DeviceType::Cpu) => Self::Low,
            (Quality::High, _) | (Quality::Auto, DeviceType::DiscreteGpu) => Self::High,
            _ => Self::Medium,
        }
    }

    pub fn quality(self) -> Quality {
        match self {
            Self::Low => Quality::Low,
            Self::Medium => Quality::Medium,
            Self::High => Quality::High,
        }
    }

    /// Each triangle budget is a few milliseconds' worth, on the kind of adapter that gets it.
    pub fn scene_quality(self) -> SceneQuality {
        let shadows = |reach_m, cascades| Some(Shadows { reach_m, cascades });
        let (shading, triangle_budget, shadows, scenery, msaa) = match self {
            Self::Low => (Shading::Simple, 10_000, None, Detail::LOW, Msaa::Off),
            Self::Medium => (
                Shading::Full,
                600_000,
                shadows(80.0, 2),
                Detail::MEDIUM,
                Msaa::Off,
            ),
            Self::High => (
                Shading::Full,
                3_000_000,
                shadows(220.0, 4),
                Detail::HIGH,
                Msaa::Sample4,
            ),
        };
        SceneQuality {
            shading,
            triangle_budget,
            shadows,
            scenery,
            msaa,
            render_scale: 1.0,
        }
    }
}
