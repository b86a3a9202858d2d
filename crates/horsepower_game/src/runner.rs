//! The movement of the dog and the wolves. They slip under fences and swim the river.

use glam::Vec2;
use horsepower_herd::{Gait, Motion};

use crate::{level::Level, snapshot::interpolate, tick::TICK_S};

const ACCELERATION_MPS2: f32 = 16.0;
/// The speed that it takes for each metre still to go, so that it stops at its goal.
const ARRIVAL_PER_S: f32 = 2.5;
const ARRIVED_M: f32 = 0.4;
const RADIUS_M: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Runner {
    pub(crate) motion: Motion,
    previous: Motion,
}

impl Runner {
    pub(crate) fn new(position: Vec2, heading: Vec2) -> Self {
        let motion = Motion {
            position,
            heading,
            ..Motion::default()
        };
        Self {
            motion,
            previous: motion,
        }
    }

    /// Moves it by one tick.
    pub(crate) fn run_to(&mut self, goal: Vec2, top_mps: f32, level: &Level) {
        self.previous = self.motion;
        let motion = &mut self.motion;
        let (way, distance_m) = (goal - motion.position).normalize_and_length();
        let wanted_mps = way * (ARRIVAL_PER_S * (distance_m - ARRIVED_M)).clamp(0.0, top_mps);
        let velocity_mps = (motion.heading * motion.speed_mps)
            .move_towards(wanted_mps, ACCELERATION_MPS2 * TICK_S);
        motion.speed_mps = velocity_mps.length();
        motion.heading = velocity_mps.normalize_or(motion.heading);
        motion.gait = if motion.speed_mps > 0.0 {
            Gait::Trot
        } else {
            Gait::Idle
        };
        motion.position += velocity_mps * TICK_S;
        for obstacle in level.obstacles {
            let edge = obstacle.clearance(motion.position);
            motion.position += edge.away * (RADIUS_M - edge.distance_m).max(0.0);
        }
    }

    pub(crate) fn interpolated(&self, share: f32) -> Motion {
        interpolate(&self.previous, &self.motion, share)
    }
}
