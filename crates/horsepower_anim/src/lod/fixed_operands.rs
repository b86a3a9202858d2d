//! The vertex data that the fixed-point skinning kernel reads. `kernel/skin_fixed.rs` explains it.

use glam::Vec3;

use crate::Vertex;
use crate::packed::pair;

/// The words for a vertex's position and normal.
pub(crate) const GEOMETRY_WORDS: usize = 9;
const ONE: f32 = 32768.0;

/// For vertices with the same weights: a word for each weight but the first, and then their geometry.
pub(super) fn fixed_operands(group: &[Vertex]) -> impl Iterator<Item = u32> {
    let weights = group[0].influences().skip(1);
    let weights = weights.map(|(_, weight)| pair(weight * ONE, weight * ONE));
    weights.chain(group.iter().flat_map(geometry))
}

fn geometry(vertex: &Vertex) -> [u32; GEOMETRY_WORDS] {
    let [x, y, z] = (Vec3::from(vertex.position) * ONE).to_array();
    let [nx, ny, nz] = (Vec3::from(vertex.normal).normalize_or_zero() * ONE).to_array();
    let halves = [
        (x, x),
        (y, y),
        (z, z),
        (nx, nx),
        (ny, ny),
        (nz, nz),
        (x, nx),
        (y, ny),
        (z, nz),
    ];
    halves.map(|(low, high)| pair(low, high))
}
