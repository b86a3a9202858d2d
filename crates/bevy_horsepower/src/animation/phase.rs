//! The arithmetic of a clip's phase.

use horsepower_anim::Playback;
use horsepower_herd::Motion;

use crate::core::GaitClip;

#[inline]
pub(super) fn next_phase(phase: f32, clip: GaitClip, motion: &Motion, dt_s: f32) -> f32 {
    let cycles_per_s = match clip.stride_m {
        0.0 => clip.seconds.recip(),
        stride_m => motion.speed_mps / (stride_m * motion.size),
    };
    let mut next = phase + cycles_per_s * dt_s;
    // The remainder is a library call, and few frames need it.
    if !(0.0..1.0).contains(&next) {
        next = next.rem_euclid(1.0);
    }
    // A still clip has no length, and a game may write any speed or size.
    if next.is_finite() { next } else { 0.0 }
}

/// The index of the clip that shows more.
pub(super) fn stronger(playback: &Playback) -> usize {
    usize::from(playback.blend >= 0.5)
}
