//! What is drawn.

use glam::FloatExt;
use horsepower_herd::Motion;

/// A marked horse or the rider's, as it should be drawn in this frame. It is a copy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HorseSnapshot {
    /// Its place, heading, speed, gait and size.
    pub motion: Motion,
    /// How hard it is being pressed, from 0 to 1. The rider's horse has none.
    pub fear: f32,
    /// Whether it is in the pen, which it then never leaves.
    pub penned: bool,
}

/// The motion `share` of the way from one tick to the next.
pub(crate) fn between(before: &Motion, after: &Motion, share: f32) -> Motion {
    Motion {
        position: before.position.lerp(after.position, share),
        heading: before
            .heading
            .lerp(after.heading, share)
            .normalize_or(after.heading),
        speed_mps: before.speed_mps.lerp(after.speed_mps, share),
        ..*after
    }
}
