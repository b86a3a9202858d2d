//! Which round to play, and the event that asks for another.

use bevy::prelude::*;
use horsepower_game::Level;

/// A round to begin, or the one being played.
#[derive(Resource, Clone, Copy, Debug)]
pub struct RoundConfig {
    /// An index into [`Level::ALL`].
    pub level: usize,
    pub autopilot: bool,
}

impl RoundConfig {
    /// The same rider on a level `steps` further on. The list wraps.
    pub(super) fn skip(self, steps: isize) -> Self {
        let level = (self.level as isize + steps).rem_euclid(Level::ALL.len() as isize) as usize;
        Self { level, ..self }
    }
}

#[derive(Event, Clone, Copy)]
pub enum ChangeRound {
    Begin(RoundConfig),
    /// Back to the demo.
    Leave,
}
