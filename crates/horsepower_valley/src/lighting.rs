//! The sun and haze that the meshes are coloured for.

use glam::Vec3;

/// The direction to the sun: low, to the left of the valley's view and a little behind it.
pub const TO_SUN: Vec3 = Vec3::new(-0.86, 0.33, 0.389);

/// The colour of the far distance, in linear RGB.
pub const HAZE: Vec3 = Vec3::new(0.56, 0.64, 0.76);
