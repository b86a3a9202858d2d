//! `bench --single` from the window. It runs in an app of its own, on another thread, while the
//! demo's herd is paused.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use horsepower_budget::Effort;
use horsepower_conditions::KeepAwake;
use horsepower_records::RunResult;

use super::scoreboard::{self, Report, Scoreboard};
use crate::bench::{Plan, Progress, SingleScore, Step, cpu_app};
use crate::config::RunConfig;
use crate::demo::pause;
use crate::run::{RunMetadata, run_app};
use crate::terminal::describe;

/// It exists while the CPU score is being measured.
#[derive(Resource)]
pub struct CpuScoreRun {
    pub progress: SharedProgress,
    thread: JoinHandle<Result<RunResult>>,
    _awake: KeepAwake,
}

/// Written by the benchmark's thread, and read by the window's.
#[derive(Clone, Default)]
pub struct SharedProgress(Arc<ProgressState>);

#[derive(Default)]
struct ProgressState {
    step: Mutex<Step>,
    uses_all_threads: AtomicBool,
    is_cancelled: AtomicBool,
}

impl SharedProgress {
    pub fn step(&self) -> Step {
        *self.0.step.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the score of one thread is done.
    pub fn uses_all_threads(&self) -> bool {
        self.0.uses_all_threads.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }
}

impl Progress for SharedProgress {
    fn show(&self, step: Step) {
        *self.0.step.lock().unwrap_or_else(PoisonError::into_inner) = step;
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }
}

pub fn plugin(app: &mut App) {
    let has_ended = |run: Option<Res<CpuScoreRun>>| run.is_some_and(|run| run.thread.is_finished());
    app.add_systems(First, finish.run_if(has_ended));
}

pub fn start(world: &mut World, effort: Effort) {
    let progress = SharedProgress::default();
    let (shared, label) = (
        progress.clone(),
        world.resource::<RunMetadata>().label.clone(),
    );
    let builder = thread::Builder::new().name("cpu score".into());
    let mut scoreboard = world.resource_mut::<Scoreboard>();
    scoreboard.sweep = None;
    match builder.spawn(move || measure(effort, label, &shared)) {
        Ok(thread) => {
            let _awake = KeepAwake::new(true);
            world.insert_resource(CpuScoreRun {
                progress,
                thread,
                _awake,
            });
            pause::pause(world);
        }
        Err(error) => scoreboard.report = Some(Report::failure(describe(error))),
    }
}

/// The overlay's settings play no part, so that every CPU score measures the same thing.
fn measure(effort: Effort, label: Option<String>, progress: &SharedProgress) -> Result<RunResult> {
    let config = RunConfig {
        label,
        ..RunConfig::standard()?
    };
    let target_fps = config.tuning.target_fps;
    let plan = Plan::Search { target_fps, effort };
    let single = SingleScore::measure(&config, plan, progress)?;
    progress.show(Step::default());
    progress.0.uses_all_threads.store(true, Relaxed);
    let mut result = run_app(cpu_app(&config, plan, progress)?, |output| output)?.result;
    single.add_to(&mut result);
    Ok(result)
}

fn finish(world: &mut World) {
    let Some(run) = world.remove_resource::<CpuScoreRun>() else {
        return;
    };
    pause::resume(world);
    let ended = (run.thread.join()).unwrap_or_else(|_| Err(anyhow!("the benchmark crashed")));
    world.resource_mut::<Scoreboard>().report = match ended {
        Ok(result) => {
            scoreboard::record(world, result.clone());
            scoreboard::save_result_card(world, result.clone());
            Some(Report::of_result("CPU score", &result))
        }
        Err(_) if run.progress.is_cancelled() => None,
        Err(error) => Some(Report::failure(describe(error))),
    };
}
