//! The mesh of the game's rider.

use glam::{Vec3, vec3};

use crate::mesh::Mesh;

const SHIRT: Vec3 = vec3(0.04, 0.2, 0.75);
const BREECHES: Vec3 = vec3(0.6, 0.52, 0.38);
const LEATHER: Vec3 = vec3(0.07, 0.035, 0.018);
const SKIN: Vec3 = vec3(0.6, 0.36, 0.22);
const HAT: Vec3 = vec3(0.72, 0.58, 0.3);

/// A seated rider who faces +Z, with the saddle at the origin.
pub fn rider() -> Mesh {
    let mut mesh = Mesh::default();
    let mut lathe = |profile: &[(f32, f32)], color| {
        mesh.lathe(Vec3::ZERO, profile, 8, || Vec3::ZERO, |_| color)
    };
    lathe(&[(0.3, -0.14), (0.24, 0.03), (0.0, 0.04)], LEATHER);
    lathe(&[(0.2, 0.0), (0.16, 0.2)], BREECHES);
    lathe(&[(0.17, 0.18), (0.22, 0.55), (0.06, 0.64)], SHIRT);
    lathe(&[(0.05, 0.62), (0.115, 0.72), (0.11, 0.86)], SKIN);
    lathe(
        &[
            (0.0, 0.83),
            (0.29, 0.85),
            (0.12, 0.87),
            (0.1, 0.98),
            (0.0, 0.99),
        ],
        HAT,
    );
    for side in [-1.0, 1.0] {
        let at = |x: f32, y, z| vec3(side * x, y, z);
        mesh.beam(at(0.1, 0.08, 0.0), at(0.33, -0.24, 0.26), 0.095, BREECHES);
        mesh.beam(at(0.33, -0.2, 0.26), at(0.36, -0.68, 0.14), 0.07, LEATHER);
        mesh.beam(at(0.21, 0.54, 0.0), at(0.25, 0.29, 0.13), 0.06, SHIRT);
        mesh.beam(at(0.25, 0.29, 0.13), at(0.08, 0.24, 0.42), 0.045, SKIN);
    }
    mesh
}
