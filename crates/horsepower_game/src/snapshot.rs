//! The copy of a horse's state that a renderer reads.

use glam::FloatExt;
use horsepower_herd::Motion;

/// A copy of a marked horse or the rider's horse, as it should be drawn in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HorseSnapshot {
    /// Its place, heading, speed, gait and size.
    pub motion: Motion,
    /// Its fear, from 0 to 1. It is 0 for the rider's own horse.
    pub fear: f32,
    /// Whether it is in the pen, which it then never leaves.
    pub penned: bool,
}

/// A copy of the dog or of a wolf, as it should be drawn in this frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CanineSnapshot {
    /// Its place, heading and speed.
    pub motion: Motion,
    /// Whether a wolf is hunting, or the dog is away from the rider and cannot be sent.
    pub is_busy: bool,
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
