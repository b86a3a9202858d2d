//! One animal's run between its place and the side of the picture.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_herd::{Agent, Breed, Gait, Motion};

use crate::core::{FADE, Terrain};
use crate::population::HerdState;

/// It gives up after this long, since something may be in its way.
const MAX_TIME: Duration = Duration::from_secs(20);

/// In body lengths: how near its goal it must come, and how far out of sight the other end lies.
const NEAR_ENOUGH: f32 = 1.5;
const OUT_OF_SIGHT: f32 = 4.0;
/// It slows down over about this long.
const BRAKING_S: f32 = 1.5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Arrive,
    Leave,
}

/// It steps its own copy of the animal's state, which then replaces the herd's.
pub(super) struct Gallop {
    pub entity: Entity,
    pub purpose: Purpose,
    pub agent: Agent,
    motion: Motion,
    breed: Breed,
    goal: Vec2,
    time_left: Duration,
}

impl Gallop {
    /// `way_out` leads from the animal to the edge of the picture.
    pub fn leave(
        entity: Entity,
        agent: Agent,
        motion: Motion,
        breed: Breed,
        way_out: Vec2,
    ) -> Self {
        // Neighbours go different distances, or a band would start as one row.
        let lengths = OUT_OF_SIGHT + (agent.id() % 5) as f32;
        let beyond = way_out.normalize_or_zero() * lengths * breed.length_m();
        Self {
            entity,
            purpose: Purpose::Leave,
            agent,
            motion,
            breed,
            goal: motion.position + way_out + beyond,
            time_left: MAX_TIME,
        }
    }

    pub fn arrive(
        entity: Entity,
        agent: Agent,
        motion: Motion,
        breed: Breed,
        way_out: Vec2,
    ) -> Self {
        let out = Self::leave(entity, agent, motion, breed, way_out);
        Self {
            purpose: Purpose::Arrive,
            goal: motion.position,
            motion: Motion {
                position: out.goal,
                heading: (-way_out).normalize_or(motion.heading),
                speed_mps: breed.speed_mps(Gait::Gallop),
                gait: Gait::Gallop,
                ..motion
            },
            ..out
        }
    }

    /// Says whether it goes on.
    pub fn step(&mut self, herd: &HerdState, terrain: &Terrain, delta: Duration) -> bool {
        let (course, distance_m) = (self.goal - self.motion.position).normalize_and_length();
        let mut speed_mps = self.breed.speed_mps(Gait::Gallop);
        if self.purpose == Purpose::Arrive {
            speed_mps = speed_mps.min(distance_m / BRAKING_S);
        }
        herd.simulation.steer(
            &mut self.agent,
            &mut self.motion,
            &herd.land(terrain),
            course * speed_mps,
        );
        self.time_left = self.time_left.saturating_sub(delta);
        if distance_m < NEAR_ENOUGH * self.breed.length_m() {
            self.time_left = self.time_left.min(FADE);
        }
        !self.time_left.is_zero()
    }

    /// One that leaves shrinks away at the end, in case it is still in view.
    pub fn motion(&self) -> Motion {
        let share = match self.purpose {
            Purpose::Arrive => 1.0,
            Purpose::Leave => self.time_left.div_duration_f32(FADE).min(1.0),
        };
        Motion {
            size: self.motion.size * share,
            ..self.motion
        }
    }
}
