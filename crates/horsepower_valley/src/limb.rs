//! The smooth, tapering tube that the rider, the dog and the wolves are made of.

use glam::Vec3;

use crate::mesh::{Mesh, direction_at};

const SIDES: u32 = 10;

impl Mesh {
    /// A tube with round ends through `joints`, each of which is a point, a radius and a colour.
    /// It must not run along the X axis.
    pub(crate) fn limb(&mut self, joints: &[(Vec3, f32, Vec3)]) {
        /// The rings of an end, as the sine of their angle from the tube's side.
        const END_RINGS: [f32; 3] = [0.0, 0.7, 1.0];
        let (first, last) = (self.next_index(), joints.len() - 1);
        let start = END_RINGS.iter().rev().map(|lean| (0, -lean));
        let middle = (1..last).map(|joint| (joint, 0.0));
        let end = END_RINGS.map(|lean| (last, lean));
        for (joint, lean) in start.chain(middle).chain(end) {
            let (centre, radius_m, color) = joints[joint];
            let along =
                (joints[(joint + 1).min(last)].0 - joints[joint.saturating_sub(1)].0).normalize();
            let right = Vec3::X.reject_from(along).normalize();
            for side in 0..=SIDES {
                let way = direction_at(side as f32 / SIDES as f32);
                let outward = right * way.x + right.cross(along) * way.y;
                let normal = outward * (1.0 - lean * lean).sqrt() + along * lean;
                self.vertex(centre + normal * radius_m, normal, color);
            }
        }
        self.grid(first, SIDES + 1, (self.next_index() - first) / (SIDES + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limb_faces_outward() {
        let mut mesh = Mesh::default();
        mesh.limb(&[Vec3::ZERO, Vec3::Y, Vec3::new(0.2, 2.0, 1.0)].map(|at| (at, 0.2, Vec3::ONE)));
        let mut facing = 0.0;
        for &corners in mesh.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
            let area = (b - a).cross(c - a).dot(mesh.normals[corners[0] as usize]);
            assert!(area > -1e-6);
            facing += area;
        }
        assert!(facing > 1.0);
    }
}
