//! The fixed-step loop, and where each tick's input comes from: the player's controls, a script or
//! a recording.

use std::time::Duration;

use glam::Vec2;

use crate::{game::Game, input::Input, recording::Recording};

/// A source of one [`Input`] for each tick.
pub trait Pilot {
    /// The input for the tick that `game` is about to run.
    fn input(&mut self, game: &Game) -> Input;

    /// Where to send the dog in that tick, if anywhere. It goes to the loose horse or the hunting
    /// wolf that is nearest to the point. A dog that is busy ignores the order.
    fn dog_order(&mut self, _game: &Game) -> Option<Vec2> {
        None
    }
}

impl Game {
    /// Lets a frame's time pass, asking `pilot` for the input of each tick that falls due. The
    /// pilot is an [`Input`], a `&mut` [`Autopilot`](crate::Autopilot) or a `&`[`Recording`].
    ///
    /// At most a quarter of a second passes in one call. Once the game is over the horses still
    /// come to rest, but the pilot is not asked and the result does not change.
    pub fn advance(&mut self, elapsed: Duration, mut pilot: impl Pilot) {
        // With no backlog there is no interpolation, so a pilot sees the same at any frame rate.
        let (due, remainder) = std::mem::take(&mut self.backlog).after(elapsed);
        for _ in 0..due {
            if self.outcome().is_some() {
                self.tick(Input::default(), None);
            } else {
                let (input, dog_order) = (pilot.input(self), pilot.dog_order(self));
                self.play_tick(input, dog_order);
            }
        }
        self.backlog = remainder;
    }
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

    fn dog_order(&mut self, game: &Game) -> Option<Vec2> {
        (**self).dog_order(game)
    }
}

/// Past the end of the recording, the rider stands still.
impl Pilot for &Recording {
    fn input(&mut self, game: &Game) -> Input {
        self.input_at(game.ticks())
    }

    fn dog_order(&mut self, game: &Game) -> Option<Vec2> {
        self.dog_order_at(game.ticks())
    }
}
