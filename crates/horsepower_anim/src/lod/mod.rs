//! Levels of detail: a mesh laid out for the kernels, with the part of the rig that moves it.

mod joints;
mod paint;
mod simplify;

use std::ops::Range;

pub(crate) use self::joints::JointMerger;
pub(crate) use self::simplify::coarser_meshes;
use crate::kernel::{JOINT_WORDS, VERTEX_WORDS, fixed_operands};
use crate::rig::{Resampling, Rig};
use crate::skeleton::Skeleton;
use crate::vertex::Mesh;
use crate::{ImportError, Kernel, Vertex};

/// The most levels that a creature has, the full mesh included.
pub const MAX_LODS: usize = 8;

/// The part of a [`Vertex`] that skinning reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoundVertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    pub joints: [u16; 4],
    pub weights: [f32; 4],
}

/// Consecutive vertices with the same joints, whose matrices can stay in registers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub joints: [u16; 4],
    start: u32,
    len: u32,
}

impl Run {
    #[inline(always)]
    pub fn vertices(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// A mesh whose vertices are in order of influence count, and then of joints.
pub(crate) struct SortedMesh(Mesh);

impl SortedMesh {
    /// Also returns the index that each vertex had in `mesh`.
    pub fn new(mesh: &Mesh) -> (Self, Vec<u32>) {
        let mut sources: Vec<u32> = (0..mesh.vertices.len() as u32).collect();
        sources.sort_by_cached_key(|&source| run_key(&mesh.vertices[source as usize]));
        let mut places = vec![0; sources.len()];
        for (place, &source) in (0..).zip(&sources) {
            places[source as usize] = place;
        }
        let vertices = sources
            .iter()
            .map(|&source| mesh.vertices[source as usize])
            .collect();
        let indices = mesh
            .indices
            .iter()
            .map(|&source| places[source as usize])
            .collect();
        (Self(Mesh { vertices, indices }), sources)
    }
}

fn run_key(vertex: &Vertex) -> (usize, [u16; 4]) {
    (vertex.influences().count(), vertex.joints)
}

/// One level of detail of a [`BakedModel`](crate::BakedModel).
#[derive(Clone, Debug)]
pub struct Lod {
    mesh: Mesh,
    error_m: f32,
    pub(crate) rig: Rig,
    /// The runs with one, two, three and four joints.
    pub(crate) runs: [Vec<Run>; 4],
    pub(crate) bound: Vec<BoundVertex>,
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
        let mut runs: [Vec<Run>; 4] = Default::default();
        let mut start = 0;
        for run in mesh.vertices.chunk_by(|a, b| run_key(a) == run_key(b)) {
            let ((influences, joints), len) = (run_key(&run[0]), run.len() as u32);
            runs[influences - 1].push(Run { joints, start, len });
            start += len;
        }
        let bound = mesh.vertices.iter().map(
            |&Vertex {
                 position,
                 normal,
                 joints,
                 weights,
                 ..
             }| {
                BoundVertex {
                    position,
                    normal,
                    joints,
                    weights,
                }
            },
        );
        Ok(Self {
            rig: Rig::new(skeleton, &joints, clips)?,
            bound: bound.collect(),
            fixed_operands: fixed_operands(&mesh.vertices),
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

    /// The static vertex buffer, in the order in which the kernels write.
    pub fn vertices(&self) -> &[Vertex] {
        &self.mesh.vertices
    }

    /// The joint matrices that this level's vertices use.
    pub fn joint_count(&self) -> usize {
        self.rig.bindings.len()
    }

    /// Roughly how far this level's surface lies from the full mesh, in metres. It is 0 for the
    /// full mesh and grows with each level.
    pub fn error_m(&self) -> f32 {
        self.error_m
    }

    /// The words that [`Posed::skin`](crate::Posed::skin) writes for a block.
    pub fn block_words(&self, kernel: Kernel) -> usize {
        self.bound.len() * VERTEX_WORDS * kernel.lanes()
    }

    /// The floats that [`Posed::skin_f32`](crate::Posed::skin_f32) writes for a block.
    pub fn block_floats(&self, kernel: Kernel) -> usize {
        self.bound.len() * 6 * kernel.lanes()
    }

    /// The words that [`Posed::matrices`](crate::Posed::matrices) writes for a block.
    pub fn palette_words(&self, kernel: Kernel) -> usize {
        self.joint_count() * JOINT_WORDS * kernel.lanes()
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
