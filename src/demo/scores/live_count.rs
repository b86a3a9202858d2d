//! Measures the live count: once for Record, and at each thread count for Sweep. It goes to the
//! wide view and the hour of scores, freezes the governor, and waits for a steady count.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{CountLimits, CrowdPool, CrowdTuning};
use horsepower_conditions::KeepAwake;
use horsepower_records::{Outcome, RunResult, Sweep};
use horsepower_settings::Tuning;

use super::scoreboard::{self, Report, Scoreboard};
use crate::config::HerdModel;
use crate::demo::live_result::LiveResult;
use crate::demo::recent_frames::SPAN;
use crate::graphics::GpuGovernor;
use crate::run::{RenderInfo, RunMetadata};
use crate::scene::ScoreHour;
use crate::scene::camera::{CameraMode, Director, MoveCamera};

/// The controller needs 3 s to find a count, which is then measured.
const MIN_TIME: Duration = Duration::from_secs(3).saturating_add(SPAN);
/// A count that is still moving after this long is taken as it is, and called unstable.
const MAX_TIME: Duration = Duration::from_secs(20);

/// It exists while the live count is being measured.
#[derive(Resource)]
pub struct LiveMeasurement {
    sweep: Option<SweepSteps>,
    /// A change to any of these three spoils the measurement.
    tuning: Tuning,
    size: UVec2,
    model: horsepower_records::Model,
    /// The time that this count has had in the wide view.
    time: Duration,
    is_cancelled: bool,
    _awake: KeepAwake,
}

struct SweepSteps {
    thread_counts: Vec<usize>,
    current: usize,
    /// The user's setting, which returns afterwards.
    threads_before: Option<usize>,
}

enum Step {
    Waiting,
    Cancelled,
    Spoilt,
    Measured(Box<RunResult>),
}

impl LiveMeasurement {
    /// From 0 to 1. It stands still while a count takes longer than the least time.
    pub(super) fn progress(&self) -> f32 {
        let of_step = self.time.div_duration_f32(MIN_TIME).min(1.0);
        self.sweep.as_ref().map_or(of_step, |steps| {
            (steps.current as f32 + of_step) / steps.thread_counts.len() as f32
        })
    }

    pub(super) fn cancel(&mut self) {
        self.is_cancelled = true;
    }

    pub(super) fn is_waiting_for_steady_count(&self) -> bool {
        self.time > MIN_TIME
    }

    /// The thread count that a sweep has reached, and its last.
    pub(super) fn sweep_threads(&self) -> Option<(usize, usize)> {
        let steps = self.sweep.as_ref()?;
        Some((
            steps.thread_counts[steps.current],
            *steps.thread_counts.last()?,
        ))
    }
}

pub(super) fn plugin(app: &mut App) {
    let advance = observe.pipe(act).run_if(resource_exists::<LiveMeasurement>);
    app.add_systems(Update, advance.before(MoveCamera));
}

pub(super) fn start_record(world: &mut World) {
    world.resource_mut::<Scoreboard>().sweep = None;
    start(world, None);
}

pub(super) fn start_sweep(world: &mut World) {
    let topology = world.resource::<CrowdPool>().topology();
    let (thread_counts, sweep) = (Sweep::thread_counts(topology), Sweep::new(topology));
    world.resource_mut::<Scoreboard>().sweep = Some(sweep);
    let threads_before = world
        .resource_mut::<CrowdTuning>()
        .threads
        .replace(thread_counts[0]);
    start(
        world,
        Some(SweepSteps {
            thread_counts,
            current: 0,
            threads_before,
        }),
    );
}

