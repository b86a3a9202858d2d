//! A vertex and the joints that move it.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};

/// One entry of a [`Lod`](crate::Lod)'s static vertex buffer.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// The bind position, within -1 to 1. The joint matrices take it to metres.
    pub position: [f32; 3],
    /// The bind normal, scaled so that its length is about 1 after skinning.
    pub normal: [f32; 3],
    /// The position at rest, in metres.
    pub rest: [f32; 3],
    /// Linear base colour. Alpha is ambient occlusion in a model with coats, and otherwise 1.
    pub color: [f32; 4],
    /// Texture coordinates, which may lie outside 0 to 1 and then repeat.
    pub uv: [f32; 2],
    /// An index into [`BakedModel::textures`](crate::BakedModel::textures), or [`Self::NO_LAYER`].
    pub layer: u32,
    /// The file's `_COAT` attribute, or zeros.
    pub coat: [f32; 4],
    /// Indices into the LOD's joint matrices.
    pub joints: [u16; 4],
    /// The joints' weights, which sum to 1. Zeros come last.
    pub weights: [f32; 4],
}

impl Vertex {
    /// The `layer` of a vertex with no texture.
    pub const NO_LAYER: u32 = u32::MAX;

    pub(crate) fn influences(&self) -> impl Iterator<Item = (u16, f32)> + use<> {
        self.joints
            .into_iter()
            .zip(self.weights)
            .take_while(|&(_, weight)| weight > 0.0)
    }

    /// Takes the `keep` largest of some positive weights, normalised and in order of joint.
    /// Returns how many different joints there were.
    pub(crate) fn set_influences(
        &mut self,
        candidates: &mut Vec<(u16, f32)>,
        keep: usize,
    ) -> usize {
        candidates.sort_by_key(|&(joint, _)| joint);
        candidates.dedup_by(|repeat, first| {
            let same = repeat.0 == first.0;
            if same {
                first.1 += repeat.1;
            }
            same
        });
        let different = candidates.len();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(keep);
        let total: f32 = candidates.iter().map(|&(_, weight)| weight).sum();
        candidates.retain(|&(_, weight)| weight / total > 0.0);
        candidates.sort_by_key(|&(joint, _)| joint);
        (self.joints, self.weights) = Default::default();
        for (slot, &(joint, weight)) in candidates.iter().enumerate() {
            self.joints[slot] = joint;
            self.weights[slot] = weight / total;
        }
        different
    }

    pub(crate) fn skinned(&self, matrices: &[Affine3A]) -> Vec3 {
        let position = Vec3::from(self.position);
        self.influences()
            .map(|(joint, weight)| weight * matrices[usize::from(joint)].transform_point3(position))
            .sum()
    }
}

/// Triangles and their vertices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|index| &self.vertices[index as usize])
    }

    /// Gives each vertex the mean normal of its triangles, weighted by area.
    pub fn compute_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for &triangle in self.triangles() {
            let [a, b, c] = self
                .corners(triangle)
                .map(|corner| Vec3::from(corner.position));
            for index in triangle {
                sums[index as usize] += (b - a).cross(c - a);
            }
        }
        for (vertex, sum) in self.vertices.iter_mut().zip(sums) {
            vertex.normal = sum.normalize_or(Vec3::Y).into();
        }
    }
}
