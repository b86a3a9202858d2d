//! Turns the sculpture into one closed, painted and weighted mesh.
//!
//! The left half is meshed finely, reduced, fitted, and then mirrored.

mod borders;
mod decimate;
mod fit;
mod march;
mod mesh;
mod paint;
mod quadric;
mod weights;

use glam::DVec3;

use crate::form::{BOUNDS, Cover, Form};
use crate::math::{mirrored, ramp};
use crate::skeleton::Side;
use decimate::{Sample, decimate};
use paint::Paint;
use weights::Influences;

/// Every vertex costs the CPU score, so this is part of the benchmark's workload.
const VERTEX_BUDGET: usize = 2_390;
/// Fine enough for the wall of an ear.
const CELL_M: f64 = 0.01;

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
        let (points, triangles) = march::march(|point| form.distance(point), BOUNDS, CELL_M);
        let fine = borders::cut(form, points, &triangles);
        let samples: Vec<_> = fine
            .positions
            .iter()
            .map(|&point| sample(form, point))
            .collect();
        let mut half = decimate(fine, &samples, VERTEX_BUDGET);
        fit::fit(form, &mut half);
        let strips = borders::widen(&mut half);
        let (fans, normals) = (half.fans(), half.normals());
        let vertices = (0..fans.len())
            .map(|v| {
                vertex(
                    form,
                    half.faces[fans[v][0]].cover,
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
        let mut twins: Vec<usize> = (0..self.vertices.len()).collect();
        for twin in &mut twins {
            let mut vertex = self.vertices[*twin];
            if vertex.position.x > 0.0 {
                vertex.position = mirrored(vertex.position);
                vertex.normal = mirrored(vertex.normal);
                vertex.influences.joints =
                    vertex.influences.joints.map(|joint| Side::Right.of(joint));
                *twin = self.vertices.len();
                self.vertices.push(vertex);
            }
        }
        let right: Vec<_> = self
            .triangles
            .iter()
            .map(|&[a, b, c]| [twins[a], twins[c], twins[b]])
            .collect();
        self.triangles.extend(right);
        self
    }
}

/// Says what a point of the fine mesh is worth: the eye most, then the face, then the thin legs.
fn sample(form: &Form, point: DVec3) -> Sample {
    /// A whole change of normal or marking counts as much as being this far off the surface.
    const NORMAL_M: f64 = 0.014;
    const MARKING_M: f64 = 0.02;
    let parts = form.parts(point);
    let face = ramp(0.04, 0.0, parts.head.min(parts.ear));
    let eye = ramp(0.008, 0.002, form.head.eye.distance(point));
    let lower_leg = ramp(0.7, 0.6, point.y) * ramp(0.05, 0.1, parts.tail);
    let (p, n) = (point, form.normal(point, 0.006) * NORMAL_M);
    let marking = Paint::at(form, Cover::Coat, point).marking;
    Sample {
        point: [p.x, p.y, p.z, n.x, n.y, n.z, marking * MARKING_M],
        importance: 1.0 + 4.0 * face + 40.0 * eye + 1.2 * lower_leg,
    }
}

fn vertex(form: &Form, cover: Cover, position: DVec3, mesh_normal: DVec3) -> Vertex {
    // The field's normal is smooth; the mesh's keeps it from showing detail that is not there.
    let normal = (form.normal_of(cover, position) * 1.5 + mesh_normal).normalize();
    Vertex {
        position,
        normal,
        paint: Paint::at(form, cover, position),
        openness: paint::openness(form, position, normal),
        influences: weights::influences(form, position),
    }
}
