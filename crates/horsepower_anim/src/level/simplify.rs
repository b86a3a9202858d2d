//! Makes coarser meshes with `meshopt`.

use std::collections::HashMap;

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::MAX_LEVELS;
use super::paint::Surface;
use crate::Texture;
use crate::vertex::Mesh;

const COARSEST_TRIANGLES: f32 = 56.0;

pub(crate) fn coarser_meshes(full: &Mesh, textures: &[Texture]) -> Vec<(Mesh, f32)> {
    let span = full.triangles().len() as f32 / COARSEST_TRIANGLES;
    let steps = (span.log2().round() as usize).min(MAX_LEVELS - 1);
    let surface = Surface::new(full, textures);
    let mut first = HashMap::new();
    let welded: Vec<u32> = full
        .indices
        .iter()
        .map(|&i| {
            *first
                .entry(
                    (Vec3::from(full.vertices[i as usize].position) * 1e4)
                        .round()
                        .as_ivec3(),
                )
                .or_insert(i)
        })
        .collect();
    let positions: Vec<[f32; 3]> = full.vertices.iter().map(|v| v.position).collect();
    (1..=steps)
        .map(|step| {
            let target = COARSEST_TRIANGLES * span.powf(1.0 - step as f32 / steps as f32);
            let mut error = 0.0;
            let mut indices = meshopt::simplify_decoder(
                &welded,
                &positions,
                target as usize * 3,
                f32::MAX,
                SimplifyOptions::ErrorAbsolute,
                Some(&mut error),
            );
            let mut vertices = full.vertices.clone();
            let len = meshopt::optimize_vertex_fetch_in_place(&mut indices, &mut vertices);
            vertices.truncate(len);
            let mut mesh = Mesh { vertices, indices };
            mesh.compute_normals();
            surface.paint(&mut mesh.vertices, textures);
            (mesh, error)
        })
        .filter(|(mesh, _)| !mesh.indices.is_empty())
        .collect()
}
