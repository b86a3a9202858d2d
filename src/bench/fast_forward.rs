//! Ages the herd before a search measures it.
//!
//! In a new herd's first minute, more and more horses walk, and its step becomes a quarter dearer.
//! A score would fall by 3% as it was measured, which looks like a falling clock.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_horsepower::CrowdSystems;

/// The longest step that the herd takes. After this many, a step's cost no longer rises.
const LONG_STEP: Duration = Duration::from_millis(250);
const LONG_STEPS: u32 = 160;

/// It exists if the workload can be fast-forwarded.
#[derive(Resource)]
pub struct FastForward {
    steps_left: u32,
    is_on: bool,
}

impl FastForward {
    /// Whether this frame is a long step of the herd alone, whose time says nothing of the score.
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Call it at the end of each frame.
    pub fn choose_next(&mut self, is_allowed: bool) {
        self.is_on = is_allowed && self.steps_left > 0;
        self.steps_left -= u32::from(self.is_on);
    }
}

pub fn add_to(app: &mut App, usual_step: Duration) {
    let set_step = move |state: Res<FastForward>, mut time: ResMut<TimeUpdateStrategy>| {
        let step = if state.is_on { LONG_STEP } else { usual_step };
        *time = TimeUpdateStrategy::ManualDuration(step);
    };
    let is_off = |state: Res<FastForward>| !state.is_on;
    app.insert_resource(FastForward {
        steps_left: LONG_STEPS,
        is_on: false,
    })
    .configure_sets(PostUpdate, CrowdSystems::Animate.run_if(is_off))
    .add_systems(First, set_step.before(bevy::time::TimeSystems));
}
