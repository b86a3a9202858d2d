//! Makes a coarser mesh with `meshopt`.

use glam::Vec3;
use meshopt::SimplifyOptions;

use crate::Bounds;
use crate::vertex::Mesh;

/// A mesh whose lowest point rises by this fraction of the height has lost its legs.
const MAX_GROUND_GAP: f32 = 0.1;
/// A mesh with this many times the triangles that were asked for could not be collapsed further.
const MAX_EXCESS: f32 = 1.5;
/// `meshopt` takes vertices in one place for a seam, so each moves by up to this share of the size.
const NUDGE: f32 = 1e-5;

pub(super) struct Simplifier {
    mesh: Mesh,
    positions: Vec<[f32; 3]>,
    bounds: Bounds,
}

impl Simplifier {
    pub fn new(mut mesh: Mesh) -> Self {
        mesh.compute_normals();
        let bounds = rest_bounds(&mesh);
        let nudge_m = NUDGE * bounds.size().max_element();
        let positions = (mesh.vertices.iter().enumerate())
            .map(|(index, vertex)| {
                let share = (index % 1024) as f32 / 1024.0;
                (Vec3::from(vertex.position) + nudge_m * share).into()
            })
            .collect();
        Self {
            mesh,
            positions,
            bounds,
        }
    }

    /// A mesh of about this many triangles and its error in metres, if there is one that stands.
    pub fn simplify(&self, triangles: usize) -> Option<(Mesh, f32)> {
        if self.mesh.indices.is_empty() {
            return Some((Mesh::default(), 0.0));
        }
        let is_good = |(mesh, _): &(Mesh, f32)| {
            self.stands(mesh) && mesh.triangles().len() as f32 <= MAX_EXCESS * triangles as f32
        };
        // Separate parts, such as eyes, can use up the last few triangles and leave none for the legs.
        (Some(self.collapse(triangles, SimplifyOptions::None)).filter(is_good))
            .or_else(|| Some(self.collapse(triangles, SimplifyOptions::Prune)).filter(is_good))
            .or_else(|| self.cluster(triangles))
    }

    /// Collapses edges, which keeps the shape best but cannot join separate parts.
    fn collapse(&self, triangles: usize, options: SimplifyOptions) -> (Mesh, f32) {
        let (options, mut error_m) = (options | SimplifyOptions::ErrorAbsolute, 0.0);
        let indices = meshopt::simplify_decoder(
            &self.mesh.indices,
            &self.positions,
            3 * triangles,
            f32::MAX,
            options,
            Some(&mut error_m),
        );
        (self.mesh.subset(&indices), error_m)
    }

    /// Merges the vertices in each cell of a grid, which works on any heap of triangles. It takes up
    /// to twice the triangles if that keeps the legs.
    fn cluster(&self, triangles: usize) -> Option<(Mesh, f32)> {
        let size_m = meshopt::simplify_scale_decoder(&self.positions);
        [triangles, 3 * triangles / 2, 2 * triangles]
            .into_iter()
            .find_map(|triangles| {
                let (mut error, count) = (0.0, (3 * triangles).min(self.mesh.indices.len()));
                let indices = meshopt::simplify_sloppy_decoder(
                    &self.mesh.indices,
                    &self.positions,
                    count,
                    f32::MAX,
                    Some(&mut error),
                );
                let mut mesh = self.mesh.subset(&indices);
                // A thin part becomes a flat sheet, which must show from both sides.
                mesh.surfaces
                    .iter_mut()
                    .for_each(|surface| surface.is_double_sided = true);
                self.stands(&mesh).then_some((mesh, error * size_m))
            })
    }

    fn stands(&self, mesh: &Mesh) -> bool {
        !mesh.indices.is_empty()
            && rest_bounds(mesh).min.y <= self.bounds.min.y + MAX_GROUND_GAP * self.bounds.size().y
    }
}

fn rest_bounds(mesh: &Mesh) -> Bounds {
    Bounds::around(mesh.vertices.iter().map(|vertex| vertex.rest.into()))
}
