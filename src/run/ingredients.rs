//! What a run is made from, and how it describes itself in a result.

use anyhow::Result;
use bevy::app::{TaskPoolOptions, TaskPoolPlugin, TaskPoolThreadAssignmentPolicy};
use bevy::ecs::schedule::{Schedules, SingleThreadedExecutor};
use bevy::ecs::system::SystemParam;
use bevy::prelude::{App, First, Res, Resource, World};
use bevy_horsepower::{
    CrowdPlugin, CrowdPool, CrowdProfiler, CrowdSettings, CrowdStats, CrowdTuning, Overrides, Pool,
};
use horsepower_overlay::Tuning;
use horsepower_records::{FrameSample, Machine, Rendered, RunResult, Settings, Setup, Workload};
use horsepower_topology::Topology;

use crate::cli::{HerdFlags, RunFlags, bad_usage};
use crate::graphics::{Canvas, Preset};
use crate::steed::Steed;

pub struct Ingredients {
    pub tuning: Tuning,
    pub topology: Topology,
    pub steed: Steed,
    pub seed: u64,
    pub label: Option<String>,
    trace: bool,
}

/// The parts of a run's description that no other resource holds.
#[derive(Resource)]
pub struct Heading {
    pub seed: u64,
    label: Option<String>,
}

impl Ingredients {
    pub fn gather(tuning: Tuning, herd: &HerdFlags) -> Result<Self> {
        let steed = Steed::load(herd.model.as_deref(), herd.overrides.overrides())?;
        Ok(Self {
            tuning,
            topology: Topology::detect(),
            steed,
            seed: herd.seed,
            label: None,
            trace: false,
        })
    }

    pub fn for_run(flags: &RunFlags, base: Tuning) -> Result<Self> {
        let gathered = Self::gather(flags.tune(base), &flags.herd)?;
        let mut settings = gathered.tuning.pool_settings(&gathered.topology);
        settings.slow_worker = flags.tuning.slow_worker;
        settings.validate().map_err(bad_usage)?;
        Ok(Self {
            label: flags.keeping.label.clone(),
            trace: flags.trace.is_some(),
            ..gathered
        })
    }

    /// Adds the crowd's plugin and settings. The herd itself is the caller's to turn out.
    pub fn add_to(&self, app: &mut App) {
        let pool = Pool::new(
            self.topology.clone(),
            self.tuning.pool_settings(&self.topology),
        );
        let tuning = CrowdTuning::from(self.tuning.clone());
        let mut settings = CrowdSettings::default();
        tuning.configure(&mut settings);
        app.insert_resource(CrowdPool::from(
            pool.expect("flags and stored settings are checked as they are read"),
        ))
        .insert_resource(settings)
        .insert_resource(tuning.headcount())
        .insert_resource(tuning)
        .insert_resource(self.steed.clone())
        .insert_resource(Heading {
            seed: self.seed,
            label: self.label.clone(),
        })
        .add_plugins((CrowdPlugin, super::ending::plugin))
        .add_systems(First, place_main_thread);
        if self.trace {
            let mut profiler = CrowdProfiler::default();
            profiler.start_capture();
            app.insert_resource(profiler);
        }
    }
}

/// An exclusive system always runs on its schedule's own thread.
fn place_main_thread(world: &mut World) {
    world.resource::<CrowdPool>().place_main_thread();
}

/// Bevy's own pools cannot be resized, so they get a thread each and leave the cores to ours.
pub fn share_threads() -> TaskPoolPlugin {
    let one = || TaskPoolThreadAssignmentPolicy {
        min_threads: 1,
        max_threads: 1,
        percent: 0.0,
        on_thread_spawn: None,
        on_thread_destroy: None,
    };
    let task_pool_options = TaskPoolOptions {
        io: one(),
        async_compute: one(),
        compute: one(),
        ..Default::default()
    };
    TaskPoolPlugin { task_pool_options }
}

/// Bevy's systems are few and small here: waking a thread for one costs more than running it.
pub fn stay_on_one_thread(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

pub fn sample(stats: &CrowdStats) -> FrameSample {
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
pub struct Witness<'w> {
    heading: Res<'w, Heading>,
    tuning: Res<'w, CrowdTuning>,
    settings: Res<'w, CrowdSettings>,
    pool: Res<'w, CrowdPool>,
    steed: Res<'w, Steed>,
    preset: Option<Res<'w, Preset>>,
    canvas: Option<Res<'w, Canvas>>,
}

impl Witness<'_> {
    /// Makes a result with `make`, from `frames` that drew `drawn` horses and triangles in all.
    pub fn testify(
        &self,
        workload: Workload,
        frames: usize,
        drawn: [u64; 2],
        make: impl FnOnce(Setup) -> RunResult,
    ) -> RunResult {
        let mut result = make(self.setup(workload));
        let [horses_drawn, triangles_drawn] = drawn.map(|sum| sum as f64 / frames.max(1) as f64);
        result.label.clone_from(&self.heading.label);
        result.rendered = self.canvas.as_ref().map(|canvas| Rendered {
            horses_drawn,
            triangles_drawn,
            render_size: canvas.size.into(),
        });
        result
    }

    fn setup(&self, workload: Workload) -> Setup {
        let tuning = &self.tuning;
        let mut settings = Settings::default()
            .work("skinning", tuning.skinning)
            .tuning("seed", self.heading.seed)
            .tuning("placement", tuning.placement)
            .tuning("critical_placement", tuning.critical_placement)
            .tuning("job_us", tuning.job_time_us);
        if let Some(slow_worker) = self.pool.settings().slow_worker {
            settings = settings.tuning("slow_worker", slow_worker);
        }
        if tuning.spikes > 0.0 {
            settings = settings.tuning("spikes", tuning.spikes);
        }
        if let Some(preset) = &self.preset {
            settings = settings
                .work("quality", preset.quality())
                .work("full_detail", tuning.full_detail);
        }
        if self.steed.overrides != Overrides::default() {
            settings = settings.work("overrides", serde_json::json!(self.steed.overrides));
        }
        Setup {
            workload,
            target_fps: tuning.target_fps,
            threads: self.pool.threads(),
            kernel: self.settings.kernel.name().into(),
            model: self.steed.summary.clone(),
            settings,
            debug_build: cfg!(debug_assertions),
            machine: Machine::of(self.pool.topology()),
            adapter: self.canvas.as_ref().map(|canvas| canvas.adapter.clone()),
        }
    }
}
