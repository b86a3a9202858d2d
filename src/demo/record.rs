//! The Record button: it goes to the wide view and the hour of scores, freezes the governor,
//! settles, and then measures.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{CrowdOverlay, CrowdTuning, Handoff, OverlayAction};
use horsepower_overlay::Action;
use horsepower_records::{DataDir, RunResult};
use horsepower_settings::Tuning;

use super::live_result::LiveResult;
use super::notice::notify;
use super::recent_frames::SPAN;
use crate::graphics::GpuGovernor;
use crate::run::RenderInfo;
use crate::scene::ScoreHour;
use crate::scene::camera::{CameraMode, Director, MoveCamera};
use crate::terminal::describe;

const RECORD: &str = "Record";

/// The controller needs this long to find a count.
const SETTLING_TIME: Duration = Duration::from_secs(3);

/// It exists while a score is being taken.
#[derive(Resource)]
struct Recording {
    tuning: Tuning,
    size: UVec2,
    time_wide: Duration,
}

pub fn plugin(app: &mut App) {
    let Some(mut overlay) = app.world_mut().get_resource_mut::<CrowdOverlay>() else {
        return;
    };
    overlay.add_button(
        RECORD,
        "Measure the count from the wide view, and add it to your scores",
    );
    app.add_systems(
        Update,
        (begin, measure.run_if(resource_exists::<Recording>))
            .chain()
            .before(MoveCamera),
    );
}

fn begin(
    mut commands: Commands,
    mut actions: MessageReader<OverlayAction>,
    mut overlay: ResMut<CrowdOverlay>,
    mut mode: ResMut<CameraMode>,
    mut director: ResMut<Director>,
    tuning: Res<CrowdTuning>,
    info: Res<RenderInfo>,
) {
    if !actions
        .read()
        .any(|action| **action == Action::Button(RECORD))
    {
        return;
    }
    if *mode == CameraMode::Game {
        overlay.notify("Not recorded. The count during a game is not a score.");
    } else if tuning.fixed_count.is_some() {
        overlay.notify("Not recorded. A fixed count is not a score.");
    } else {
        mode.set_if_neq(CameraMode::Cinematic);
        director.go_wide();
        commands.insert_resource(ScoreHour);
        commands.insert_resource(Recording {
            tuning: Tuning::clone(&tuning),
            size: info.size,
            time_wide: Duration::ZERO,
        });
    }
}

fn measure(
    mut commands: Commands,
    mut recording: ResMut<Recording>,
    mut overlay: ResMut<CrowdOverlay>,
    mut governor: ResMut<GpuGovernor>,
    mut director: ResMut<Director>,
    mode: Res<CameraMode>,
    tuning: Res<CrowdTuning>,
    info: Res<RenderInfo>,
    time: Res<Time<Real>>,
    handoff: Res<Handoff>,
    live: LiveResult,
) {
    director.stay_wide();
    if director.is_wide() {
        recording.time_wide += time.delta();
    }
    let left = (SETTLING_TIME + SPAN).saturating_sub(recording.time_wide);
    let is_disturbed = *mode != CameraMode::Cinematic
        || recording.tuning != **tuning
        || recording.size != info.size;
    governor.is_frozen = !is_disturbed && !left.is_zero();
    if governor.is_frozen {
        overlay.notify("Measuring. This takes a few seconds.");
        return;
    }
    commands.remove_resource::<Recording>();
    commands.remove_resource::<ScoreHour>();
    if is_disturbed {
        overlay.notify("Not recorded. The view or a setting changed.");
    } else {
        let (result, _) = live.build();
        let record = move || record(&result);
        handoff.run("record score", record, |notice, world| {
            notify(world, notice)
        });
    }
}

/// Returns a notice for the user.
fn record(result: &RunResult) -> String {
    let Some(horses) = result.score() else {
        return format!(
            "Not recorded. {}",
            result.outcome.caveat().unwrap_or_default()
        );
    };
    match DataDir::locate().and_then(|data| data.record(result)) {
        Ok(()) => format!("Recorded {horses} horses ({})", result.outcome),
        Err(error) => format!("Not recorded: {}", describe(error)),
    }
}
