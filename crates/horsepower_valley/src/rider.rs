//! The mesh of the game's rider.

use glam::{Vec3, vec3};

use crate::mesh::Mesh;

const SHIRT: Vec3 = vec3(0.04, 0.2, 0.75);
const BREECHES: Vec3 = vec3(0.6, 0.52, 0.38);
const LEATHER: Vec3 = vec3(0.07, 0.035, 0.018);
const SKIN: Vec3 = vec3(0.6, 0.36, 0.22);
const HAT: Vec3 = vec3(0.72, 0.58, 0.3);
const SCARF: Vec3 = vec3(0.7, 0.05, 0.03);

/// Radius and height, from under the brim to the crown.
const HAT_PROFILE: [(f32, f32); 5] = [
    (0.0, 0.83),
    (0.29, 0.85),
    (0.12, 0.87),
    (0.1, 0.98),
    (0.0, 0.99),
];

/// A seated rider who faces +Z, with the saddle at the origin.
pub fn rider() -> Mesh {
    let mut mesh = Mesh::default();
    mesh.lathe(
        Vec3::ZERO,
        &[(0.3, -0.14), (0.24, 0.03), (0.0, 0.04)],
        10,
        || Vec3::ZERO,
        |_| LEATHER,
    );
    mesh.lathe(Vec3::ZERO, &HAT_PROFILE, 12, || Vec3::ZERO, |_| HAT);
    mesh.limb(&[
        (vec3(0.0, 0.1, -0.02), 0.18, BREECHES),
        (vec3(0.0, 0.2, -0.01), 0.16, LEATHER),
        (vec3(0.0, 0.24, 0.0), 0.165, SHIRT),
        (vec3(0.0, 0.46, 0.0), 0.19, SHIRT),
    ]);
    mesh.limb(&[
        (vec3(0.0, 0.6, 0.02), 0.1, SCARF),
        (vec3(0.0, 0.64, 0.02), 0.08, SCARF),
    ]);
    mesh.limb(&[
        (vec3(0.0, 0.75, 0.02), 0.1, SKIN),
        (vec3(0.0, 0.81, 0.01), 0.105, SKIN),
    ]);
    for side in [-1.0, 1.0] {
        let at = |x: f32, y, z| vec3(side * x, y, z);
        mesh.limb(&[
            (at(0.1, 0.08, 0.0), 0.11, BREECHES),
            (at(0.31, -0.2, 0.25), 0.085, BREECHES),
            (at(0.34, -0.32, 0.23), 0.07, LEATHER),
            (at(0.36, -0.64, 0.13), 0.055, LEATHER),
            (at(0.37, -0.69, 0.26), 0.045, LEATHER),
        ]);
        mesh.limb(&[
            (at(0.19, 0.53, 0.0), 0.075, SHIRT),
            (at(0.25, 0.3, 0.12), 0.055, SHIRT),
            (at(0.13, 0.25, 0.34), 0.045, SHIRT),
            (at(0.08, 0.24, 0.42), 0.045, SKIN),
        ]);
    }
    mesh
}
