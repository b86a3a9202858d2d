//! The left half of the skin, open along the mirror plane.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::sdf::Material;

#[derive(Clone, Copy)]
pub struct Face {
    /// Counter-clockwise, seen from outside.
    pub corners: [usize; 3],
    pub material: Material,
}

pub struct HalfMesh {
    pub positions: Vec<DVec3>,
    pub faces: Vec<Face>,
}

pub fn on_mirror_plane(point: DVec3) -> bool {
    point.x == 0.0
}

/// A triangle's normal, as long as twice its area.
pub fn area_normal([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

/// 1 for an equilateral triangle, 0 for a flat one.
pub fn quality(corners @ [a, b, c]: [DVec3; 3]) -> f64 {
    let sides = a.distance_squared(b) + b.distance_squared(c) + c.distance_squared(a);
    12f64.sqrt() * area_normal(corners).length() / sides
}

impl Face {
    /// The corners, starting from each in turn.
    pub fn rotations(&self) -> [[usize; 3]; 3] {
        let [a, b, c] = self.corners;
        [[a, b, c], [b, c, a], [c, a, b]]
    }
}

impl HalfMesh {
    pub fn points(&self, corners: [usize; 3]) -> [DVec3; 3] {
        corners.map(|vertex| self.positions[vertex])
    }

    /// For each directed edge, the face on its left and that face's third corner.
    pub fn edges(&self) -> BTreeMap<(usize, usize), (usize, usize)> {
        let faces = self.faces.iter().enumerate();
        faces
            .flat_map(|(index, face)| face.rotations().map(|[a, b, c]| ((a, b), (index, c))))
            .collect()
    }

    /// The faces around each vertex.
    pub fn fans(&self) -> Vec<Vec<usize>> {
        let mut fans = vec![Vec::new(); self.positions.len()];
        for (index, face) in self.faces.iter().enumerate() {
            for vertex in face.corners {
                fans[vertex].push(index);
            }
        }
        fans
    }

    /// The normals as they will be once the mesh is joined to its mirror image.
    pub fn normals(&self) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for face in &self.faces {
            let normal = area_normal(self.points(face.corners));
            for vertex in face.corners {
                let across = if on_mirror_plane(self.positions[vertex]) {
                    0.0
                } else {
                    normal.x
                };
                sums[vertex] += normal.with_x(across);
            }
        }
        sums.into_iter().map(DVec3::normalize).collect()
    }
}
