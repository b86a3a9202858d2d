//! Turns the game's fear sources into the herd's threats.

use bevy::prelude::*;
use horsepower_herd::Threat;

use crate::core::Terrain;

/// Frightens the animals within a sphere about the entity's `GlobalTransform`.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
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
