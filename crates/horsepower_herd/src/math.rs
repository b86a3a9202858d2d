//! Bounds that are one instruction, and that give the same bits everywhere.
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
