//! Describes a run in its result. A JSON field is defined in `horsepower_records`, and set here.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_horsepower::{CrowdPool, CrowdSettings, CrowdStats, CrowdTuning, Drawn, Overrides};
use horsepower_budget::CpuReading;
use horsepower_records::{
    Adapter, Conditions, FrameSample, Machine, Rendered, RunResult, Settings, Setup, Workload,
};
use horsepower_settings::Tuning;
use horsepower_topology::CpuSet;

use crate::config::{HerdModel, SimulatedGpu};

/// The parts of a run's description that no other resource holds.
#[derive(Resource)]
pub struct RunMetadata {
    pub seed: u64,
    pub label: Option<String>,
    /// The CPUs that the run's jobs may use.
    pub cpus: CpuSet,
    pub conditions: Conditions,
}

/// It exists in a run that draws.
#[derive(Resource)]
pub struct RenderInfo {
    /// In physical pixels, as of the latest frame that had any.
    pub size: UVec2,
    pub adapter: Adapter,
    pub simulated: Option<SimulatedGpu>,
    /// How many steps the governor has lowered the quality by, in a run that has one.
    pub governor_level: Option<usize>,
}

/// The time that a simulated GPU was given for the latest frame.
#[derive(Resource, Clone, Copy, Default)]
pub struct SimulatedFrame(pub Duration);

/// What some frames drew, in all.
#[derive(Clone, Copy, Default)]
pub struct DrawnSum {
    frames: u32,
    animals: u64,
    far_animals: u64,
    triangles: u64,
    upload_bytes: u64,
    simulated: Duration,
}

impl DrawnSum {
    pub fn add(&mut self, drawn: &Drawn, simulated: SimulatedFrame) {
        self.frames += 1;
        self.animals += u64::from(drawn.animals);
        self.far_animals += u64::from(drawn.far_animals);
        self.triangles += drawn.triangles;
        self.upload_bytes += drawn.upload_bytes;
        self.simulated += simulated.0;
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
        cpus: CpuReading,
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
        result.set_interference(cpus.interference);
        let conditions = result.conditions.insert(self.metadata.conditions.clone());
        conditions.clock_mhz = cpus.clock_mhz.map(|mhz| mhz.round() as u32);
        if let Some(render) = &self.render {
            result.rendered = Some(Rendered {
                horses_drawn: drawn.mean(drawn.animals),
                triangles_drawn: drawn.mean(drawn.triangles),
                render_size: render.size.into(),
            });
            result.far_field = Some(self.settings.far_field.to_string());
            result.horses_far = Some(drawn.mean(drawn.far_animals));
            result.upload_bytes = Some(drawn.mean(drawn.upload_bytes));
            let simulated_ms = drawn.mean(drawn.simulated.as_micros() as u64) / 1e3;
            result.simulated_gpu_ms = render.simulated.map(|_| simulated_ms);
        }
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
        let render = self.render.as_deref();
        if let Some(level) = render.and_then(|render| render.governor_level) {
            settings = settings.work("governor", level);
        }
        if let Some(gpu) = render.and_then(|render| render.simulated) {
            settings = settings.work("simulated_gpu", gpu.name());
        }
        if self.model.overrides != Overrides::default() {
            // A result is shared and compared, so it leaves out the folders, as it does the model's.
            let mut overrides = self.model.overrides.clone();
            for file in &mut overrides.clip_files {
                *file = file.file_name().unwrap_or_default().into();
            }
            settings = settings.work("overrides", serde_json::json!(overrides));
        }
        settings
    }
}
