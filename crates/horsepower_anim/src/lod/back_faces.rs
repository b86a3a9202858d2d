//! Finds the double-sided parts whose backs nobody can see. Exporters mark most materials as
//! double-sided, and a closed part that is drawn so costs twice as much for nothing.

use std::collections::HashMap;

use glam::Vec3;

use super::weld::place_of;
use crate::Texture;
use crate::vertex::Mesh;

#[derive(Clone, Copy, Default)]
struct Part {
    area: f32,
    /// Negative if it is inside out.
    volume: f32,
    open_edge_length: f32,
    has_holes: bool,
}

/// Makes each closed part single-sided. A part counts as closed while its open edges are no longer
/// than `opening` times the square root of its area.
pub(crate) fn cull_hidden_backs(mesh: &mut Mesh, textures: &[Texture], opening: f32) {
    if !mesh.surfaces.iter().any(|surface| surface.is_double_sided) {
        return;
    }
    let mut first_at = HashMap::new();
    let places: Vec<usize> = (mesh.vertices.iter().enumerate())
        .map(|(index, vertex)| *first_at.entry(place_of(vertex)).or_insert(index))
        .collect();
    // An edge is closed if triangles run along it as often one way as the other.
    let (mut roots, mut edges) = (places.clone(), HashMap::new());
    for triangle in mesh.triangles() {
        let [a, b, c] = triangle.map(|index| places[index as usize]);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
            let (from, to) = (root_of(&mut roots, from), root_of(&mut roots, to));
            roots[from] = to;
        }
    }

    let mut parts = vec![Part::default(); roots.len()];
    let position = |index: usize| Vec3::from(mesh.vertices[index].position);
    for &triangle in mesh.triangles() {
        let (corner, normal) = (triangle[0] as usize, mesh.area_normal(triangle));
        let root = root_of(&mut roots, corner);
        let texture = textures.get(mesh.vertices[corner].layer as usize);
        parts[root].area += normal.length() / 2.0;
        parts[root].volume += normal.dot(position(corner) - position(root));
        parts[root].has_holes |= texture.is_some_and(|texture| texture.alpha_cutoff.is_some());
    }
    // Sorted, so that the sums do not depend on the hash map's order.
    let mut open: Vec<_> = edges
        .into_iter()
        .filter(|&(_, balance)| balance != 0)
        .collect();
    open.sort_unstable();
    for ((from, to), _) in open {
        parts[root_of(&mut roots, from)].open_edge_length += position(from).distance(position(to));
    }
    for (index, surface) in mesh.surfaces.iter_mut().enumerate() {
        let part = parts[root_of(&mut roots, index)];
        surface.is_double_sided &= part.has_holes
            || part.volume < 0.0
            || part.open_edge_length > opening * part.area.sqrt();
    }
}

fn root_of(roots: &mut [usize], mut index: usize) -> usize {
    while roots[index] != index {
        roots[index] = roots[roots[index]];
        index = roots[index];
    }
    index
}
