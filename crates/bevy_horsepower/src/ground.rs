//! What the game tells the crowd about its world. Nothing flows the other way.

use bevy::prelude::*;
use horsepower_herd::{Clearance, Land, Threat};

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
/// Heights are remembered until an animal moves, so replace this resource when they change.
#[derive(Resource)]
pub struct Terrain(Box<dyn Ground>);

impl Terrain {
    /// The crowd's terrain.
    pub fn new(ground: impl Ground) -> Self {
        Self(Box::new(ground))
    }

    /// The height of the ground at (x, z).
    pub fn height(&self, at: Vec2) -> f32 {
        self.0.height(at)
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

/// Frightens the animals within a sphere about the entity's `GlobalTransform`.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
pub struct FearSource {
    /// How far away it is noticed.
    pub radius_m: f32,
    /// 0.2 raises heads, and 1 starts a stampede.
    pub strength: f32,
}

impl FearSource {
    /// Where the sphere meets the ground, if it does.
    pub(crate) fn threat(&self, centre: Vec3, terrain: &Terrain) -> Option<Threat> {
        let altitude_m = centre.y - terrain.height(centre.xz());
        let radius_m = (self.radius_m.powi(2) - altitude_m.powi(2)).sqrt();
        (radius_m > 0.0).then_some(Threat {
            position: centre.xz(),
            radius_m,
            strength: self.strength,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fear_reaches_less_far_from_above() {
        let source = FearSource {
            radius_m: 5.0,
            strength: 1.0,
        };
        let plateau = Terrain::new(|_| 100.0);
        let radius_at = |y| {
            source
                .threat(Vec3::Y * y, &plateau)
                .map(|threat| threat.radius_m)
        };
        assert_eq!(
            [100.0, 103.0, 106.0].map(radius_at),
            [Some(5.0), Some(4.0), None]
        );
    }
}
