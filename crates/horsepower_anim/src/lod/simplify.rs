//! Makes coarser meshes with `meshopt`.

use std::collections::HashMap;

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::transfer_colors::ColorSamples;
use crate::vertex::Mesh;
use crate::{Bounds, Texture};

/// The most LODs that a model has, counting the full mesh.
pub const MAX_LODS: usize = 8;
/// About the fewest that leave an animal its legs, neck and head.
const COARSEST_TRIANGLES: f32 = 40.0;
/// A mesh whose lowest point rises by this fraction of the height has lost its legs.
const MAX_GROUND_GAP: f32 = 0.1;
/// Vertices nearer than this are welded.
const WELD_M: f32 = 1e-4;

/// Simplified meshes and their errors. Each has about half the triangles of the one before.
pub(crate) fn coarser_meshes(full: &Mesh, textures: &[Texture]) -> Vec<(Mesh, f32)> {
    let span = full.triangles().len() as f32 / COARSEST_TRIANGLES;
    let steps = (span.log2().round() as usize).min(MAX_LODS - 1);
    let (surface, welded) = (ColorSamples::new(full, textures), weld(full));
    let positions: Vec<_> = welded
        .vertices
        .iter()
        .map(|vertex| vertex.position)
        .collect();
    let simplify = |triangles: f32| {
        let mut error = 0.0;
        let (target, options) = (triangles as usize * 3, SimplifyOptions::ErrorAbsolute);
        let mut indices = meshopt::simplify_decoder(
            &welded.indices,
            &positions,
            target,
            f32::MAX,
            options,
            Some(&mut error),
        );
        let mut vertices = welded.vertices.clone();
        let used = meshopt::optimize_vertex_fetch_in_place(&mut indices, &mut vertices);
        vertices.truncate(used);
        let mut mesh = Mesh { vertices, indices };
        mesh.compute_normals();
        surface.transfer_to(&mut mesh.vertices, textures);
        (mesh, error)
    };
    let whole = rest_bounds(full);
    // Separate parts, such as eyes, can use up the last few triangles and leave none for the legs.
    let stands = |mesh: &Mesh| {
        !mesh.indices.is_empty()
            && rest_bounds(mesh).min.y <= whole.min.y + MAX_GROUND_GAP * whole.size().y
    };
    (1..=steps)
        .map(|step| simplify(COARSEST_TRIANGLES * span.powf(1.0 - step as f32 / steps as f32)))
        .filter(|(mesh, _)| stands(mesh))
        .collect()
}

fn rest_bounds(mesh: &Mesh) -> Bounds {
    Bounds::around(mesh.vertices.iter().map(|vertex| vertex.rest.into()))
}

/// Merges vertices at the same position. `meshopt` keeps seams, and a flat-shaded model is all
/// seams. It finds seams among unused vertices too, so those are removed.
fn weld(mesh: &Mesh) -> Mesh {
    let (mut index_at, mut vertices) = (HashMap::new(), Vec::new());
    let indices = mesh.indices.iter().map(|&index| {
        let vertex = mesh.vertices[index as usize];
        let place = (Vec3::from(vertex.position) / WELD_M).round().as_ivec3();
        *index_at.entry((place, vertex.joints)).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    });
    Mesh {
        indices: indices.collect(),
        vertices,
    }
}
