//! The height of the game's ground, and its obstacles.

use bevy::prelude::*;
use horsepower_herd::{Clearance, Land};

/// The shape of the world. Positions are (x, z), and calls come from many threads.
///
/// A closure from position to height is a `Ground` without obstacles.
pub trait Ground: Send + Sync + 'static {
    /// The height that animals stand at.
    fn height(&self, at: Vec2) -> f32;

    /// The nearest thing that animals keep out of.
    fn clearance(&self, _at: Vec2) -> Clearance {
        Clearance::OPEN
    }
}

impl<F: Fn(Vec2) -> f32 + Send + Sync + 'static> Ground for F {
    fn height(&self, at: Vec2) -> f32 {
        self(at)
    }
}

/// The [`Ground`] that the crowd lives on: by default a plane at height 0.
///
/// Heights are cached until an animal moves, so replace this resource when they change.
#[derive(Resource, Reflect)]
#[reflect(Resource, Default)]
pub struct Terrain(#[reflect(ignore)] Box<dyn Ground>);

impl Terrain {
    /// The crowd's terrain.
    pub fn new(ground: impl Ground) -> Self {
        Self(Box::new(ground))
    }

    /// The height of the ground at (x, z).
    pub fn height(&self, at: Vec2) -> f32 {
        self.0.height(at)
    }

    /// The height and the slope of the plane through three points about (x, z). The slope is the
    /// rise in a metre along x and along z.
    pub(crate) fn plane_at(&self, at: Vec2) -> (f32, Vec2) {
        /// About half the distance between a horse's fore and hind hooves.
        const REACH_M: f32 = 0.6;
        let corners = [Vec2::new(-1.0, -0.5), Vec2::new(1.0, -0.5), Vec2::Y];
        let [left, right, ahead] = corners.map(|corner| self.height(at + corner * REACH_M));
        let rise = Vec2::new((right - left) / 2.0, (ahead - left.midpoint(right)) / 1.5);
        ((left + right + ahead) / 3.0, rise / REACH_M)
    }
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new(|_| 0.0)
    }
}

impl Land for Terrain {
    fn clearance(&self, at: Vec2) -> Clearance {
        self.0.clearance(at)
    }
}
