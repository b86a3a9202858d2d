//! The demo's last five seconds, which are its result when it ends or is recorded.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowCloseRequested;
use bevy_horsepower::{
    CrowdOverlay, CrowdStats, CrowdSystems, Drawn, Handoff, Headcount, OverlayAction,
};
use horsepower_overlay::Action;
use horsepower_records::{FrameSample, Home, RunResult, Workload};

use super::notify;
use crate::run::{Ending, Witness, interrupted, sample};

const LIVE: Workload = Workload::Live(1);
const SPAN: Duration = Duration::from_secs(5);
const RECORD: &str = "Record";

/// The system that may begin the [`Ending`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ends;

#[derive(Resource, Default)]
struct Recent {
    frames: VecDeque<Moment>,
    span: Duration,
}

struct Moment {
    sample: FrameSample,
    drawn: Drawn,
    hidden: bool,
}

/// How long the demo runs, if it ends by itself.
#[derive(Resource)]
struct Length(Option<Duration>);

pub fn add_to(app: &mut App, length: Option<Duration>) {
    app.init_resource::<Recent>()
        .insert_resource(Length(length))
        .add_systems(
            Last,
            (note, end.in_set(Ends))
                .chain()
                .run_if(Ending::is_far_off)
                .after(CrowdSystems::Measure),
        );
    if let Some(mut overlay) = app.world_mut().get_resource_mut::<CrowdOverlay>() {
        overlay.add_button(
            RECORD,
            "Add the count of the last five seconds to your scores",
        );
        app.add_systems(Update, record);
    }
}

fn note(mut recent: ResMut<Recent>, stats: Res<CrowdStats>) {
    let Recent { frames, span } = &mut *recent;
    frames.push_back(Moment {
        sample: sample(&stats),
        drawn: stats.drawn,
        hidden: stats.frame.hidden,
    });
    *span += stats.frame.total;
    while *span > SPAN && frames.len() > 1 {
        *span -= frames
            .pop_front()
            .map_or(Duration::ZERO, |oldest| oldest.sample.total);
    }
}

#[derive(SystemParam)]
struct Verdict<'w> {
    recent: Res<'w, Recent>,
    stats: Res<'w, CrowdStats>,
    headcount: Res<'w, Headcount>,
    witness: Witness<'w>,
}

impl Verdict<'_> {
    fn result(&self) -> (RunResult, Vec<FrameSample>) {
        let moments = &self.recent.frames;
        let frames: Vec<_> = moments.iter().map(|moment| moment.sample).collect();
        let animals = moments
            .iter()
            .map(|moment| u64::from(moment.drawn.animals))
            .sum();
        let triangles = moments.iter().map(|moment| moment.drawn.triangles).sum();
        let mut result =
            self.witness.testify(
                LIVE,
                frames.len(),
                [animals, triangles],
                |setup| match *self.headcount {
                    _ if moments.iter().any(|moment| moment.hidden) => RunResult::hidden(setup),
                    Headcount::Fixed(horses) => RunResult::fixed(setup, horses, &frames),
                    _ => RunResult::live(setup, &frames, self.stats.limit, self.stats.shortfall),
                },
            );
        result.limited_by = self.stats.limit;
        (result, frames)
    }
}

fn end(
    mut ending: ResMut<Ending>,
    mut closings: MessageReader<WindowCloseRequested>,
    length: Res<Length>,
    time: Res<Time<Real>>,
    verdict: Verdict,
) {
    if closings.read().count() > 0
        || interrupted()
        || length.0.is_some_and(|length| time.elapsed() >= length)
    {
        let (result, frames) = verdict.result();
        ending.begin(result, frames);
    }
}

fn record(mut actions: MessageReader<OverlayAction>, verdict: Verdict, handoff: Res<Handoff>) {
    if actions
        .read()
        .any(|action| **action == Action::Button(RECORD))
    {
        let (result, _) = verdict.result();
        let write = move || match result.score() {
            None => {
                "Nothing to record: only a count that the controller holds is a score".to_owned()
            }
            Some(horses) => match Home::locate().and_then(|home| home.record(&result)) {
                Ok(()) => format!("Recorded {horses} horses ({})", result.outcome),
                Err(error) => format!("Not recorded: {:#}", anyhow::Error::from(error)),
            },
        };
        handoff.run("record score", write, |notice, world| notify(world, notice));
    }
}
