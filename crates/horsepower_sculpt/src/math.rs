//! Easing and rotation that give the same bits on every platform.
//!
//! The generator keeps to glam's scalar `f64` types and to `libm`. One differing bit would change
//! the order of edge collapses, and with it the whole mesh.

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3};

/// Smoothstep from 0 at `from` to 1 at `to`, which may lie on either side.
pub fn smoothstep(from: f64, to: f64, x: f64) -> f64 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A cosine of period 1 that is highest at `peak`.
pub fn cosine(phase: f64, peak: f64) -> f64 {
    libm::cos(TAU * (phase - peak))
}

/// Rises from 0 at `x = 0` to 1 at `peak`, and is back to 0 at `x = 1`.
pub fn bump(peak: f64, x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    let skewed = x * (1.0 - peak) / (x * (1.0 - peak) + (1.0 - x) * peak);
    let sine = libm::sin(PI * skewed);
    sine * sine
}

fn about(axis: DVec3, degrees: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(degrees.to_radians() / 2.0);
    let v = axis * sine;
    DQuat::from_xyzw(v.x, v.y, v.z, cosine)
}

/// Positive lowers the nose, lifts the tail and swings a hanging leg backward.
pub fn pitch(degrees: f64) -> DQuat {
    about(DVec3::X, degrees)
}

/// Positive turns the nose to the horse's left.
pub fn yaw(degrees: f64) -> DQuat {
    about(DVec3::Y, degrees)
}

/// Positive swings whatever hangs to the horse's left.
pub fn roll(degrees: f64) -> DQuat {
    about(DVec3::Z, degrees)
}

/// The same point on the horse's other side.
pub fn mirrored(point: DVec3) -> DVec3 {
    point.with_x(-point.x)
}
