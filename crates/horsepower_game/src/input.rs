//! The player's controls for one tick.

use glam::Vec2;

/// The direction and speed that the player asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Input {
    /// Which way to ride, on the ground plane. Its length, up to 1, is the share of full speed, so
    /// the sum of two keys' directions may be passed as it is. Zero, or anything not finite, stops.
    pub direction: Vec2,
    /// Whether to gallop.
    pub sprint: bool,
}

impl Input {
    /// Rides from `rider` to `target`, such as the ground under a pointer, and stops there.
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
