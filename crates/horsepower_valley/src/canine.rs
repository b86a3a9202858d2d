//! The meshes of the game's dog and wolves.

use glam::{Vec3, vec3};

use crate::mesh::Mesh;

/// A dog or a wolf, about 0.8 m at the shoulder. It faces +Z, with the ground at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Canine {
    back: Vec3,
    /// The ruff, the muzzle, the feet and the tip of the tail.
    points: Vec3,
}

impl Canine {
    /// A black and white collie.
    pub const DOG: Self = Self {
        back: vec3(0.015, 0.014, 0.014),
        points: vec3(0.85, 0.83, 0.78),
    };
    /// A grey wolf.
    pub const WOLF: Self = Self {
        back: vec3(0.09, 0.088, 0.095),
        points: vec3(0.3, 0.28, 0.26),
    };
    /// Where each [`leg`](Self::leg) hangs: the two in front, and then the two behind.
    pub const HIPS: [Vec3; 4] = [
        vec3(-0.1, 0.56, 0.3),
        vec3(0.1, 0.56, 0.3),
        vec3(-0.1, 0.56, -0.36),
        vec3(0.1, 0.56, -0.36),
    ];

    /// All of it but the legs.
    pub fn body(self) -> Mesh {
        let Self { back, points } = self;
        let spine = |y, z, radius_m, color| (vec3(0.0, y, z), radius_m, color);
        let mut mesh = Mesh::default();
        mesh.limb(&[
            spine(0.62, -0.36, 0.15, back),
            spine(0.64, -0.14, 0.135, back),
            spine(0.6, 0.2, 0.19, back),
            spine(0.65, 0.35, 0.18, points),
            spine(0.76, 0.5, 0.125, points),
            spine(0.82, 0.58, 0.115, back),
            spine(0.82, 0.68, 0.11, back),
            spine(0.78, 0.78, 0.058, points),
            spine(0.76, 0.9, 0.04, points),
        ]);
        mesh.limb(&[
            spine(0.77, 0.91, 0.028, Vec3::ZERO),
            spine(0.77, 0.93, 0.028, Vec3::ZERO),
        ]);
        mesh.limb(&[
            spine(0.68, -0.46, 0.04, back),
            spine(0.6, -0.66, 0.075, back),
            spine(0.53, -0.84, 0.065, back),
            spine(0.53, -0.98, 0.025, points),
        ]);
        for side in [-1.0, 1.0] {
            mesh.limb(&[
                (vec3(side * 0.065, 0.89, 0.6), 0.05, back),
                (vec3(side * 0.095, 1.04, 0.6), 0.008, back),
            ]);
        }
        mesh
    }

    /// One leg, with its hip at the origin.
    pub fn leg(self) -> Mesh {
        let mut mesh = Mesh::default();
        mesh.limb(&[
            (Vec3::ZERO, 0.085, self.back),
            (vec3(0.0, -0.26, -0.04), 0.045, self.back),
            (vec3(0.0, -0.48, -0.01), 0.034, self.points),
            (vec3(0.0, -0.52, 0.04), 0.04, self.points),
        ]);
        mesh
    }
}
