//! The height and slope of the ground under an animal.

use bevy::prelude::*;

use crate::core::Terrain;

/// An animal walks this far on the cached plane, plus a share of its distance from the camera,
/// before the ground is measured again.
const VALID_M: f32 = 0.15;
const VALID_PER_M: f32 = 0.01;

/// The terrain about an animal, as a plane. Asking the terrain in every frame would be slow.
#[derive(Clone, Copy)]
pub(super) struct GroundCache {
    measured_at: Vec2,
    height: f32,
    /// The rise in a metre along x and along z.
    pub slope: Vec2,
}

impl Default for GroundCache {
    fn default() -> Self {
        Self {
            measured_at: Vec2::NAN,
            height: 0.0,
            slope: Vec2::ZERO,
        }
    }
}

impl GroundCache {
    pub fn invalidate(&mut self) {
        self.measured_at = Vec2::NAN;
    }

    pub fn update(&mut self, at: Vec2, camera_distance_m: f32, terrain: &Terrain) {
        let valid_m = VALID_M + VALID_PER_M * camera_distance_m;
        if self.measured_at.distance_squared(at) < valid_m * valid_m {
            return;
        }
        self.measured_at = at;
        (self.height, self.slope) = terrain.plane_at(at);
    }

    /// The point of the ground at (x, z).
    pub fn point(&self, at: Vec2) -> Vec3 {
        Vec3::new(
            at.x,
            self.height + self.slope.dot(at - self.measured_at),
            at.y,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_is_followed_exactly() {
        let plane = |at: Vec2| 3.0 + 0.2 * at.x - 0.1 * at.y;
        let mut ground = GroundCache::default();
        ground.update(Vec2::new(5.0, 7.0), 10.0, &Terrain::new(plane));
        assert!(ground.slope.abs_diff_eq(Vec2::new(0.2, -0.1), 1e-5));
        assert!((ground.point(Vec2::ONE).y - plane(Vec2::ONE)).abs() < 1e-4);
    }
}
