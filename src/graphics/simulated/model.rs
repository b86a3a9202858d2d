//! The time that a frame would take on a GPU. Every speed here is an assumption.

use std::time::Duration;

use bevy::light::DirectionalLightShadowMap;

use crate::config::SimulatedGpu;
use crate::graphics::preset::Preset;
use crate::graphics::scene_quality::SceneQuality;

/// What a frame asks of the GPU.
pub struct Load {
    pub upload_bytes: u64,
    /// In every pass.
    pub triangles: u64,
    /// See [`samples`].
    pub samples: u64,
}

/// The samples of a scene of so many pixels, with its shadow maps.
pub fn samples(quality: &SceneQuality, pixels: u64) -> u64 {
    let map_side = DirectionalLightShadowMap::default().size;
    let cascades = quality.shadows.map_or(0, |shadows| shadows.cascades);
    pixels * u64::from(quality.msaa.samples()) + (cascades * map_side * map_side) as u64
}

/// The upload, the triangles and the shading are taken to follow one another.
pub fn time(gpu: SimulatedGpu, load: &Load) -> Duration {
    // The shading time is that of 1920x1080, on the preset that this kind of GPU gets.
    let (bytes_per_s, triangles_per_s, shading_s, preset) = match gpu {
        SimulatedGpu::Discrete => (10e9, 1e9, 0.004, Preset::High),
        SimulatedGpu::Integrated => (6e9, 150e6, 0.010, Preset::Medium),
    };
    let samples_per_s = samples(&preset.scene_quality(), 1920 * 1080) as f64 / shading_s;
    Duration::from_secs_f64(
        load.upload_bytes as f64 / bytes_per_s
            + load.triangles as f64 / triangles_per_s
            + load.samples as f64 / samples_per_s,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_parts_add_up() {
        let load = Load {
            upload_bytes: 12_000_000,
            triangles: 600_000,
            samples: 1920 * 1080 + 2 * 2048 * 2048,
        };
        let ms = time(SimulatedGpu::Integrated, &load).as_secs_f64() * 1e3;
        assert!((ms - (2.0 + 4.0 + 10.0)).abs() < 1e-3, "{ms}");
    }
}
