//! Keeps the scene's quality at the user's preset or, under `auto`, at what the GPU can hold.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{CountLimits, CrowdStats, CrowdSystems, CrowdTuning};
use horsepower_budget::Governor;
use horsepower_settings::Quality;
use wgpu::DeviceType;

use super::pipelines::Pipelines;
use super::preset::Preset;
use super::reductions;
use super::scene_quality::{self, SceneQuality};
use crate::run::RenderInfo;

/// The main thread may wait for this share of a frame before the quality is lowered.
const TOLERATED_WAIT: f64 = 0.15;
/// A software adapter runs on the same cores, so some waiting never ends. There, all but the crowd's
/// own time counts as waiting, and the governor only keeps a little of the frame for horses.
const SOFTWARE_TOLERATED_WAIT: f64 = 0.92;

#[derive(Resource)]
pub struct GpuGovernor {
    /// Whether the level must stay as it is.
    pub is_frozen: bool,
    adapter: DeviceType,
    /// A score never lowers the quality.
    is_allowed: bool,
    /// What the user asked for, as of the last frame.
    asked: Option<Quality>,
    /// It exists while the quality is `auto`.
    governor: Option<Governor>,
}

impl GpuGovernor {
    fn level(&self) -> usize {
        self.governor.as_ref().map_or(0, Governor::level)
    }
}

pub fn add_to(app: &mut App, adapter: DeviceType, is_allowed: bool) {
    let asked = app.world().resource::<CrowdTuning>().quality;
    app.insert_resource(Preset::choose(asked, adapter).scene_quality())
        .insert_resource(GpuGovernor {
            is_frozen: false,
            adapter,
            is_allowed,
            asked: None,
            governor: None,
        })
        .add_systems(
            PreUpdate,
            (
                choose_quality,
                scene_quality::apply.run_if(resource_changed::<SceneQuality>),
            )
                .chain(),
        )
        .add_systems(Last, observe.after(CrowdSystems::Measure));
}

fn choose_quality(
    mut state: ResMut<GpuGovernor>,
    mut quality: ResMut<SceneQuality>,
    mut tuning: ResMut<CrowdTuning>,
    mut info: ResMut<RenderInfo>,
) {
    let preset = Preset::choose(tuning.quality, state.adapter);
    let is_new = state.asked.replace(tuning.quality) != Some(tuning.quality);
    if is_new {
        let tolerated_wait = match state.adapter {
            DeviceType::Cpu => SOFTWARE_TOLERATED_WAIT,
            _ => TOLERATED_WAIT,
        };
        state.governor = (state.is_allowed && tuning.quality == Quality::Auto).then(|| {
            Governor::new(
                reductions::lowest_level(preset, state.adapter),
                tolerated_wait,
            )
        });
    }
    let level = state.is_allowed.then_some(state.level());
    if is_new || info.governor_level != level {
        let (in_force, lowered) = reductions::at_level(preset, state.adapter, state.level());
        quality.set_if_neq(in_force);
        (tuning.quality_in_force, tuning.quality_lowered) = (preset.quality(), lowered);
        info.governor_level = level;
    }
}

fn observe(
    mut state: ResMut<GpuGovernor>,
    mut limits: ResMut<CountLimits>,
    stats: Res<CrowdStats>,
    tuning: Res<CrowdTuning>,
    pipelines: Res<Pipelines>,
) {
    // While the count is paused, the limit is not kept up to date.
    let is_active = !state.is_frozen && !limits.is_paused;
    let mut frame = stats.frame;
    if state.adapter == DeviceType::Cpu {
        frame.render_wait = frame.total.saturating_sub(frame.crowd);
    }
    let mut governor = state.governor.as_mut().filter(|_| is_active);
    if let Some(governor) = governor.as_mut().filter(|_| pipelines.are_ready()) {
        let budget = Duration::from_secs_f64(tuning.target_fps.recip());
        governor.observe(&frame, stats.limit, budget);
    }
    limits.forbids_shrinking = governor.is_some_and(|governor| governor.is_lowering());
}

#[cfg(test)]
mod tests {
    use bevy_horsepower::Territory;

    use super::*;
    use crate::config::RunConfig;
    use crate::graphics::{Purpose, build_app};

    #[test]
    fn it_lowers_only_a_quality_that_is_auto() {
        // Each frame of this size would take this GPU 70 ms.
        let flags = "--simulate-gpu integrated --size 8192x8192 --horses 10";
        let config = RunConfig::from_args(flags, default());
        let mut app = build_app(&config, Purpose::Watch).unwrap();
        app.world_mut().spawn(DirectionalLight::default());
        (config.model).spawn_herd(app.world_mut(), Territory::disc(Vec2::ZERO), 1);
        app.finish();
        app.cleanup();
        let is_lowered = |app: &mut App| {
            app.update();
            *app.world().resource::<SceneQuality>() != Preset::Medium.scene_quality()
        };
        assert!((0..1000).any(|_| is_lowered(&mut app)));
        assert_ne!(app.world().resource::<CrowdTuning>().quality_lowered, "");

        app.world_mut().resource_mut::<CrowdTuning>().quality = Quality::Medium;
        assert!(!(0..30).any(|_| is_lowered(&mut app)));
    }
}
