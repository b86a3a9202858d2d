//! Drives a benchmark from frame to frame: warm-up, then a fixed count or a search.

use bevy::prelude::*;
use bevy_horsepower::{Crowd, CrowdStats, CrowdSystems, Frame, Headcount, Limit, state_hash};
use horsepower_budget::{Effort, ScoreSearch};
use horsepower_records::{FrameSample, RunResult, Workload};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Ending, Witness, interrupted, sample};
use crate::graphics::Pipelines;

/// The herd is born in its steady state; these frames fill buffers and teach the pool its costs.
const WARM_UP_FRAMES: u32 = 5;

const PROGRESS_STEPS: u64 = 200;

/// What to measure.
pub enum Plan {
    Fixed {
        horses: u32,
        frames: u32,
        warm_up: u32,
    },
    Search(Box<ScoreSearch>),
}

impl Plan {
    pub fn fixed(horses: u32, frames: u32) -> Self {
        Self::Fixed {
            horses,
            frames,
            warm_up: WARM_UP_FRAMES,
        }
    }

    pub fn search(target_fps: f64, effort: Effort) -> Self {
        Self::Search(Box::new(ScoreSearch::new(
            target_fps,
            effort,
            Headcount::MAX,
        )))
    }

    fn count(&self) -> u32 {
        match self {
            Self::Fixed { horses, .. } => *horses,
            Self::Search(search) => search.count(),
        }
    }

    /// Takes in a frame, and says whether it counts.
    fn observe(&mut self, frame: &Frame) -> bool {
        match self {
            Self::Fixed { warm_up: 0, .. } => true,
            Self::Fixed { warm_up, .. } => {
                *warm_up -= 1;
                false
            }
            Self::Search(search) => {
                search.observe(frame.total);
                search.measuring()
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Shaders are compiling.
    Waiting,
    Measuring,
    /// The untimed frame whose state is hashed.
    Encore,
    Hidden,
}

#[derive(Resource)]
struct Meter {
    workload: Workload,
    plan: Plan,
    phase: Phase,
    frames: Vec<FrameSample>,
    /// The sum of the measured frames, and of the horses and triangles that they drew.
    sum: Frame,
    drawn: [u64; 2],
    overflowed: bool,
    progress: ProgressBar,
}

pub fn add_meter(app: &mut App, workload: Workload, plan: Plan) {
    let style = ProgressStyle::with_template("{bar:32} {percent:>3}%  {msg}")
        .expect("the template is valid");
    let meter = Meter {
        workload,
        plan,
        phase: Phase::Waiting,
        frames: Vec::with_capacity(1 << 12),
        sum: default(),
        drawn: [0; 2],
        overflowed: false,
        progress: ProgressBar::new(PROGRESS_STEPS).with_style(style),
    };
    app.insert_resource(meter)
        .insert_resource(Headcount::Fixed(0))
        .add_systems(
            Last,
            (finish.run_if(Meter::is_done), measure)
                .chain()
                .run_if(Ending::is_far_off)
                .after(CrowdSystems::Measure),
        );
}

impl Meter {
    fn is_done(meter: Res<Self>) -> bool {
        matches!(meter.phase, Phase::Encore | Phase::Hidden)
    }

    fn observe(&mut self, stats: &CrowdStats) {
        if self.plan.observe(&stats.frame) {
            self.frames.push(sample(stats));
            self.sum.total += stats.frame.total;
            self.sum.crowd += stats.frame.crowd;
            self.sum.upload += stats.frame.upload;
            self.sum.render_wait += stats.frame.render_wait;
            self.drawn[0] += u64::from(stats.drawn.animals);
            self.drawn[1] += stats.drawn.triangles;
            self.overflowed |= stats.frame.cap.is_some_and(|cap| cap < stats.frame.count);
        }
        let (progress, is_over) = match &self.plan {
            &Plan::Fixed { frames, .. } => (
                self.frames.len() as f64 / f64::from(frames),
                self.frames.len() == frames as usize,
            ),
            Plan::Search(search) => (search.progress(), search.finish().is_some()),
        };
        self.progress
            .set_position((progress * PROGRESS_STEPS as f64) as u64);
        if stats.frame.hidden {
            self.phase = Phase::Hidden;
        } else if is_over {
            self.phase = Phase::Encore;
        }
    }
}

fn measure(
    mut meter: ResMut<Meter>,
    mut headcount: ResMut<Headcount>,
    mut crowd: ResMut<Crowd>,
    mut exit: MessageWriter<AppExit>,
    stats: Res<CrowdStats>,
    pipelines: Option<Res<Pipelines>>,
) {
    if interrupted() {
        meter.progress.finish_and_clear();
        exit.write(AppExit::error());
    }
    match meter.phase {
        Phase::Waiting if stats.frame.hidden => meter.phase = Phase::Hidden,
        Phase::Waiting if pipelines.is_none_or(|pipelines| pipelines.are_ready()) => {
            // A fresh herd, whose state does not depend on how long the wait was.
            crowd.set_changed();
            meter.phase = Phase::Measuring;
        }
        Phase::Measuring => meter.observe(&stats),
        _ => return,
    }
    let count = meter.plan.count();
    if headcount.set_if_neq(Headcount::Fixed(count)) {
        meter.progress.set_message(format!("{count} horses"));
    }
}

fn finish(world: &mut World) -> Result {
    let is_fixed = matches!(world.resource::<Meter>().plan, Plan::Fixed { .. });
    let hash = is_fixed.then(|| state_hash(world)).flatten();
    Ok(world.run_system_cached_with(report, hash)?)
}

fn report(
    In(hash): In<Option<u64>>,
    mut meter: ResMut<Meter>,
    mut ending: ResMut<Ending>,
    witness: Witness,
) {
    meter.progress.finish_and_clear();
    let frames = std::mem::take(&mut meter.frames);
    let mut result = witness.testify(
        meter.workload,
        frames.len(),
        meter.drawn,
        |setup| match &meter.plan {
            _ if meter.phase == Phase::Hidden => RunResult::hidden(setup),
            Plan::Fixed { horses, .. } => RunResult::fixed(setup, *horses, &frames),
            Plan::Search(search) => RunResult::scored(
                setup,
                &search.finish().expect("the search is over"),
                &frames,
            ),
        },
    );
    result.state_hash = hash.map(|hash| format!("{hash:016x}"));
    if meter.overflowed {
        result.limited_by = Limit::Cap;
    } else if result.limited_by != Limit::Cap {
        result.limited_by = Limit::of(&meter.sum);
    }
    ending.begin(result, frames);
}
