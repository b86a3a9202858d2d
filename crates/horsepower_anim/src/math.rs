//! Maths on four components that gives the same bits on every machine.
//!
//! `glam` adds the terms of such a dot product in one order with SSE2 and in another with NEON, and
//! normalises with a division on one and a reciprocal on the other. These do what its SSE2 code does.

use glam::{Quat, Vec3, Vec4, Vec4Swizzles};

#[inline]
pub(crate) fn dot(a: Vec4, b: Vec4) -> f32 {
    let terms = a * b;
    let pairs = terms + terms.zwzw();
    pairs.x + pairs.y
}

#[inline]
pub(crate) fn length(vector: Vec4) -> f32 {
    dot(vector, vector).sqrt()
}

#[inline]
pub(crate) fn normalize_or(vector: Vec4, fallback: Vec4) -> Vec4 {
    let scale = length(vector).recip();
    if scale.is_finite() && scale > 0.0 {
        vector * scale
    } else {
        fallback
    }
}

#[inline]
pub(crate) fn normalize(rotation: Quat) -> Quat {
    rotation / length(rotation.into())
}

/// Interpolates linearly by the shorter way, and normalises.
#[inline]
pub(crate) fn nlerp(from: Quat, to: Quat, fraction: f32) -> Quat {
    let to = to * 1.0_f32.copysign(dot(from.into(), to.into()));
    normalize(from * (1.0 - fraction) + to * fraction)
}

/// A rotation about a unit vector. `glam`'s takes its sines from the system.
pub(crate) fn rotation_about(axis: Vec3, angle_rad: f32) -> Quat {
    let (sin, cos) = libm::sincosf(0.5 * angle_rad);
    Quat::from_vec4((axis * sin).extend(cos))
}

/// The least rotation from one unit vector to another.
pub(crate) fn rotation_between(from: Vec3, to: Vec3) -> Quat {
    let unscaled = from.cross(to).extend(1.0 + from.dot(to));
    if unscaled.w < 2.0 * f32::EPSILON {
        // Between opposites, half a turn about any axis across them will do.
        return Quat::from_vec4(from.any_orthonormal_vector().extend(0.0));
    }
    normalize(Quat::from_vec4(unscaled))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rotation_between_two_directions_takes_one_to_the_other() {
        let from = Vec3::new(0.6, 0.0, 0.8);
        for to in [from, -from, Vec3::Y, Vec3::NEG_X] {
            assert!((rotation_between(from, to) * from).abs_diff_eq(to, 1e-6));
        }
    }

    #[test]
    #[cfg(target_arch = "x86_64")]
    #[expect(clippy::disallowed_methods, reason = "they are what is compared")]
    fn the_bits_are_those_of_glam_with_sse2() {
        use rand::rngs::SmallRng;
        use rand::{RngExt, SeedableRng};

        let mut rng = SmallRng::seed_from_u64(1);
        for _ in 0..1000 {
            let [a, b] = [(); 2].map(|()| Vec4::from_array(rng.random()) - 0.5);
            assert_eq!(dot(a, b), a.dot(b));
            assert_eq!(normalize_or(a, b), a.normalize_or(b));
            let [from, to] = [a, b].map(|vector| normalize(Quat::from_vec4(vector)));
            assert_eq!(from, Quat::from_vec4(a).normalize());
            assert_eq!(nlerp(from, to, 0.3), from.lerp(to, 0.3));
        }
    }
}
