//! The valley's shape, as the herd and the camera meet it.

use bevy::prelude::*;
use bevy_horsepower::{Clearance, Ground, Land, Terrain};
use horsepower_valley::Valley;

/// The valley that is shown. Replacing it rebuilds the scenery and moves the herd's ground.
#[derive(Resource, Clone, Copy, Default, Deref)]
pub struct Landscape(pub Valley);

impl Ground for Landscape {
    fn height(&self, at: Vec2) -> f32 {
        self.0.height(at)
    }

    fn clearance(&self, at: Vec2) -> Clearance {
        self.0.clearance(at)
    }
}

impl Landscape {
    /// The point of the ground at (x, z).
    pub fn point(&self, at: Vec2) -> Vec3 {
        Vec3::new(at.x, self.0.height(at), at.y)
    }

    /// Where a ray first meets the ground.
    pub fn hit(&self, ray: Ray3d) -> Option<Vec3> {
        const STEPS: usize = 400;
        const NEAR_ENOUGH_M: f32 = 0.05;
        // No slope is steep enough for a step of this share of the altitude to pass through it.
        const STRIDE: f32 = 0.8;
        let mut point = ray.origin;
        for _ in 0..STEPS {
            let altitude_m = point.y - self.0.height(point.xz());
            if altitude_m < NEAR_ENOUGH_M {
                return Some(point);
            }
            point += ray.direction * altitude_m * STRIDE;
        }
        None
    }
}

pub fn update_terrain(landscape: Res<Landscape>, mut terrain: ResMut<Terrain>) {
    *terrain = Terrain::new(*landscape);
}
