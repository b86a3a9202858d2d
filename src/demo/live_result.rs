//! The demo's result, from its latest frames.

use std::io;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_horsepower::{CrowdPool, CrowdStats, CrowdSystems, Headcount};
use horsepower_records::{FrameSample, RunResult};

use super::pause::Paused;
use super::recent_cpus::RecentCpus;
use super::recent_frames::{RecentFrame, RecentFrames};
use crate::graphics::Pipelines;
use crate::play::Session;
use crate::run::workload_names::{GAME, LIVE};
use crate::run::{DrawnSum, ResultBuilder, RunEnd, SimulatedFrame, frame_sample};
use crate::scene::camera::Director;
use crate::terminal::is_interrupted;

/// A run that ends by itself makes for the wide view this long before, so that its result is of that.
const WIDE_BEFORE_END: Duration = Duration::from_secs(13);

/// The result of a run that is cut short, as by Cmd-Q, is at most this old.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

/// How long the demo runs, if it ends by itself.
#[derive(Resource)]
struct Length(Option<Duration>);

pub fn add_to(app: &mut App, length: Option<Duration>) -> io::Result<()> {
    // Those of every thread count that the user may choose, and of the renderer.
    let cpus = app.world().resource::<CrowdPool>().topology().all_cpus();
    app.init_resource::<RecentFrames>()
        .insert_resource(RecentCpus::watch(cpus)?)
        .insert_resource(Length(length))
        .add_systems(
            Last,
            (
                push_frame.run_if(not(resource_exists::<Paused>)),
                RecentCpus::receive,
                update_result,
            )
                .chain()
                .run_if(RunEnd::is_running)
                .after(CrowdSystems::Measure),
        );
    Ok(())
}

fn push_frame(
    mut recent: ResMut<RecentFrames>,
    stats: Res<CrowdStats>,
    simulated: Res<SimulatedFrame>,
    pipelines: Res<Pipelines>,
    game: Option<Res<Session>>,
) {
    recent.push(RecentFrame {
        sample: frame_sample(&stats),
        drawn: stats.drawn,
        simulated: *simulated,
        is_hidden: stats.frame.hidden,
        is_complete: pipelines.are_ready(),
        is_in_game: game.is_some(),
    });
}

#[derive(SystemParam)]
pub struct LiveResult<'w> {
    recent: Res<'w, RecentFrames>,
    cpus: Res<'w, RecentCpus>,
    stats: Res<'w, CrowdStats>,
    headcount: Res<'w, Headcount>,
    builder: ResultBuilder<'w>,
}

impl LiveResult<'_> {
    pub fn build(&self) -> (RunResult, Vec<FrameSample>) {
        let (recent, stats) = (&self.recent, &self.stats);
        let any = |holds: fn(&RecentFrame) -> bool| recent.iter().any(holds);
        let frames: Vec<_> = recent.iter().map(|frame| frame.sample).collect();
        let mut drawn = DrawnSum::default();
        recent
            .iter()
            .for_each(|frame| drawn.add(&frame.drawn, frame.simulated));

        let workload = if any(|frame| frame.is_in_game) {
            GAME
        } else {
            LIVE
        };
        let mut result = self
            .builder
            .build(workload, drawn, self.cpus.mean(), |setup| {
                match *self.headcount {
                    _ if any(|frame| frame.is_hidden) => RunResult::hidden(setup),
                    Headcount::Fixed(horses) => {
                        let horses = horses.min(stats.memory_cap.unwrap_or(horses));
                        RunResult::fixed(setup, horses, &frames)
                    }
                    _ => RunResult::live(setup, &frames, stats.limit, stats.shortfall),
                }
            });
        result.limited_by = stats.limit;
        if any(|frame| frame.drawn.dropped > 0) {
            result.mark_partly_drawn();
        }
        result.require_enough_frames(recent.iter().filter(|frame| frame.is_complete).count());
        (result, frames)
    }
}

fn update_result(
    mut end: ResMut<RunEnd>,
    mut closings: MessageReader<WindowCloseRequested>,
    mut is_closing: Local<bool>,
    mut next_refresh: Local<Duration>,
    mut director: ResMut<Director>,
    length: Res<Length>,
    time: Res<Time<Real>>,
    live: LiveResult,
) {
    let now = time.elapsed();
    *is_closing |= closings.read().count() > 0;
    if length
        .0
        .is_some_and(|length| now + WIDE_BEFORE_END >= length)
    {
        director.stay_wide();
    }
    if live.recent.is_empty() {
        return;
    }
    if *is_closing || is_interrupted() || length.0.is_some_and(|length| now >= length) {
        let (result, frames) = live.build();
        end.finish(result, frames);
    } else if now >= *next_refresh {
        *next_refresh = now + REFRESH_INTERVAL;
        let (result, frames) = live.build();
        end.set_result_so_far(result, frames);
    }
}
