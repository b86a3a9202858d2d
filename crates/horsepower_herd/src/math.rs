//! Bounds and rounding that are one instruction, and that give the same bits everywhere.
//!
//! `f32::min` and `f32::max` may return either of two zeros, and take several instructions on x86.

/// `value`, or `low` if it is lower or NaN.
#[inline]
pub(crate) fn at_least(value: f32, low: f32) -> f32 {
    if value > low { value } else { low }
}

/// `value`, or `high` if it is higher or NaN.
#[inline]
pub(crate) fn at_most(value: f32, high: f32) -> f32 {
    if value < high { value } else { high }
}

/// Like `clamp`, but NaN becomes `low`.
#[inline]
pub(crate) fn within(value: f32, low: f32, high: f32) -> f32 {
    at_most(at_least(value, low), high)
}

/// Bits whose lowest 22 are those of the nearest integer, with no call to `round`.
#[inline]
pub(crate) fn nearest_bits(value: f32) -> u32 {
    /// At 1.5 × 2²³ the spacing of `f32` is 1.
    const WHOLE_NUMBERS_ONLY: f32 = 12_582_912.0;
    (value + WHOLE_NUMBERS_ONLY).to_bits()
}
