//! What the governor takes from a preset, in order: first what is missed least.

use bevy::prelude::*;
use bevy_horsepower::Shading;
use wgpu::DeviceType;

use super::preset::Preset;
use super::scene_quality::{SceneQuality, Shadows};

/// What the overlay calls it, and what it does.
type Reduction = (&'static str, fn(&mut SceneQuality));

const REDUCTIONS: [Reduction; 10] = [
    ("horses' detail", |quality| quality.triangle_budget /= 3),
    ("shadow distance", |quality| {
        quality.shadows = quality
            .shadows
            .map(|Shadows { reach_m, cascades }| Shadows {
                reach_m: 0.6 * reach_m,
                cascades: cascades / 2,
            });
    }),
    ("grass", |quality| {
        quality.scenery = quality.scenery.without_grass()
    }),
    ("anti-aliasing", |quality| quality.msaa = Msaa::Off),
    ("trees", |quality| {
        quality.scenery = quality.scenery.with_simpler_trees()
    }),
    ("resolution", |quality| quality.render_scale = 0.8),
    ("resolution", |quality| quality.render_scale = 0.65),
    ("resolution", |quality| quality.render_scale = 0.5),
    ("lighting", |quality| {
        if quality.shading != Shading::Simple {
            (quality.shading, quality.shadows) = (Shading::Simple, None);
            quality.scenery = Preset::Low.scene_quality().scenery;
        }
    }),
    ("resolution", |quality| quality.render_scale = 0.35),
];

/// On a software adapter, enlarging a larger scene than this costs more than it saves.
const MAX_SOFTWARE_SCALE: f32 = 0.5;

/// Each level below the preset, with the name of what it lowers. A reduction that would change
/// nothing is left out.
fn levels(
    preset: Preset,
    adapter: DeviceType,
) -> impl Iterator<Item = (&'static str, SceneQuality)> {
    let mut quality = preset.scene_quality();
    REDUCTIONS.into_iter().filter_map(move |(name, reduce)| {
        let before = quality;
        reduce(&mut quality);
        let is_wasted = adapter == DeviceType::Cpu
            && quality.render_scale != before.render_scale
            && quality.render_scale > MAX_SOFTWARE_SCALE;
        (quality != before && !is_wasted).then_some((name, quality))
    })
}

pub fn lowest_level(preset: Preset, adapter: DeviceType) -> usize {
    levels(preset, adapter).count()
}

/// The quality at a level, and a list of what is lower than in the preset.
pub fn at_level(preset: Preset, adapter: DeviceType, level: usize) -> (SceneQuality, String) {
    let (mut quality, mut names) = (preset.scene_quality(), Vec::new());
    for (name, lower) in levels(preset, adapter).take(level) {
        quality = lower;
        names.extend(Some(name.to_owned()).filter(|name| name != "resolution"));
    }
    if quality.render_scale < 1.0 {
        names.push(format!(
            "resolution to {:.0}%",
            100.0 * quality.render_scale
        ));
    }
    (quality, names.join(", "))
}

#[cfg(test)]
impl SceneQuality {
    /// Each preset, and each level below it.
    pub fn all() -> impl Iterator<Item = Self> {
        [Preset::Low, Preset::Medium, Preset::High]
            .into_iter()
            .flat_map(|preset| {
                let lower = levels(preset, DeviceType::DiscreteGpu).map(|(_, quality)| quality);
                std::iter::once(preset.scene_quality()).chain(lower)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_lists_only_what_its_preset_had() {
        assert_eq!(at_level(Preset::High, DeviceType::DiscreteGpu, 0).1, "");
        assert_eq!(
            at_level(Preset::High, DeviceType::DiscreteGpu, 7).1,
            "horses' detail, shadow distance, grass, anti-aliasing, trees, resolution to 65%"
        );
        assert_eq!(
            at_level(Preset::Low, DeviceType::Cpu, 4).1,
            "horses' detail, grass, trees, resolution to 50%"
        );
    }
}
