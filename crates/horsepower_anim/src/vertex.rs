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
    /// Texture coordinates, which may lie outside 0 to 1. The texture's [`Sampler`](crate::Sampler)
    /// says what happens there.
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

/// What a vertex's material says that a [`Vertex`] has no field for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Surface {
    pub is_double_sided: bool,
    /// Its alpha is below the material's cutoff, whatever the texture holds.
    pub is_transparent: bool,
}

/// Triangles and their vertices.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    /// One for each vertex.
    pub surfaces: Vec<Surface>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [&Vertex; 3] {
        triangle.map(|index| &self.vertices[index as usize])
    }

    pub fn is_textured(&self) -> bool {
        self.vertices
            .iter()
            .any(|vertex| vertex.layer != Vertex::NO_LAYER)
    }

    /// A triangle's normal, with twice its area as its length.
    pub fn area_normal(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(triangle).map(|v| Vec3::from(v.position));
        (b - a).cross(c - a)
    }

    /// Adds a vertex, and returns its index.
    pub fn push(&mut self, vertex: Vertex, surface: Surface) -> u32 {
        self.vertices.push(vertex);
        self.surfaces.push(surface);
        self.vertices.len() as u32 - 1
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        (self.indices).extend(other.indices.iter().map(|index| first + index));
        self.vertices.extend(&other.vertices);
        self.surfaces.extend(&other.surfaces);
    }

    /// Other triangles over these vertices, with only the vertices that they use.
    pub fn subset(&self, indices: &[u32]) -> Self {
        let (mut subset, mut new_indices) = (Self::default(), vec![None; self.vertices.len()]);
        for &index in indices {
            let old = index as usize;
            let new = *new_indices[old]
                .get_or_insert_with(|| subset.push(self.vertices[old], self.surfaces[old]));
            subset.indices.push(new);
        }
        subset
    }

    /// Gives each vertex the mean normal of its triangles, weighted by area.
    pub fn compute_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for &triangle in self.triangles() {
            let normal = self.area_normal(triangle);
            for index in triangle {
                sums[index as usize] += normal;
            }
        }
        for (vertex, sum) in self.vertices.iter_mut().zip(sums) {
            vertex.normal = sum.normalize_or(Vec3::Y).into();
        }
    }
}
