//! Small helpers that avoid trigonometry.

use glam::{Quat, Vec3};

/// A rotation about `axis` by about its length in radians: 2% less at 0.5. It is not normalised.
pub(crate) fn small_rotation(axis: Vec3) -> Quat {
    Quat::from_vec4(axis.extend(2.0))
}

/// Towards the animal's left, for a positive angle.
pub(crate) fn small_yaw(angle_rad: f32) -> Quat {
    small_rotation(Vec3::Y * angle_rad)
}

/// 0 up to `from`, 1 from `to`, and smooth between. NaN gives 0.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = (value - from) / (to - from);
    let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
    share * share * (3.0 - 2.0 * share)
}

/// `value`, kept within `most` of 0.
pub(crate) fn limit(value: f32, most: f32) -> f32 {
    value.clamp(-most, most)
}
