//! Small maths functions that give the same bits on every machine.
//!
//! The bounds replace `f32::min` and `f32::max`, which may return either of two zeros and take
//! several instructions on x86.

use glam::Vec2;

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

/// Rounds with one addition. The lowest 22 bits of the result are those of the nearest integer.
#[inline]
pub(crate) fn nearest_bits(value: f32) -> u32 {
    /// At 1.5 × 2²³ the spacing of `f32` is 1.
    const WHOLE_NUMBERS_ONLY: f32 = 12_582_912.0;
    (value + WHOLE_NUMBERS_ONLY).to_bits()
}

/// The unit vector at an angle. Unlike `Vec2::from_angle` it has the same bits on every machine.
pub(crate) fn unit_vector(angle_rad: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle_rad);
    Vec2::new(cos, sin)
}

/// Term `index` of the golden-ratio sequence, any run of which covers `0.0..1.0` evenly.
pub(crate) fn golden_sequence(index: u32) -> f32 {
    (index.wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32
}

/// A permutation of `0..places`, repeated, whose every prefix is spread evenly.
pub(crate) fn spread_permutation(index: u32, places: u32) -> u32 {
    let coprime = |&step: &u32| {
        let (mut a, mut b) = (step, places);
        while b > 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    let golden = (f64::from(places) * 0.618_034) as u32;
    let step = (golden..places).find(coprime).unwrap_or(1);
    (u64::from(index) * u64::from(step) % u64::from(places)) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spread_permutation_visits_every_place_once() {
        for places in 1..200 {
            let mut visited: Vec<_> = (0..places)
                .map(|index| spread_permutation(index, places))
                .collect();
            visited.sort_unstable();
            assert!(visited.into_iter().eq(0..places));
        }
    }
}
