//! What the renderer remembers of an animal from frame to frame.

use bevy::prelude::*;

use crate::Terrain;

/// Slopes are measured over about the distance between a horse's fore and hind hooves.
const STANCE_M: f32 = 1.2;

/// An animal walks this far on the remembered plane, plus a share of its distance from the camera,
/// before the ground is measured again.
const TRUSTED_M: f32 = 0.15;
const TRUSTED_PER_M: f32 = 0.01;

/// A level is kept until its error is this factor past the tolerance, so that it never flickers.
const HYSTERESIS: f32 = 1.2;

#[derive(Component, Clone, Copy)]
pub(super) struct Footing {
    measured_at: Vec2,
    height: f32,
    /// The rise in a metre along x and along z.
    pub slope: Vec2,
    /// From 0, not yet or no longer there, to 1.
    presence: f32,
    level: u8,
    /// Its bin in this frame's census, unless it is unseen.
    pub bin: Option<u16>,
    /// Its place in that bin.
    pub rank: u32,
}

impl Default for Footing {
    fn default() -> Self {
        Self {
            measured_at: Vec2::NAN,
            height: 0.0,
            slope: Vec2::ZERO,
            presence: 0.0,
            level: 0,
            bin: None,
            rank: 0,
        }
    }
}

impl Footing {
    pub fn forget_ground(&mut self) {
        self.measured_at = Vec2::NAN;
    }

    pub fn follow_ground(&mut self, at: Vec2, camera_distance_m: f32, terrain: &Terrain) {
        let trusted_m = TRUSTED_M + TRUSTED_PER_M * camera_distance_m;
        if self.measured_at.distance_squared(at) < trusted_m * trusted_m {
            return;
        }
        // The plane through three points about the animal.
        let reach_m = 0.5 * STANCE_M;
        let corners = [Vec2::new(-1.0, -0.5), Vec2::new(1.0, -0.5), Vec2::Y];
        let [left, right, ahead] = corners.map(|corner| terrain.height(at + corner * reach_m));
        self.measured_at = at;
        self.height = (left + right + ahead) / 3.0;
        self.slope =
            Vec2::new((right - left) / 2.0, (ahead - left.midpoint(right)) / 1.5) / reach_m;
    }

    /// The point of the ground at (x, z).
    pub fn point(&self, at: Vec2) -> Vec3 {
        Vec3::new(
            at.x,
            self.height + self.slope.dot(at - self.measured_at),
            at.y,
        )
    }

    pub fn fade(&mut self, change: f32) {
        self.presence = (self.presence + change).clamp(0.0, 1.0);
    }

    /// The share of its size that it is drawn at.
    pub fn growth(&self) -> f32 {
        self.presence * (2.0 - self.presence)
    }

    /// The coarsest level whose error is about `tolerance_m` or less.
    pub fn choose_level(&mut self, errors_m: &[f32], tolerance_m: f32) -> usize {
        let mut level = usize::from(self.level).min(errors_m.len() - 1);
        while level > 0 && errors_m[level] > tolerance_m * HYSTERESIS {
            level -= 1;
        }
        while errors_m
            .get(level + 1)
            .is_some_and(|error_m| error_m * HYSTERESIS < tolerance_m)
        {
            level += 1;
        }
        self.level = level as u8;
        level
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_is_followed_exactly() {
        let plane = |at: Vec2| 3.0 + 0.2 * at.x - 0.1 * at.y;
        let mut footing = Footing::default();
        footing.follow_ground(Vec2::new(5.0, 7.0), 10.0, &Terrain::new(plane));
        assert!(footing.slope.abs_diff_eq(Vec2::new(0.2, -0.1), 1e-5));
        assert!((footing.point(Vec2::ONE).y - plane(Vec2::ONE)).abs() < 1e-4);
    }

    #[test]
    fn a_level_holds_while_the_tolerance_wavers_about_its_edge() {
        let errors_m = [0.0, 0.01, 0.1, 1.0];
        let mut footing = Footing::default();
        let levels = [0.09, 0.11, 0.09, 0.13, 0.09, 0.11, 0.08, 50.0, 0.0];
        let levels = levels.map(|tolerance_m| footing.choose_level(&errors_m, tolerance_m));
        assert_eq!(levels, [1, 1, 1, 2, 2, 2, 1, 3, 0]);
    }
}
