//! Makes coarser meshes with `meshopt`.

use std::collections::HashMap;

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::MAX_LEVELS;
use super::paint::Surface;
use crate::Texture;
use crate::vertex::Mesh;

/// About the fewest that leave an animal its legs, neck and head.
const COARSEST_TRIANGLES: f32 = 40.0;
/// Vertices nearer than this share of the model's size are one.
const WELD: f32 = 1e-4;

/// Ever coarser meshes, each with about half the triangles of the last, and the error of each.
pub(crate) fn coarser_meshes(full: &Mesh, textures: &[Texture]) -> Vec<(Mesh, f32)> {
    let span = full.triangles().len() as f32 / COARSEST_TRIANGLES;
    let steps = (span.log2().round() as usize).min(MAX_LEVELS - 1);
    let (surface, welded) = (Surface::new(full, textures), welded_indices(full));
    let positions: Vec<_> = full.vertices.iter().map(|vertex| vertex.position).collect();
    let simplify = |triangles: f32| {
        let mut error = 0.0;
        let (target, options) = (triangles as usize * 3, SimplifyOptions::ErrorAbsolute);
        let mut indices = meshopt::simplify_decoder(
            &welded,
            &positions,
            target,
            f32::MAX,
            options,
            Some(&mut error),
        );
        let mut vertices = full.vertices.clone();
        let used = meshopt::optimize_vertex_fetch_in_place(&mut indices, &mut vertices);
        vertices.truncate(used);
        let mut mesh = Mesh { vertices, indices };
        mesh.compute_normals();
        surface.paint(&mut mesh.vertices, textures);
        (mesh, error)
    };
    (1..=steps)
        .map(|step| simplify(COARSEST_TRIANGLES * span.powf(1.0 - step as f32 / steps as f32)))
        .filter(|(mesh, _)| !mesh.indices.is_empty())
        .collect()
}

/// The triangles with one vertex at each place. `meshopt` keeps seams, and a flat-shaded model is
/// all seams.
fn welded_indices(mesh: &Mesh) -> Vec<u32> {
    let mut first_at = HashMap::new();
    let place = |index: u32| {
        (Vec3::from(mesh.vertices[index as usize].position) / WELD)
            .round()
            .as_ivec3()
    };
    mesh.indices
        .iter()
        .map(|&index| *first_at.entry(place(index)).or_insert(index))
        .collect()
}
