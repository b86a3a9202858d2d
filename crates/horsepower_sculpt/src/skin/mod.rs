//! Turns the sculpture into one closed, painted and weighted mesh.
//!
//! The left half is meshed finely, reduced, and then mirrored.

mod decimate;
mod march;
mod paint;
mod quadric;
mod weights;

use glam::DVec3;

use crate::form::{BOUNDS, Form};
use crate::math::{mirrored, ramp};
use crate::skeleton::Side;
use decimate::{Sample, decimate};
use paint::Paint;
use weights::Influences;

/// Every vertex costs the CPU score, so this is part of the benchmark's workload.
const VERTEX_BUDGET: usize = 2_390;
/// Fine enough for the wall of an ear.
const CELL_M: f64 = 0.009;

struct Mesh {
    positions: Vec<DVec3>,
    triangles: Vec<[usize; 3]>,
}

impl Mesh {
    /// The normals of the left half, as they will be once it is joined to its mirror image.
    fn normals(&self) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|v| self.positions[v]);
            for &vertex in triangle {
                sums[vertex] += (b - a).cross(c - a);
            }
        }
        sums.iter().zip(&self.positions).map(|(sum, at)| if at.x == 0.0 { sum.with_x(0.0) } else { *sum }.normalize()).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: DVec3,
    pub normal: DVec3,
    pub paint: Paint,
    /// Ambient occlusion: 1 in the open.
    pub openness: f64,
    pub influences: Influences,
}

pub struct Skin {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[usize; 3]>,
}

impl Skin {
    pub fn new(form: &Form) -> Self {
        let fine = march::march(|point| form.distance(point), BOUNDS, CELL_M);
        let samples: Vec<_> = fine.positions.iter().zip(fine.normals()).map(|(&point, normal)| sample(form, point, normal)).collect();
        let half = decimate(fine, &samples, VERTEX_BUDGET);
        let vertices = half.positions.iter().zip(half.normals()).map(|(&point, normal)| vertex(form, point, normal)).collect();
        Self { vertices, triangles: half.triangles }.with_right_half()
    }

    fn with_right_half(mut self) -> Self {
        let mut twins: Vec<usize> = (0..self.vertices.len()).collect();
        for twin in &mut twins {
            let mut vertex = self.vertices[*twin];
            if vertex.position.x > 0.0 {
                vertex.position = mirrored(vertex.position);
                vertex.normal = mirrored(vertex.normal);
                vertex.influences.joints = vertex.influences.joints.map(|joint| Side::Right.of(joint));
                *twin = self.vertices.len();
                self.vertices.push(vertex);
            }
        }
        let right: Vec<_> = self.triangles.iter().map(|&[a, b, c]| [twins[a], twins[c], twins[b]]).collect();
        self.triangles.extend(right);
        self
    }
}

/// Says what a point of the fine mesh is worth: the face most, then the thin legs.
fn sample(form: &Form, point: DVec3, normal: DVec3) -> Sample {
    /// A whole change of normal or paint counts as much as being this far off the surface.
    const NORMAL_M: f64 = 0.012;
    const PAINT_M: f64 = 0.02;
    let parts = form.parts(point);
    let paint = Paint::at(form, point);
    let face = ramp(0.05, 0.0, parts.head.min(parts.ear));
    let lower_leg = ramp(0.8, 0.6, point.y) * (1.0 - paint.hair);
    let (p, n) = (point, normal * NORMAL_M);
    Sample {
        point: [p.x, p.y, p.z, n.x, n.y, n.z, paint.hair * PAINT_M, paint.fixed * PAINT_M, paint.marking * PAINT_M],
        importance: 1.0 + 4.0 * face + lower_leg,
        evenness: 0.012,
    }
}

fn vertex(form: &Form, near: DVec3, mesh_normal: DVec3) -> Vertex {
    // Merging cuts corners, so move the vertex back onto the sculpture.
    let position = (0..2).fold(near, |point, _| point - form.normal(point, 0.002) * form.distance(point));
    let position = position.with_y(position.y.max(0.0));
    // The field's normal is smooth; the mesh's keeps it from showing detail that is not there.
    let normal = (form.normal(position, 0.012) * 2.0 + mesh_normal).normalize();
    Vertex {
        position,
        normal,
        paint: Paint::at(form, position),
        openness: paint::openness(form, position, normal),
        influences: weights::influences(form, position),
    }
}
