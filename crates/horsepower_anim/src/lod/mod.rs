//! Levels of detail (LODs). Each is a mesh sorted for the kernels, and the rig that moves it.

mod back_faces;
mod cut_outs;
mod fixed_operands;
mod levels;
mod merge_joints;
mod simplify;
mod transfer_colors;
mod weld;

use std::ops::Range;

pub(crate) use self::back_faces::cull_hidden_backs;
pub(crate) use self::cut_outs::without_invisible;
pub(crate) use self::fixed_operands::GEOMETRY_WORDS;
use self::fixed_operands::fixed_operands;
pub use self::levels::MAX_LODS;
pub(crate) use self::levels::coarser_meshes;
pub(crate) use self::merge_joints::JointMerger;
use crate::rig::{Resampling, Rig};
use crate::skeleton::Skeleton;
use crate::vertex::Mesh;
use crate::{ImportError, Vertex};

/// The part of a [`Vertex`] that skinning reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SkinVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// Consecutive vertices with the same joints, whose matrices can stay in registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VertexRun {
    pub joints: [u16; 4],
    start: u32,
    len: u32,
    /// This many of its first vertices come in pairs with the same weights, such as mirror images.
    shared: u32,
}

impl VertexRun {
    #[inline(always)]
    pub fn vertices(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    /// The vertices that are in pairs, and the rest.
    #[inline(always)]
    pub fn split_shared(&self) -> (Range<usize>, Range<usize>) {
        let Range { start, end } = self.vertices();
        let middle = start + self.shared as usize;
        (start..middle, middle..end)
    }
}

/// A mesh whose vertices are in order of influence count, and then of joints, with those that
/// share their weights first. Its triangles are in the order that suits a GPU's vertex cache.
pub(crate) struct SortedMesh(Mesh);

impl SortedMesh {
    /// Also returns the index that each vertex had in `mesh`.
    pub fn new(mesh: &Mesh) -> (Self, Vec<u32>) {
        let mut sources: Vec<u32> = (0..mesh.vertices.len() as u32).collect();
        let vertex = |&source: &u32| &mesh.vertices[source as usize];
        sources
            .sort_by_cached_key(|it| (run_key(vertex(it)), vertex(it).weights.map(f32::to_bits)));
        for run in sources.chunk_by_mut(|a, b| run_key(vertex(a)) == run_key(vertex(b))) {
            let alike = run.chunk_by(|a, b| share_a_blend(vertex(a), vertex(b)));
            let mut groups = Vec::from_iter(alike.flat_map(|alike| alike.chunks(2)));
            groups.sort_by_key(|group| group.len() == 1);
            let pairs_first = groups.concat();
            run.copy_from_slice(&pairs_first);
        }
        let mut new_indices = vec![0; sources.len()];
        for (new_index, &source) in (0..).zip(&sources) {
            new_indices[source as usize] = new_index;
        }
        let vertices = sources
            .iter()
            .map(|&source| mesh.vertices[source as usize])
            .collect();
        let indices = meshopt::optimize_vertex_cache(&mesh.indices, mesh.vertices.len())
            .into_iter()
            .map(|source| new_indices[source as usize])
            .collect();
        let surfaces = sources
            .iter()
            .map(|&source| mesh.surfaces[source as usize])
            .collect();
        (
            Self(Mesh {
                vertices,
                surfaces,
                indices,
            }),
            sources,
        )
    }
}

fn run_key(vertex: &Vertex) -> (usize, [u16; 4]) {
    (vertex.influences().count(), vertex.joints)
}

/// For two vertices of one run. Those with one joint have no blend to share.
fn share_a_blend(a: &Vertex, b: &Vertex) -> bool {
    a.weights == b.weights && a.influences().count() > 1
}

/// One level of detail of a [`BakedModel`](crate::BakedModel).
#[derive(Clone, Debug)]
pub struct Lod {
    mesh: Mesh,
    error_m: f32,
    pub(crate) rig: Rig,
    /// The runs with one, two, three and four joints.
    pub(crate) runs: [Vec<VertexRun>; 4],
    pub(crate) skin_vertices: Vec<SkinVertex>,
    pub(crate) fixed_operands: Vec<u32>,
    pub(crate) unpack_scale: f32,
}

impl Lod {
    pub(crate) fn new(
        SortedMesh(mut mesh): SortedMesh,
        skeleton: &Skeleton,
        clips: &[Resampling],
        unpack_scale: f32,
        error_m: f32,
    ) -> Result<Self, ImportError> {
        let joints = keep_used_joints(&mut mesh.vertices, skeleton.joints.len());
        let mut runs: [Vec<VertexRun>; 4] = Default::default();
        let (mut start, mut operands) = (0, Vec::new());
        for run in mesh.vertices.chunk_by(|a, b| run_key(a) == run_key(b)) {
            let ((influences, joints), len) = (run_key(&run[0]), run.len() as u32);
            let pairs = run.as_chunks().0.iter();
            let shared = 2 * pairs.take_while(|[a, b]| share_a_blend(a, b)).count();
            let groups = run[..shared].chunks(2).chain(run[shared..].chunks(1));
            operands.extend(groups.flat_map(fixed_operands));
            let shared = shared as u32;
            runs[influences - 1].push(VertexRun {
                joints,
                start,
                len,
                shared,
            });
            start += len;
        }
        let skin_vertices = mesh.vertices.iter().map(
            |&Vertex {
                 position,
                 normal,
                 joints,
                 weights,
                 ..
             }| {
                SkinVertex {
                    position,
                    normal,
                    joints,
                    weights,
                }
            },
        );
        Ok(Self {
            rig: Rig::new(skeleton, &joints, clips)?,
            skin_vertices: skin_vertices.collect(),
            fixed_operands: operands,
            runs,
            mesh,
            error_m,
            unpack_scale,
        })
    }

