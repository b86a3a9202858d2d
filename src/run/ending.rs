//! How a run ends: its result waits for a screenshot, and then leaves the app.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};
use bevy::prelude::{App, AppExit, MessageWriter, Res, ResMut, Resource, Update};
use bevy_horsepower::{CrowdPool, CrowdProfiler};
use horsepower_profile::Trace;
use horsepower_records::{FrameSample, RunResult};

use crate::graphics::{Photographer, Picture};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// All that a run leaves.
pub struct Conclusion {
    pub result: RunResult,
    pub frames: Vec<FrameSample>,
    pub trace: Option<Trace>,
    pub picture: Option<Picture>,
}

#[derive(Resource, Default)]
pub struct Ending {
    begun: bool,
    conclusion: Option<Conclusion>,
}

impl Ending {
    pub fn begin(&mut self, result: RunResult, frames: Vec<FrameSample>) {
        self.begun = true;
        self.conclusion = Some(Conclusion {
            result,
            frames,
            trace: None,
            picture: None,
        });
    }

    pub fn is_far_off(ending: Res<Self>) -> bool {
        !ending.begun
    }
}

/// A window's event loop consumes the app, so the conclusion leaves by a channel.
#[derive(Resource)]
struct Outbox(Sender<Conclusion>);

/// Whether the user has pressed Ctrl-C.
pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Runs the app to its end.
pub fn conclude(mut app: App) -> Result<Conclusion> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler Ctrl-C still ends the program, and no file is left half written.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Relaxed) {
                std::process::exit(1);
            }
        });
    });
    let (sender, receiver) = mpsc::channel();
    let pool = app.world().resource::<CrowdPool>().clone();
    super::stay_on_one_thread(app.world_mut());
    app.insert_resource(Outbox(sender)).run();
    pool.wait_for_background();
    receiver.try_recv().ok().context(if interrupted() {
        "interrupted"
    } else {
        "the run ended before it had a result"
    })
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ending>().add_systems(Update, leave);
}

fn leave(
    mut ending: ResMut<Ending>,
    mut exit: MessageWriter<AppExit>,
    photographer: Option<ResMut<Photographer>>,
    profiler: Option<ResMut<CrowdProfiler>>,
    outbox: Res<Outbox>,
) {
    let Some(conclusion) = &mut ending.conclusion else {
        return;
    };
    if let Some(trace) = profiler.and_then(|mut profiler| profiler.finish_capture()) {
        conclusion.trace = Some(trace);
    }
    if let Some(mut photographer) = photographer {
        conclusion.picture = photographer.collect();
        if conclusion.picture.is_none() {
            return;
        }
    }
    if let Some(conclusion) = ending.conclusion.take() {
        outbox.0.send(conclusion).expect("`conclude` is waiting");
    }
    exit.write(AppExit::Success);
}
