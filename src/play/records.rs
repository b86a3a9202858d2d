//! The player's best times and ghosts. They are read and saved in the background.

use std::collections::HashMap;
use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::Handoff;
use horsepower_game::{Game, Level, Medal, Recording};
use horsepower_records::{DataDir, Error};

use crate::terminal::describe;

#[derive(Resource, Default)]
pub struct Records {
    best_times: HashMap<&'static str, Duration>,
    /// A ghost is slower than the best time if that was set before ghosts were kept.
    ghosts: HashMap<&'static str, (Duration, Recording)>,
    /// The best time on the level of the latest win, before that win.
    pub previous_best: Option<Duration>,
    /// Why something could not be read or saved.
    pub problem: Option<String>,
}

impl Records {
    pub fn best_time(&self, level: &Level) -> Option<Duration> {
        self.best_times.get(level.name).copied()
    }

    pub fn medal(&self, level: &Level) -> Option<Medal> {
        self.best_time(level).map(|time| level.medal_for(time))
    }

    pub fn ghost(&self, level: &Level) -> Option<&(Duration, Recording)> {
        self.ghosts.get(level.name)
    }

    /// The first level that has not been won, or else the first of all.
    pub fn first_unwon(&self) -> usize {
        let mut levels = Level::all().iter();
        levels
            .position(|level| self.best_time(level).is_none())
            .unwrap_or(0)
    }

    /// Reads them, and then calls `then`.
    pub fn load(handoff: &Handoff, then: fn(&mut World)) {
        let read = || DataDir::locate().map_or_else(Self::unreadable, |data| Self::read(&data));
        handoff.run("read best times", read, move |records, world| {
            world.insert_resource(records);
            then(world);
        });
    }

    /// Counts a win at once, and saves it.
    pub fn add_win(&mut self, game: &Game, handoff: &Handoff) {
        let (name, time) = (game.level().name, game.time());
        self.previous_best = self.best_time(game.level());
        self.best_times
            .insert(name, self.previous_best.map_or(time, |best| best.min(time)));
        let recording = game.recording().clone();
        if self.ghosts.get(name).is_none_or(|ghost| time < ghost.0) {
            self.ghosts.insert(name, (time, recording.clone()));
        }
        let write = move || {
            let data = DataDir::locate()?;
            data.record_time(name, time)?;
            data.record_ghost(name, time, &recording)
        };
        handoff.run("save best time", write, |saved, world| {
            let problem = saved.err().map(describe);
            world.resource_mut::<Self>().problem =
                problem.map(|why| format!("This round was not saved in full: {why}"));
        });
    }

    fn unreadable(error: Error) -> Self {
        Self {
            problem: Some(format!("Best times cannot be read: {}", describe(error))),
            ..default()
        }
    }

    /// A ghost that cannot be read costs only itself.
    fn read(data: &DataDir) -> Self {
        let times = match data.best_times() {
            Ok(times) => times,
            Err(error) => return Self::unreadable(error),
        };
        let mut records = Self::default();
        for level in Level::all() {
            let name = level.name;
            records
                .best_times
                .extend(times.get(name).map(|time| (name, time)));
            match data.ghost::<Recording>(name) {
                Ok(ghost) => {
                    let own = ghost.filter(|ghost| ghost.inputs.level().as_ref() == Some(level));
                    records
                        .ghosts
                        .extend(own.map(|ghost| (name, (ghost.time, ghost.inputs))));
                }
                Err(error) => {
                    records.problem = Some(format!("A ghost cannot be read: {}", describe(error)));
                }
            }
        }
        records
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_released_best_time_earns_its_medal_beside_a_damaged_ghost() {
        let home = tempfile::tempdir().unwrap();
        let released = include_str!("../../tests/released/457e471/home/times.jsonl");
        fs::write(home.path().join("times.jsonl"), released).unwrap();
        fs::write(home.path().join("ghost-home-paddock.json"), "{oops").unwrap();

        let (records, first) = (Records::read(&DataDir::at(home.path())), &Level::all()[0]);
        assert_eq!(records.best_time(first).unwrap().as_millis(), 100_450);
        assert_eq!(records.medal(first), Some(Medal::Bronze));
        assert_eq!(records.first_unwon(), 1);
        assert!(records.ghost(first).is_none());
        assert!(records.problem.unwrap().contains("ghost-home-paddock.json"));
    }

    #[test]
    fn a_released_ghost_with_orders_to_the_dog_wins_in_its_best_time() {
        let home = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/0.1.1/home");
        let records = Records::read(&DataDir::at(home));
        assert_eq!(records.problem, None);
        let (time, inputs) = &records.ghosts["Good Dog"];
        let mut game = Game::new(inputs.level().unwrap());
        while game.outcome().is_none() {
            game.advance(Duration::from_millis(50), inputs);
        }
        assert_eq!(game.outcome(), Some(horsepower_game::Outcome::Won));
        assert_eq!(game.time().as_millis(), time.as_millis());
        assert_eq!(records.best_time(game.level()), Some(*time));
    }
}
