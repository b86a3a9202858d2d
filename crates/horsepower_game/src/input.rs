//! What the player does, and where that comes from: hands, a script or a recording.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Game, Level};

/// What the player asks of the horse under them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// Which way to ride, on the ground plane. Its length, up to 1, is the share of full speed, so the
    /// sum of two keys' directions may be passed as it is. Zero, or anything not finite, stops.
    pub direction: Vec2,
    /// Whether to gallop.
    pub sprint: bool,
}

impl Input {
    /// Rides from `rider` to `target`, such as the ground under a pointer, and pulls up there.
    pub fn toward(rider: Vec2, target: Vec2, sprint: bool) -> Self {
        /// Wider than a turning circle, so that the rider never orbits the target.
        const ARRIVED_M: f32 = 1.0;
        const SLOWING_M: f32 = 3.0;
        let (way, distance_m) = (target - rider).normalize_and_length();
        Self {
            direction: way * ((distance_m - ARRIVED_M) / SLOWING_M).clamp(0.0, 1.0),
            sprint,
        }
    }
}

/// A source of one [`Input`] a tick.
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

/// An input in whole numbers, which any file format keeps exactly. The game acts only on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Command(i8, i8, bool);

impl Command {
    const FULL: f32 = i8::MAX as f32;
}

impl From<Input> for Command {
    fn from(Input { direction, sprint }: Input) -> Self {
        let direction = if direction.is_finite() {
            direction
        } else {
            Vec2::ZERO
        };
        // Held to a square and not a circle, so that a command survives a second rounding.
        let steps = (direction / direction.abs().max_element().max(1.0) * Self::FULL).round();
        Self(steps.x as i8, steps.y as i8, sprint)
    }
}

impl From<Command> for Input {
    fn from(Command(x, z, sprint): Command) -> Self {
        Self {
            direction: Vec2::new(x.into(), z.into()) / Command::FULL,
            sprint,
        }
    }
}

/// The input of every tick of one game. A reference to it is a [`Pilot`] that plays it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    level: String,
    commands: Vec<Command>,
}

impl Recording {
    pub(crate) fn new(level: &Level, most_ticks: usize) -> Self {
        Self {
            level: level.name.to_owned(),
            commands: Vec::with_capacity(most_ticks),
        }
    }

    pub(crate) fn push(&mut self, command: Command) {
        self.commands.push(command);
    }

    /// The level that it was played on; `None` if there is none of that name.
    pub fn level(&self) -> Option<Level> {
        Level::ALL
            .into_iter()
            .find(|level| level.name == self.level)
    }
}

/// Past the end of the recording, the rider stands still.
impl Pilot for &Recording {
    fn input(&mut self, game: &Game) -> Input {
        let command = self.commands.get(game.ticks() as usize);
        command.map_or_else(Input::default, |&command| command.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_survives_being_replayed() {
        for x in -i8::MAX..=i8::MAX {
            for z in -i8::MAX..=i8::MAX {
                let command = Command(x, z, x > z);
                assert_eq!(Command::from(Input::from(command)), command);
            }
        }
    }

    #[test]
    fn a_long_direction_keeps_its_way_and_a_broken_one_stops() {
        let command = |x, z| {
            Command::from(Input {
                direction: Vec2::new(x, z),
                sprint: false,
            })
        };
        assert_eq!(command(f32::MAX, -f32::MAX), Command(127, -127, false));
        assert_eq!(command(0.0, 30.0), Command(0, 127, false));
        assert_eq!(command(f32::NAN, 1.0), Command(0, 0, false));
        assert_eq!(command(1.0, f32::INFINITY), Command(0, 0, false));
    }
}
