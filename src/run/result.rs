//! Describes a run in its result. A JSON field is defined in `horsepower_records`, and set here.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_horsepower::{CrowdPool, CrowdSettings, CrowdStats, CrowdTuning, Drawn, Overrides};
use horsepower_records::{
    Adapter, FrameSample, Machine, Rendered, RunResult, Settings, Setup, Workload,
};
use horsepower_settings::Tuning;

use crate::config::HerdModel;

/// The parts of a run's description that no other resource holds.
#[derive(Resource)]
pub struct RunMetadata {
    pub seed: u64,
    pub label: Option<String>,
}

/// It exists in a run that draws.
#[derive(Resource)]
pub struct RenderInfo {
    /// In physical pixels, as of the latest frame that had any.
    pub size: UVec2,
    pub adapter: Adapter,
}

/// What some frames drew, in all.
#[derive(Clone, Copy, Default)]
pub struct DrawnSum {
    frames: u32,
    animals: u64,
    triangles: u64,
}

impl DrawnSum {
    pub fn add(&mut self, drawn: &Drawn) {
        self.frames += 1;
        self.animals += u64::from(drawn.animals);
        self.triangles += drawn.triangles;
    }

    fn mean(&self, sum: u64) -> f64 {
        sum as f64 / f64::from(self.frames.max(1))
    }
}

pub fn frame_sample(stats: &CrowdStats) -> FrameSample {
    FrameSample {
        horses: stats.frame.count,
        total: stats.frame.total,
        herd: stats.herd_time,
        animate: stats.animate_time,
        serial: stats.serial_time,
    }
}

/// Describes the run as it is now, after any tuning in the overlay.
#[derive(SystemParam)]
pub struct ResultBuilder<'w> {
    metadata: Res<'w, RunMetadata>,
    tuning: Res<'w, CrowdTuning>,
    settings: Res<'w, CrowdSettings>,
    pool: Res<'w, CrowdPool>,
    model: Res<'w, HerdModel>,
    render: Option<Res<'w, RenderInfo>>,
}

impl ResultBuilder<'_> {
    /// `measure` adds the measurements to the run's description.
    pub fn build(
        &self,
        workload: Workload,
        drawn: DrawnSum,
        measure: impl FnOnce(Setup) -> RunResult,
    ) -> RunResult {
        let mut result = measure(Setup {
            workload,
            target_fps: self.tuning.target_fps,
            threads: self.pool.threads(),
            kernel: self.settings.kernel.name().into(),
            model: self.model.summary.clone(),
            settings: self.settings(),
            debug_build: cfg!(debug_assertions),
            machine: Machine::of(self.pool.topology()),
            adapter: self.render.as_ref().map(|render| render.adapter.clone()),
        });
        result.label.clone_from(&self.metadata.label);
        result.rendered = self.render.as_ref().map(|render| Rendered {
            horses_drawn: drawn.mean(drawn.animals),
            triangles_drawn: drawn.mean(drawn.triangles),
            render_size: render.size.into(),
        });
        result
    }

    fn settings(&self) -> Settings {
        let mut in_force = Tuning::clone(&self.tuning);
        in_force.quality = self.tuning.quality_in_force;
        in_force.slow_worker = self.pool.settings().slow_worker;

        let mut settings = Settings::default().tuning("seed", self.metadata.seed);
        for entry in in_force.result_entries(self.render.is_some()) {
            settings = if entry.changes_work {
                settings.work(entry.key, entry.value)
            } else {
                settings.tuning(entry.key, entry.value)
            };
        }
        if self.model.overrides != Overrides::default() {
            settings = settings.work("overrides", serde_json::json!(self.model.overrides));
        }
        settings
    }
}
