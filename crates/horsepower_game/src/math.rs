//! Arithmetic that the rules share.

/// 1 at `full`, 0 at `none`, and linear between.
pub(crate) fn ramp(value: f32, none: f32, full: f32) -> f32 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}

/// `value` if it is negative, or else zero. `min(0.0)` keeps a negative zero on some CPUs only.
pub(crate) fn negative_part(value: f32) -> f32 {
    if value < 0.0 { value } else { 0.0 }
}
