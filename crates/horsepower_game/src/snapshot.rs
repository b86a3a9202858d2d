//! The copy of a horse's state that a renderer reads.

use glam::FloatExt;
use horsepower_herd::Motion;

/// A copy of a marked horse or the rider's horse, as it should be drawn in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HorseSnapshot {
    /// Its place, heading, speed, gait and size.
    pub motion: Motion,
    /// Its fear of the rider, from 0 to 1. It is 0 for the rider's own horse.
    pub fear: f32,
    /// Whether it is in the pen, which it then never leaves.
    pub penned: bool,
}

/// The motion `share` of the way from one tick to the next.
pub(crate) fn interpolate(before: &Motion, after: &Motion, share: f32) -> Motion {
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
