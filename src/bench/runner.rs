//! Drives a benchmark from frame to frame.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_horsepower::{Crowd, CrowdStats, CrowdSystems, Headcount, state_hash};
use horsepower_records::{RunResult, Workload};

use super::plan::{Measurement, Plan};
use super::progress::Progress;
use crate::graphics::Pipelines;
use crate::run::{RenderInfo, ResultBuilder, RunEnd, SimulatedFrame};
use crate::terminal::is_interrupted;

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
    Hidden,
}

#[derive(Resource)]
struct BenchRunner {
    workload: Workload,
    plan: Plan,
    phase: Phase,
    measurement: Measurement,
    progress: Progress,
}

pub fn add_to(app: &mut App, workload: Workload, plan: Plan) {
    app.insert_resource(BenchRunner {
        workload,
        plan,
        phase: Phase::Waiting {
            since: Instant::now(),
        },
        measurement: Measurement::new(plan),
        progress: Progress::new(),
    })
    .insert_resource(Headcount::Fixed(0))
    .add_message::<WindowCloseRequested>()
    .add_systems(
        Last,
        (stop_if_asked, finish.run_if(BenchRunner::is_done), advance)
            .chain()
            .distributive_run_if(RunEnd::is_running)
            .after(CrowdSystems::Measure),
    );
}

impl BenchRunner {
    fn is_done(runner: Res<Self>) -> bool {
        matches!(runner.phase, Phase::HashFrame | Phase::Hidden)
    }
}

fn stop_if_asked(
    mut end: ResMut<RunEnd>,
    mut closings: MessageReader<WindowCloseRequested>,
    runner: Res<BenchRunner>,
) {
    if is_interrupted() || closings.read().count() > 0 {
        runner.progress.clear();
        end.fail(anyhow!("interrupted"));
    }
}

fn advance(
    mut runner: ResMut<BenchRunner>,
    mut headcount: ResMut<Headcount>,
    mut crowd: ResMut<Crowd>,
    stats: Res<CrowdStats>,
    simulated: Res<SimulatedFrame>,
    pipelines: Option<Res<Pipelines>>,
    render: Option<Res<RenderInfo>>,
) {
    let size_now = render.map(|render| render.size);
    let is_ready = pipelines.is_none_or(|pipelines| pipelines.are_ready());
    runner.phase = match runner.phase {
        Phase::Waiting { since } if stats.frame.hidden && since.elapsed() > OPENING_TIME => {
            Phase::Hidden
        }
        Phase::Waiting { .. } if stats.frame.hidden || !is_ready => {
            return runner.progress.show(0.0, None);
        }
        Phase::Measuring { .. } if stats.frame.hidden => Phase::Hidden,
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
            runner.measurement = Measurement::new(runner.plan);
            Phase::Measuring { size: size_now }
        }
        Phase::HashFrame | Phase::Hidden => return,
    };
    let (share, count) = (runner.measurement.progress(), runner.measurement.count());
    runner.progress.show(share, Some(count));
    headcount.set_if_neq(Headcount::Fixed(count));
}

fn finish(world: &mut World) -> Result {
    let is_fixed = matches!(world.resource::<BenchRunner>().plan, Plan::Fixed { .. });
    let hash = is_fixed.then(|| state_hash(world)).flatten();
    Ok(world.run_system_cached_with(report, hash)?)
}

fn report(
    In(hash): In<Option<u64>>,
    mut runner: ResMut<BenchRunner>,
    mut end: ResMut<RunEnd>,
    builder: ResultBuilder,
) {
    runner.progress.clear();
    let measurement = &runner.measurement;
    let mut result = builder.build(runner.workload, measurement.drawn, |setup| {
        if runner.phase == Phase::Hidden {
            RunResult::hidden(setup)
        } else {
            measurement.result(setup)
        }
    });
    result.state_hash = hash.map(|hash| format!("{hash:016x}"));
    end.finish(result, std::mem::take(&mut runner.measurement.frames));
}
