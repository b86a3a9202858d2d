//! Turns the distance field into one closed mesh, with colours and skin weights.
//!
//! The left half is meshed finely, reduced, fitted, and then mirrored.

mod borders;
mod colors;
mod decimate;
mod fit;
mod half_mesh;
mod marching_tetrahedra;
mod quadric;
mod weights;

use glam::DVec3;

use crate::math::{mirrored, smoothstep};
use crate::sdf::{BOUNDS, HorseSdf, Material};
use crate::skeleton::Side;
use colors::Coloring;
use decimate::{DecimationVertex, decimate};
use weights::Influences;

/// The CPU score skins every vertex, so changing this changes the benchmark's workload.
const VERTEX_BUDGET: usize = 2_390;
/// Fine enough for the wall of an ear.
const CELL_M: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub coloring: Coloring,
    /// Ambient occlusion: 1 in the open.
    pub ambient_occlusion: f64,
    pub influences: Influences,
}

pub struct SkinnedMesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[usize; 3]>,
}

impl SkinnedMesh {
    pub fn new(sdf: &HorseSdf) -> Self {
        let (points, triangles) =
            marching_tetrahedra::triangulate(|point| sdf.distance(point), BOUNDS, CELL_M);
        let fine = borders::cut(sdf, points, &triangles);
        let samples: Vec<_> = fine
            .positions
            .iter()
            .map(|&point| decimation_vertex(sdf, point))
            .collect();
        let mut half = decimate(fine, &samples, VERTEX_BUDGET);
        fit::fit(sdf, &mut half);
        let strips = borders::widen(&mut half);
        let (fans, normals) = (half.fans(), half.normals());
        let vertices = (0..fans.len())
            .map(|v| {
                vertex(
                    sdf,
                    half.faces[fans[v][0]].material,
                    half.positions[v],
                    normals[v],
                )
            })
            .collect();
        let triangles = half
            .faces
            .iter()
            .map(|face| face.corners)
            .chain(strips)
            .collect();
        Self {
            vertices,
            triangles,
        }
        .with_right_half()
    }

    fn with_right_half(mut self) -> Self {
        let mut mirror_indices: Vec<usize> = (0..self.vertices.len()).collect();
        for mirror_index in &mut mirror_indices {
            let mut vertex = self.vertices[*mirror_index];
            if vertex.position.x > 0.0 {
                vertex.position = mirrored(vertex.position);
                vertex.normal = mirrored(vertex.normal);
                vertex.influences.joints =
                    vertex.influences.joints.map(|joint| Side::Right.of(joint));
                *mirror_index = self.vertices.len();
                self.vertices.push(vertex);
            }
        }
        let right: Vec<_> = self
            .triangles
            .iter()
            .map(|&[a, b, c]| [mirror_indices[a], mirror_indices[c], mirror_indices[b]])
            .collect();
        self.triangles.extend(right);
        self
    }
}

/// Weights a point of the fine mesh for decimation: the eye most, then the face, then the legs.
fn decimation_vertex(sdf: &HorseSdf, point: DVec3) -> DecimationVertex {
    /// A whole change of normal or marking counts as much as being this far off the surface.
    const NORMAL_M: f64 = 0.014;
    const MARKING_M: f64 = 0.02;
    let parts = sdf.parts(point);
    let face = smoothstep(0.04, 0.0, parts.head.min(parts.ear));
    let eye = smoothstep(0.008, 0.002, sdf.head.eye.distance(point));
    let lower_leg = smoothstep(0.7, 0.6, point.y) * smoothstep(0.05, 0.1, parts.tail);
    let (p, n) = (point, sdf.normal(point, 0.006) * NORMAL_M);
    let marking = Coloring::at(sdf, Material::Coat, point).marking;
    DecimationVertex {
        point: [p.x, p.y, p.z, n.x, n.y, n.z, marking * MARKING_M],
        importance: 1.0 + 4.0 * face + 40.0 * eye + 1.2 * lower_leg,
    }
}

fn vertex(sdf: &HorseSdf, material: Material, position: DVec3, mesh_normal: DVec3) -> Vertex {
    // The field's normal is smooth. Adding the mesh's hides detail that decimation removed.
    let normal = (sdf.normal_of(material, position) * 1.5 + mesh_normal).normalize();
    Vertex {
        position,
        normal,
        coloring: Coloring::at(sdf, material, position),
        ambient_occlusion: colors::ambient_occlusion(sdf, position, normal),
        influences: weights::influences(sdf, position),
    }
}
