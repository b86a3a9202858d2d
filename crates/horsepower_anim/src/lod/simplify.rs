//! Makes a coarser mesh with `meshopt`.

use glam::Vec3;
use meshopt::SimplifyOptions;

use crate::Bounds;
use crate::vertex::Mesh;

/// A mesh whose lowest point rises by this fraction of the height has lost its legs.
const MAX_GROUND_GAP: f32 = 0.1;
/// A mesh with this many times the triangles that were asked for could not be collapsed further.
const MAX_EXCESS: f32 = 1.5;
/// Collapsing loose triangles only deletes them. A mesh with less of the area than this is holes.
const MIN_AREA_SHARE: f32 = 0.4;
/// `meshopt` takes vertices in one place for a seam, so each moves by up to this share of the size.
const NUDGE: f32 = 1e-5;
/// The most that a mesh is thickened, as a share of its size. More joins the legs to each other.
const MAX_THICKENING: f32 = 0.02;
/// Passes of smoothing over the normals, so that thickening does not fold small bumps over.
const SMOOTHING_PASSES: usize = 2;

pub(super) struct Simplifier {
    mesh: Mesh,
    positions: Vec<[f32; 3]>,
    outward: Vec<Vec3>,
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
            outward: smooth_normals(&mesh),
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
        // A closed surface has half as many vertices as triangles, and loose triangles three times.
        if self.mesh.vertices.len() > 5 * self.mesh.triangles().len() / 2 {
            return self.cluster(triangles);
        }
        let least_area = MIN_AREA_SHARE * area(&self.mesh);
        let is_good = |mesh: &Mesh| {
            self.stands(mesh)
                && area(mesh) >= least_area
                && mesh.triangles().len() as f32 <= MAX_EXCESS * triangles as f32
        };
        // Separate parts, such as eyes, can use up the last few triangles and leave none for the legs.
        let collapsed = [SimplifyOptions::None, SimplifyOptions::Prune]
            .into_iter()
            .find_map(|options| {
                let (plain, error_m) = self.collapse(triangles, 0.0, options);
                let thickening_m = error_m.min(MAX_THICKENING * self.bounds.size().max_element());
                let (thick, _) = self.collapse(triangles, thickening_m, options);
                Some(([thick, plain].into_iter().find(is_good)?, error_m))
            });
        collapsed.or_else(|| self.cluster(triangles))
    }

    /// Collapses edges, which keeps the shape best but cannot join separate parts.
    ///
    /// A part that is thinner than the error costs nothing to pinch off, so legs and tails would go
    /// first. The edges are therefore chosen on a copy that is thicker all over.
    fn collapse(
        &self,
        triangles: usize,
        thickening_m: f32,
        options: SimplifyOptions,
    ) -> (Mesh, f32) {
        let positions: Vec<[f32; 3]> = (self.positions.iter().zip(&self.outward))
            .map(|(&position, &outward)| (Vec3::from(position) + thickening_m * outward).into())
            .collect();
        let (options, mut error_m) = (options | SimplifyOptions::ErrorAbsolute, 0.0);
        let indices = meshopt::simplify_decoder(
            &self.mesh.indices,
            &positions,
            3 * triangles,
            f32::MAX,
            options,
            Some(&mut error_m),
        );
        (self.mesh.subset(&indices), error_m)
    }

    /// Merges the vertices in each cell of a grid, which works on any heap of triangles.
    ///
    /// `meshopt` may give far fewer than it is asked for, so it is asked for more until there are
    /// enough. That may be twice too many, if it keeps the legs.
    fn cluster(&self, triangles: usize) -> Option<(Mesh, f32)> {
        let size_m = meshopt::simplify_scale_decoder(&self.positions);
        let asked = (0..8).map(|step| (triangles as f32 * 1.25_f32.powi(step)) as usize);
        let meshes = asked.map(|asked| {
            let (mut error, count) = (0.0, (3 * asked).min(self.mesh.indices.len()));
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
            (mesh, error * size_m)
        });
        let enough = (triangles / 2).min(self.mesh.triangles().len());
        meshes
            .take_while(|(mesh, _)| mesh.triangles().len() <= 2 * triangles)
            .find(|(mesh, _)| mesh.triangles().len() >= enough && self.stands(mesh))
    }

    fn stands(&self, mesh: &Mesh) -> bool {
        !mesh.indices.is_empty()
            && rest_bounds(mesh).min.y <= self.bounds.min.y + MAX_GROUND_GAP * self.bounds.size().y
    }
}

fn rest_bounds(mesh: &Mesh) -> Bounds {
    Bounds::around(mesh.vertices.iter().map(|vertex| vertex.rest.into()))
}

fn area(mesh: &Mesh) -> f32 {
    let triangles = mesh.triangles().iter();
    triangles
        .map(|&triangle| mesh.area_normal(triangle).length() / 2.0)
        .sum()
}

fn smooth_normals(mesh: &Mesh) -> Vec<Vec3> {
    let normals = mesh
        .vertices
        .iter()
        .map(|vertex| vertex.normal.into())
        .collect();
    (0..SMOOTHING_PASSES).fold(normals, |normals: Vec<Vec3>, _| {
        let mut sums = normals.clone();
        for &[a, b, c] in mesh.triangles() {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                sums[from as usize] += normals[to as usize];
            }
        }
        sums.into_iter().map(Vec3::normalize_or_zero).collect()
    })
}
