//! Gives flat normals to the triangles that have none in the file, as glTF requires.

use std::collections::HashMap;
use std::ops::Range;

use super::notes::Notes;
use crate::vertex::Mesh;
use crate::{Vertex, limits};

/// Triangles whose normals agree to one part in this many share a vertex.
const NORMAL_STEPS: f32 = 1000.0;

/// Copies each vertex that needs several normals, and returns the source of each copy.
pub(super) fn split(mesh: &mut Mesh, triangles: &[Range<usize>], notes: &mut Notes) -> Vec<u32> {
    let count: usize = triangles.iter().map(Range::len).sum();
    if count == 0 {
        return Vec::new();
    }
    if 3 * count > limits::VERTICES {
        notes.add("A mesh has no normals, and too many triangles for flat ones: it is smooth.");
        return Vec::new();
    }
    notes.add("A mesh has no normals: it is shaded flat.");
    let (mut sources, mut index_of) = (Vec::new(), HashMap::new());
    let mut is_taken = vec![false; mesh.vertices.len()];
    for triangle in triangles.iter().cloned().flatten() {
        let Some(normal) = mesh.area_normal(mesh.triangles()[triangle]).try_normalize() else {
            continue;
        };
        let direction = (normal * NORMAL_STEPS).round().as_ivec3();
        for corner in 3 * triangle..3 * triangle + 3 {
            let source = mesh.indices[corner];
            mesh.indices[corner] = *index_of.entry((source, direction)).or_insert_with(|| {
                let vertex = Vertex {
                    normal: normal.into(),
                    ..mesh.vertices[source as usize]
                };
                if std::mem::replace(&mut is_taken[source as usize], true) {
                    sources.push(source);
                    return mesh.push(vertex, mesh.surfaces[source as usize]);
                }
                mesh.vertices[source as usize] = vertex;
                source
            });
        }
    }
    sources
}
