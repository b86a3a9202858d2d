//! Reads and saves a level's best time, in the background.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::Handoff;
use horsepower_game::{Level, Outcome};
use horsepower_records::DataDir;

use super::round::Round;
use super::round_config::RoundConfig;
use crate::terminal::describe;

/// What is known of this level's best time.
#[derive(Resource, Default)]
pub struct BestTime {
    pub before: Option<Duration>,
    is_saved: bool,
    /// What came of saving this round's time.
    pub remark: Option<String>,
}

pub fn load(world: &mut World, start: RoundConfig) {
    world.insert_resource(BestTime::default());
    let name = Level::ALL[start.level].name;
    // If the file cannot be read, the player hears of it when a time cannot be kept.
    let read = move || {
        DataDir::locate()
            .and_then(|data| data.best_times())
            .ok()?
            .get(name)
    };
    world
        .resource::<Handoff>()
        .run("read best time", read, move |before, world| {
            if world.resource::<RoundConfig>().level == start.level {
                world.resource_mut::<BestTime>().before = before;
            }
        });
}

pub fn save(
    mut best: ResMut<BestTime>,
    round: Res<Round>,
    start: Res<RoundConfig>,
    handoff: Res<Handoff>,
) {
    if round.game.outcome() != Some(Outcome::Won) || start.autopilot || best.is_saved {
        return;
    }
    best.is_saved = true;
    let (name, time) = (round.game.level().name, round.game.time());
    let write = move || match DataDir::locate().and_then(|data| data.record_time(name, time)) {
        Ok(is_best) => is_best.then(|| "A new best time!".to_owned()),
        Err(error) => Some(format!("The time was not kept: {}", describe(error))),
    };
    handoff.run("keep time", write, |remark, world| {
        world.resource_mut::<BestTime>().remark = remark
    });
}