fn start(world: &mut World, sweep: Option<SweepSteps>) {
    // The laptop may have been unplugged since the launch.
    let mut metadata = world.resource_mut::<RunMetadata>();
    metadata.conditions = horsepower_conditions::detect(&metadata.cpus);
    world
        .resource_mut::<CameraMode>()
        .set_if_neq(CameraMode::Cinematic);
    world.resource_mut::<Director>().go_wide();
    world.insert_resource(ScoreHour);
    world.insert_resource(LiveMeasurement {
        sweep,
        tuning: Tuning::clone(world.resource::<CrowdTuning>()),
        size: world.resource::<RenderInfo>().size,
        model: world.resource::<HerdModel>().summary.clone(),
        time: Duration::ZERO,
        is_cancelled: false,
        _awake: KeepAwake::new(true),
    });
}

/// Ends the measurement, and puts back what it changed.
fn stop(world: &mut World, report: Option<Report>) {
    let Some(measurement) = world.remove_resource::<LiveMeasurement>() else {
        return;
    };
    world.remove_resource::<ScoreHour>();
    world.resource_mut::<GpuGovernor>().is_frozen = false;
    world.resource_mut::<Scoreboard>().report = report;
    let mut tuning = world.resource_mut::<CrowdTuning>();
    // If the user has moved the slider, it stays there.
    if let Some(steps) = measurement
        .sweep
        .filter(|_| tuning.threads == measurement.tuning.threads)
    {
        tuning.threads = steps.threads_before;
    }
}

fn observe(
    mut measurement: ResMut<LiveMeasurement>,
    mut governor: ResMut<GpuGovernor>,
    mut director: ResMut<Director>,
    mode: Res<CameraMode>,
    tuning: Res<CrowdTuning>,
    info: Res<RenderInfo>,
    model: Res<HerdModel>,
    limits: Res<CountLimits>,
    time: Res<Time<Real>>,
    live: LiveResult,
) -> Step {
    if measurement.is_cancelled {
        return Step::Cancelled;
    }
    if *mode != CameraMode::Cinematic
        || measurement.tuning != **tuning
        || measurement.size != info.size
        || measurement.model != model.summary
    {
        return Step::Spoilt;
    }
    director.stay_wide();
    // Just after the launch, the governor may still be looking for a quality that the GPU can hold.
    if director.is_wide() && !limits.forbids_shrinking {
        governor.is_frozen = true;
        measurement.time += time.delta();
    }
    if measurement.time < MIN_TIME {
        return Step::Waiting;
    }
    let (result, _) = live.build();
    let is_final = matches!(
        result.outcome,
        Outcome::Ok | Outcome::Capped | Outcome::Hidden
    );
    if is_final || measurement.time >= MAX_TIME {
        Step::Measured(Box::new(result))
    } else {
        Step::Waiting
    }
}

fn act(In(step): In<Step>, world: &mut World) {
    let is_sweep = world.resource::<LiveMeasurement>().sweep.is_some();
    match step {
        Step::Waiting => {}
        Step::Cancelled => stop(world, None),
        Step::Spoilt => {
            let report = Report::failure("The view or a setting changed during the measurement.");
            stop(world, Some(report));
        }
        Step::Measured(result) => {
            scoreboard::record(world, RunResult::clone(&result));
            if is_sweep && result.outcome != Outcome::Hidden {
                continue_sweep(world, *result);
            } else {
                stop(world, Some(Report::of_result("Live count", &result)));
            }
        }
    }
}

fn continue_sweep(world: &mut World, result: RunResult) {
    let measurement = world.resource_mut::<LiveMeasurement>().into_inner();
    let next = measurement.sweep.as_mut().and_then(|steps| {
        let next = *steps.thread_counts.get(steps.current + 1)?;
        steps.current += 1;
        Some(next)
    });
    if next.is_some() {
        (measurement.tuning.threads, measurement.time) = (next, Duration::ZERO);
        world.resource_mut::<CrowdTuning>().threads = next;
    }
    let Some(sweep) = &mut world.resource_mut::<Scoreboard>().into_inner().sweep else {
        return;
    };
    sweep.push(result);
    if next.is_none() {
        let sweep = sweep.clone();
        stop(world, Some(Report::of_sweep(&sweep)));
        scoreboard::save_sweep_card(world, sweep);
    }
}
