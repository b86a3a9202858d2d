//! The vertex data that the fixed-point skinning kernel reads. `kernel/skin_fixed.rs` explains it.

use glam::Vec3;

use crate::Vertex;
use crate::packed::pair;

/// The words for a vertex's position and normal. One word follows for each weight but the first.
pub(crate) const GEOMETRY_WORDS: usize = 9;
const ONE: f32 = 32768.0;

pub(super) fn fixed_operands(vertices: &[Vertex]) -> Vec<u32> {
    let mut words = Vec::new();
    for vertex in vertices {
        let position = (Vec3::from(vertex.position) * ONE).to_array();
        let normal = (Vec3::from(vertex.normal).normalize_or_zero() * ONE).to_array();
        words.extend(
            position
                .into_iter()
                .chain(normal)
                .map(|value| pair(value, value)),
        );
        words.extend(position.into_iter().zip(normal).map(|(p, n)| pair(p, n)));
        words.extend(
            vertex
                .influences()
                .skip(1)
                .map(|(_, weight)| pair(weight * ONE, weight * ONE)),
        );
    }
    words
}
