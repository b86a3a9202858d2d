//! Where each tick's input comes from: the player's controls, a script or a recording.

use crate::{Game, Input, Recording};

/// A source of one [`Input`] for each tick.
pub trait Pilot {
    /// The input for the tick that `game` is about to run.
    fn input(&mut self, game: &Game) -> Input;
}

/// An input is held for every tick of the frame.
impl Pilot for Input {
    fn input(&mut self, _game: &Game) -> Input {
        *self
    }
}

impl<P: Pilot + ?Sized> Pilot for &mut P {
    fn input(&mut self, game: &Game) -> Input {
        (**self).input(game)
    }
}

/// Past the end of the recording, the rider stands still.
impl Pilot for &Recording {
    fn input(&mut self, game: &Game) -> Input {
        self.input_at(game.ticks())
    }
}