    /// A list of triangles, anticlockwise from outside.
    pub fn indices(&self) -> &[u32] {
        &self.mesh.indices
    }

    /// The triangles whose backs can be seen, wound the other way: those of a double-sided material
    /// that do not enclose a volume. Their vertices' normals point to the front.
    pub fn back_faces(&self) -> impl Iterator<Item = [u32; 3]> {
        let is_double_sided = |&index: &u32| self.mesh.surfaces[index as usize].is_double_sided;
        let triangles = self.mesh.triangles().iter();
        (triangles.filter(move |corners| corners.iter().all(is_double_sided)))
            .map(|&[a, b, c]| [a, c, b])
    }

    /// Whether any vertex has a texture. The coarsest LOD of a model with alpha masks has none.
    pub fn is_textured(&self) -> bool {
        self.mesh.is_textured()
    }

    /// The static vertex buffer, in the order in which the kernels write.
    pub fn vertices(&self) -> &[Vertex] {
        &self.mesh.vertices
    }

    /// The number of joint matrices that this LOD's vertices use.
    pub fn joint_count(&self) -> usize {
        self.rig.bindings.len()
    }

    /// Roughly how far this LOD's surface lies from the full mesh, in metres. It is 0 for the
    /// full mesh and grows with each LOD.
    pub fn error_m(&self) -> f32 {
        self.error_m
    }
}

/// Renumbers the vertices' joints without gaps, in the same order, and returns the old numbers.
fn keep_used_joints(vertices: &mut [Vertex], joint_count: usize) -> Vec<u16> {
    let mut is_used = vec![false; joint_count];
    for (joint, _) in vertices.iter().flat_map(Vertex::influences) {
        is_used[usize::from(joint)] = true;
    }
    let used: Vec<u16> = (0..)
        .zip(is_used)
        .filter_map(|(joint, used)| used.then_some(joint))
        .collect();
    for joint in vertices.iter_mut().flat_map(|vertex| &mut vertex.joints) {
        *joint = used.partition_point(|other| other < joint) as u16;
    }
    used
}
