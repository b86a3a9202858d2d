//! The marker over a horse that the player must pen.

use glam::Vec3;

use crate::mesh::Mesh;

/// A diamond that hangs over a marked horse, with its point at the origin.
pub fn marker(color: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe(
        Vec3::ZERO,
        &[(0.0, 0.0), (0.34, 0.62), (0.0, 0.86)],
        4,
        || Vec3::ZERO,
        |_| color,
    );
    mesh
}
