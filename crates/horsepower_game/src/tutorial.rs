//! What the first level teaches, which follows from where the rider and the horses are.

use glam::Vec2;
use horsepower_herd::Land;

use crate::{game::Game, level::WithGateShut};

/// Horses this near the hindmost are driven with it.
const BAND_M: f32 = 11.0;
/// The rider drives from the first distance behind a band's middle, and goes round it at the second.
const DRIVING_M: f32 = 6.0;
const CIRCLING_M: f32 = 13.0;
/// The cosine of the angle within which the rider counts as behind the band.
const BEHIND: f32 = 0.6;
/// The way round a band is shown this far ahead, as a cosine and a sine.
const STEP_ROUND: Vec2 = Vec2::new(0.6, 0.8);
const NEAR_GATE_M: f32 = 14.0;
/// Horses this near the gate go in from any side.
const IN_GATEWAY_M: f32 = 5.0;
/// A horse with this much fear is plainly moving.
const DRIVEN_FEAR: f32 = 0.35;
/// The rider has learnt to ride by this distance from the start.
const RIDDEN_M: f32 = 3.0;

/// What a beginner should do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lesson {
    /// Move at all.
    Ride,
    /// Go near enough for the horses to move away.
    Approach,
    /// Keep the horses between the rider and the gate.
    Drive,
    /// Gallop round to the side of the horses that is away from the gate.
    GoRound,
    /// Push them the last few metres.
    Pen,
}

impl Game {
    /// The lesson for this moment, and the place to ride to for it. It holds on an open field, such
    /// as the first level's. It is `None` once the game is over.
    pub fn lesson(&self) -> Option<(Lesson, Vec2)> {
        if self.outcome().is_some() {
            return None;
        }
        let (level, rider) = (self.level(), self.rider().motion.position);
        let gate = level.gate.middle();
        let loose = || self.horses().filter(|horse| !horse.penned);
        let hindmost = (loose().map(|horse| horse.motion.position))
            .max_by_key(|at| at.distance(gate).to_bits())?;
        let band = || loose().filter(|horse| horse.motion.position.distance(hindmost) < BAND_M);
        let sum: Vec2 = band().map(|horse| horse.motion.position).sum();
        let middle = sum / band().count() as f32;

        let (behind, gate_m) = (middle - gate).normalize_and_length();
        let bearing = (rider - middle).normalize_or(behind);
        let lesson = if rider.distance(level.rider_start) < RIDDEN_M && self.penned() == 0 {
            Lesson::Ride
        } else if bearing.dot(behind) < BEHIND && gate_m > IN_GATEWAY_M {
            Lesson::GoRound
        } else if gate_m < NEAR_GATE_M {
            Lesson::Pen
        } else if band().any(|horse| horse.fear > DRIVEN_FEAR) {
            Lesson::Drive
        } else {
            Lesson::Approach
        };
        let offset = if lesson == Lesson::GoRound {
            let turn = STEP_ROUND * Vec2::new(1.0, bearing.perp_dot(behind).signum());
            bearing.rotate(turn) * CIRCLING_M
        } else {
            behind * DRIVING_M
        };
        Some((lesson, slide(middle, offset, &WithGateShut(level))))
    }
}

/// Moves from `start` by `offset`, along any fence that is in the way.
fn slide(start: Vec2, offset: Vec2, land: &impl Land) -> Vec2 {
    const STEPS: u32 = 26;
    const ROOM_M: f32 = 1.5;
    (0..STEPS).fold(start, |at, _| {
        let at = at + offset / STEPS as f32;
        let edge = land.clearance(at);
        at + edge.away * (ROOM_M - edge.distance_m).max(0.0)
    })
}
