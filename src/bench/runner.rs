//! Drives a benchmark from frame to frame.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_horsepower::{Crowd, CrowdStats, CrowdSystems, Headcount, state_hash};
use horsepower_conditions::KeepAwake;
use horsepower_records::{RunResult, Workload};

use super::fast_forward::FastForward;
use super::measurement::Measurement;
use super::plan::Plan;
use super::progress::{Progress, Step};
use crate::graphics::Pipelines;
use crate::run::{RenderInfo, ResultBuilder, RunEnd, RunMetadata, SimulatedFrame};

/// A new window may take this long to be shown.
const OPENING_TIME: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Shaders are compiling, or the window is opening.
    Waiting {
        since: Instant,
    },
    /// At this picture size, if there is one.
    Measuring {
        size: Option<UVec2>,
    },
    /// The untimed frame whose state is hashed.
    HashFrame,
    /// A long run was cut short, and reports the passes that it has.
    Stopped,
    Hidden,
}

#[derive(Resource)]
struct BenchRunner<P> {
    workload: Workload,
    plan: Plan,
    phase: Phase,
    measurement: Measurement,
    progress: P,
    _awake: KeepAwake,
}

pub fn add_to<P: Progress>(app: &mut App, workload: Workload, plan: Plan, progress: &P) {
    let cpus = app.world().resource::<RunMetadata>().cpus.clone();
    // A display that sleeps would hide the window.
    let keeps_display_on = app.world().contains_resource::<RenderInfo>();
    progress.show(Step::default());
    app.insert_resource(BenchRunner {
        workload,
        plan,
        phase: Phase::Waiting {
            since: Instant::now(),
        },
        measurement: Measurement::new(plan, cpus),
        progress: progress.clone(),
        _awake: KeepAwake::new(keeps_display_on),
    })
    .insert_resource(Headcount::Fixed(0))
    .add_message::<WindowCloseRequested>()
    .add_systems(
        Last,
        (
            stop_if_asked::<P>,
            finish::<P>.run_if(BenchRunner::<P>::is_done),
            advance::<P>,
            keep_result_so_far::<P>,
        )
            .chain()
            .distributive_run_if(RunEnd::is_running)
            .after(CrowdSystems::Measure),
    );
}

impl<P: Progress> BenchRunner<P> {
    fn is_done(runner: Res<Self>) -> bool {
        matches!(
            runner.phase,
            Phase::HashFrame | Phase::Stopped | Phase::Hidden
        )
    }

    fn result(&self, builder: &ResultBuilder) -> RunResult {
        let measurement = &self.measurement;
        builder.build(
            self.workload,
            measurement.drawn,
            measurement.cpus(),
            |setup| match self.phase {
                Phase::Hidden => RunResult::hidden(setup),
                _ => measurement.result(setup),
            },
        )
    }
}

fn stop_if_asked<P: Progress>(
    mut end: ResMut<RunEnd>,
    mut closings: MessageReader<WindowCloseRequested>,
    mut runner: ResMut<BenchRunner<P>>,
) {
    if !runner.progress.is_cancelled() && closings.read().count() == 0 {
        return;
    }
    if runner.measurement.passes().is_empty() {
        runner.progress.clear();
        end.fail(anyhow!("interrupted"));
    } else {
        runner.phase = Phase::Stopped;
    }
}

fn advance<P: Progress>(
    mut runner: ResMut<BenchRunner<P>>,
    mut headcount: ResMut<Headcount>,
    mut crowd: ResMut<Crowd>,
    stats: Res<CrowdStats>,
    simulated: Res<SimulatedFrame>,
    metadata: Res<RunMetadata>,
    pipelines: Option<Res<Pipelines>>,
    render: Option<Res<RenderInfo>>,
    fast_forward: Option<ResMut<FastForward>>,
) {
    let size_now = render.map(|render| render.size);
    let is_ready = pipelines.is_none_or(|pipelines| pipelines.are_ready());
    let passes_before = runner.measurement.passes().len();
    let has_passes = passes_before > 0;
    runner.phase = match runner.phase {
        Phase::Waiting { since } if stats.frame.hidden && since.elapsed() > OPENING_TIME => {
            Phase::Hidden
        }
        Phase::Waiting { .. } if stats.frame.hidden || !is_ready => {
            return runner.progress.show(Step::default());
        }
        Phase::Measuring { .. } if stats.frame.hidden && has_passes => Phase::Stopped,
        Phase::Measuring { .. } if stats.frame.hidden => Phase::Hidden,
        Phase::Measuring { .. } if fast_forward.as_ref().is_some_and(|it| it.is_on()) => {
            runner.measurement.observe_untimed(stats.frame.total);
            runner.phase
        }
        Phase::Measuring { size } if size == size_now => {
            runner.measurement.observe(&stats, *simulated);
            if runner.measurement.is_done() {
                Phase::HashFrame
            } else {
                runner.phase
            }
        }
        // A score is of one picture size, so it starts again if the window changes.
        Phase::Waiting { .. } | Phase::Measuring { .. } => {
            // A fresh herd, whose state does not depend on how long the wait was.
            crowd.set_changed();
            runner.measurement = Measurement::new(runner.plan, metadata.cpus.clone());
            Phase::Measuring { size: size_now }
        }
        Phase::HashFrame | Phase::Stopped | Phase::Hidden => return,
    };
    if let Some(mut fast_forward) = fast_forward {
        fast_forward.choose_next(runner.measurement.allows_untimed_frame());
    }
    if let Some(pass) = runner.measurement.passes().get(passes_before) {
        runner.progress.show_pass(passes_before + 1, pass);
    }
    runner.progress.show(runner.measurement.step());
    headcount.set_if_neq(Headcount::Fixed(runner.measurement.count()));
}

/// A lost adapter or Cmd-Q ends a run that draws without warning. Building a result takes time from
/// the frame, so it is done only after a pass, or when there are a quarter more frames.
fn keep_result_so_far<P: Progress>(
    runner: Res<BenchRunner<P>>,
    mut end: ResMut<RunEnd>,
    builder: ResultBuilder,
    _draws: If<Res<RenderInfo>>,
    mut kept: Local<(usize, usize)>,
) {
    let measurement = &runner.measurement;
    let (passes, frames) = (measurement.passes().len(), measurement.frames.len());
    let is_due = passes != kept.0 || passes == 0 && frames.abs_diff(kept.1) > kept.1 / 4;
    if !is_due {
        return;
    }
    *kept = (passes, frames);
    let mut result = runner.result(&builder);
    if passes == 0 {
        result.require_enough_frames(0);
    }
    end.set_result_so_far(result, measurement.frames.clone());
}

fn finish<P: Progress>(world: &mut World) -> Result {
    let is_fixed = matches!(world.resource::<BenchRunner<P>>().plan, Plan::Fixed { .. });
    let hash = is_fixed.then(|| state_hash(world)).flatten();
    Ok(world.run_system_cached_with(report::<P>, hash)?)
}

fn report<P: Progress>(
    In(hash): In<Option<u64>>,
    mut runner: ResMut<BenchRunner<P>>,
    mut end: ResMut<RunEnd>,
    builder: ResultBuilder,
) {
    runner.progress.clear();
    let mut result = runner.result(&builder);
    result.state_hash = hash.map(|hash| format!("{hash:016x}"));
    end.finish(result, std::mem::take(&mut runner.measurement.frames));
}
