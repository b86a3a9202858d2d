//! Arithmetic that the rules share.

/// 1 at `full`, 0 at `none`, and linear between.
pub(crate) fn ramp(value: f32, none: f32, full: f32) -> f32 {
    ((value - none) / (full - none)).clamp(0.0, 1.0)
}
