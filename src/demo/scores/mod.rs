//! Scores with no terminal: the buttons that measure, and the panel that shows what they found.

mod cpu_score;
mod curve;
mod live_count;
mod panel;
mod scoreboard;
#[cfg(test)]
mod tests;
mod waiting_screen;

use bevy::prelude::*;
use bevy_horsepower::{CrowdOverlay, CrowdTuning, OverlayAction, TraceFolder};
use horsepower_budget::Effort;
use horsepower_overlay::Action;
use horsepower_records::DataDir;

pub use self::live_count::LiveMeasurement;
use self::scoreboard::{Report, Scoreboard};
use crate::scene::camera::{CameraMode, MoveCamera};

/// What a button measures.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Request {
    Record,
    Sweep,
    CpuScore,
}

impl Request {
    const ALL: [Self; 3] = [Self::Record, Self::Sweep, Self::CpuScore];

    fn label(self) -> &'static str {
        match self {
            Self::Record => "Record",
            Self::Sweep => "Sweep",
            Self::CpuScore => "CPU score",
        }
    }

    fn hint(self) -> &'static str {
        match self {
            Self::Record => "Measure the live count, and add it to your scores. About 10 seconds.",
            Self::Sweep => {
                "Watch the live count grow from one thread to all, and save the curve as a card"
            }
            Self::CpuScore => {
                "Stop drawing, score one thread and then all, and save a card. One to two minutes."
            }
        }
    }
}

/// It does nothing without the overlay. `data` is `None` if the user has no home folder.
pub fn add_to(app: &mut App, data: Option<DataDir>) {
    let Some(mut overlay) = app.world_mut().get_resource_mut::<CrowdOverlay>() else {
        return;
    };
    overlay.add_panel(panel::ScoresPanel);
    for request in Request::ALL {
        overlay.add_button(request.label(), request.hint());
    }
    if let Some(data) = &data {
        app.insert_resource(TraceFolder(data.user_folder().into()));
    }
    app.insert_resource(Scoreboard::new(data))
        .add_plugins((
            live_count::plugin,
            cpu_score::plugin,
            waiting_screen::plugin,
        ))
        .add_systems(Startup, scoreboard::load)
        .add_systems(Update, start_on_button.before(MoveCamera));
}

fn start_on_button(mut commands: Commands, mut actions: MessageReader<OverlayAction>) {
    for action in actions.read() {
        let is_pressed = |request: &Request| **action == Action::Button(request.label());
        if let Some(request) = Request::ALL.into_iter().find(is_pressed) {
            commands.queue(move |world: &mut World| start(world, request));
        }
    }
}

fn start(world: &mut World, request: Request) {
    world
        .resource_mut::<CrowdOverlay>()
        .set_open(panel::TITLE, true);
    if world.contains_resource::<LiveMeasurement>() {
        return;
    }
    let is_fixed = world.resource::<CrowdTuning>().fixed_count.is_some();
    let refusal = if *world.resource::<CameraMode>() == CameraMode::Game {
        Some("Leave the game first.")
    } else if is_fixed && request != Request::CpuScore {
        Some("A fixed count is not a score. Choose a frame rate in Tuning.")
    } else {
        None
    };
    world.resource_mut::<Scoreboard>().report = refusal.map(Report::failure);
    match request {
        _ if refusal.is_some() => {}
        Request::Record => live_count::start_record(world),
        Request::Sweep => live_count::start_sweep(world),
        Request::CpuScore => cpu_score::start(world, Effort::Full),
    }
}
