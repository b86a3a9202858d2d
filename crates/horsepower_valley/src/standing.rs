//! Meshes that know how far above the ground each vertex is. Wind and shadows both need that.

use glam::Vec3Swizzles;

use crate::mesh::Mesh;
use crate::{ground_color, terrain};

/// A triangle that is all lower than this lies on the ground, and casts no shadow.
const FLAT_M: f32 = 0.2;

/// A mesh of things that stand on the valley's ground.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StandingMesh {
    /// In world space.
    pub mesh: Mesh,
    /// Each vertex's height above the ground, never negative.
    pub heights_m: Vec<f32>,
}

impl StandingMesh {
    /// Measures the heights of a mesh in world space.
    pub fn new(mesh: Mesh) -> Self {
        let heights_m = mesh
            .positions
            .iter()
            .map(|at| (at.y - terrain::height(at.xz())).max(0.0));
        Self {
            heights_m: heights_m.collect(),
            mesh,
        }
    }

    /// The mesh of a shadow, for where there are no shadow maps. It has the caster's shape, with the
    /// colour and normal of the ground, as a mesh with vertices `spacing_m` apart shows them. A
    /// vertex shader slides each vertex along the sunlight to the ground, so it suits any hour.
    pub fn shadow_of(caster: &Mesh, spacing_m: f32) -> Self {
        /// A shadow is long, so it takes the slope of this much ground.
        const SLOPE_SPAN_M: f32 = 12.0;
        let Self {
            mut mesh,
            heights_m,
        } = Self::new(caster.clone());
        for (index, position) in mesh.positions.iter_mut().enumerate() {
            let at = position.xz();
            position.y = position.y.max(terrain::height(at));
            mesh.normals[index] = terrain::normal(at, SLOPE_SPAN_M);
            mesh.colors[index] = ground_color::sample(at, spacing_m);
        }
        let stands = |triangle: &&[u32]| {
            triangle
                .iter()
                .any(|&index| heights_m[index as usize] > FLAT_M)
        };
        mesh.indices = caster
            .indices
            .chunks(3)
            .filter(stands)
            .flatten()
            .copied()
            .collect();
        Self { mesh, heights_m }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;

    #[test]
    fn a_post_casts_a_shadow_and_a_mat_does_not() {
        let foot = terrain::on_ground(Vec2::new(3.0, 4.0));
        let mut mesh = Mesh::default();
        mesh.facet(
            [Vec3::Z, Vec3::X, Vec3::ZERO].map(|to| foot + to + Vec3::Y * 0.09),
            Vec3::ONE,
        );
        assert!(StandingMesh::shadow_of(&mesh, 2.0).mesh.indices.is_empty());

        mesh.beam(foot, foot + Vec3::Y * 1.4, 0.1, Vec3::ONE);
        let shadow = StandingMesh::shadow_of(&mesh, 2.0);
        assert_eq!(shadow.mesh.indices, mesh.indices[3..]);
        assert!((shadow.heights_m.into_iter().fold(0.0, f32::max) - 1.4).abs() < 0.02);
    }
}
