//! A game's inputs, in a form that can be stored and replayed exactly.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{input::Input, level::Level};

/// An input as integers, which any file format keeps exactly. The game acts only on these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
// Some formats, such as RON, can store a struct's name.
#[serde(rename = "Command")]
pub(crate) struct PackedInput(i8, i8, bool);

impl PackedInput {
    const FULL: f32 = i8::MAX as f32;
}

impl From<Input> for PackedInput {
    fn from(Input { direction, sprint }: Input) -> Self {
        let direction = if direction.is_finite() {
            direction
        } else {
            Vec2::ZERO
        };
        // Clamped to a square and not a circle, so that packing a replayed input changes nothing.
        let steps = (direction / direction.abs().max_element().max(1.0) * Self::FULL).round();
        Self(steps.x as i8, steps.y as i8, sprint)
    }
}

impl From<PackedInput> for Input {
    fn from(PackedInput(x, z, sprint): PackedInput) -> Self {
        Self {
            direction: Vec2::new(x.into(), z.into()) / PackedInput::FULL,
            sprint,
        }
    }
}

/// An order to the dog: its tick, and the x and z of its target in whole metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct DogOrder(u32, i16, i16);

/// The input of every tick of one game. A reference to it is a [`Pilot`](crate::Pilot) that
/// plays it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recording {
    level: String,
    commands: Vec<PackedInput>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    dog_orders: Vec<DogOrder>,
}

impl Recording {
    pub(crate) fn new(level: &Level, max_ticks: usize) -> Self {
        Self {
            level: level.name.to_owned(),
            commands: Vec::with_capacity(max_ticks),
            dog_orders: Vec::new(),
        }
    }

    pub(crate) fn push(&mut self, input: Input, dog_order: Option<Vec2>) {
        if let Some(target) = dog_order.filter(|target| target.is_finite()) {
            let (tick, target) = (self.commands.len() as u32, target.round());
            self.dog_orders
                .push(DogOrder(tick, target.x as i16, target.y as i16));
        }
        self.commands.push(input.into());
    }

    pub(crate) fn dog_order_at(&self, tick: u32) -> Option<Vec2> {
        let &DogOrder(_, x, z) = self.dog_orders.iter().find(|order| order.0 == tick)?;
        Some(Vec2::new(x.into(), z.into()))
    }

    pub(crate) fn input_at(&self, tick: u32) -> Input {
        let command = self.commands.get(tick as usize);
        command.map_or_else(Input::default, |&command| command.into())
    }

    /// The level that it was played on; `None` if there is none of that name.
    pub fn level(&self) -> Option<Level> {
        let mut levels = Level::all().iter().copied();
        levels.find(|level| level.name == self.level)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_input_survives_being_replayed() {
        for x in -i8::MAX..=i8::MAX {
            for z in -i8::MAX..=i8::MAX {
                let command = PackedInput(x, z, x > z);
                assert_eq!(PackedInput::from(Input::from(command)), command);
            }
        }
    }

    #[test]
    fn a_long_direction_keeps_its_way_and_a_broken_one_stops() {
        let command = |x, z| {
            PackedInput::from(Input {
                direction: Vec2::new(x, z),
                sprint: false,
            })
        };
        assert_eq!(command(f32::MAX, -f32::MAX), PackedInput(127, -127, false));
        assert_eq!(command(0.0, 30.0), PackedInput(0, 127, false));
        assert_eq!(command(f32::NAN, 1.0), PackedInput(0, 0, false));
        assert_eq!(command(1.0, f32::INFINITY), PackedInput(0, 0, false));
    }
}
