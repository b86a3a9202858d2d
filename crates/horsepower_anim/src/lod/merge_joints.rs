//! Merges a joint into its parent when a coarse mesh cannot show its movement.

use glam::{Affine3A, Vec3};

use crate::skeleton::Skeleton;
use crate::vertex::Mesh;

/// The most vertices of one joint that are tested.
const MAX_SAMPLED_VERTICES: usize = 32;

pub(crate) struct JointMerger {
    /// For each joint, the joint on the nearest node above it.
    parents: Vec<Option<u16>>,
    /// Joints, children first.
    order: Vec<u16>,
    /// Typical joint matrices.
    poses: Vec<Vec<Affine3A>>,
}

impl JointMerger {
    pub fn new(skeleton: &Skeleton, poses: Vec<Vec<Affine3A>>) -> Self {
        let mut nearest = vec![None; skeleton.nodes.len()];
        for (index, joint) in (0..).zip(&skeleton.joints) {
            nearest[joint.node].get_or_insert(index);
        }
        for (index, node) in skeleton.nodes.iter().enumerate() {
            nearest[index] = nearest[index].or(node.parent.and_then(|parent| nearest[parent]));
        }
        let parents = skeleton
            .joints
            .iter()
            .map(|joint| nearest[skeleton.nodes[joint.node].parent?]);
        let mut order: Vec<u16> = (0..skeleton.joints.len() as u16).collect();
        order.sort_by_key(|&joint| std::cmp::Reverse(skeleton.joints[usize::from(joint)].node));
        Self {
            parents: parents.collect(),
            order,
            poses,
        }
    }

    /// Drops influences, and moves joints' vertices to their parents, wherever that moves no
    /// vertex by more than about `tolerance_m`.
    pub fn merge(&self, mesh: &mut Mesh, tolerance_m: f32) {
        // For each joint: where its vertices are, their weights, and the joints they began with.
        let mut weighted_vertices = vec![Vec::new(); self.parents.len()];
        for vertex in &mesh.vertices {
            for (joint, weight) in vertex.influences() {
                weighted_vertices[usize::from(joint)].push((
                    Vec3::from(vertex.position),
                    weight,
                    joint,
                ));
            }
        }
        let mut merged_into: Vec<u16> = (0..self.parents.len() as u16).collect();
        for &joint in &self.order {
            let Some(parent) = self.parents[usize::from(joint)] else {
                continue;
            };
            let vertices = &weighted_vertices[usize::from(joint)];
            let mut sampled = vertices
                .iter()
                .step_by(vertices.len().div_ceil(MAX_SAMPLED_VERTICES).max(1));
            if sampled
                .all(|&(at, weight, own)| weight * self.distance_m(own, parent, at) <= tolerance_m)
            {
                let moved = std::mem::take(&mut weighted_vertices[usize::from(joint)]);
                weighted_vertices[usize::from(parent)].extend(moved);
                merged_into[usize::from(joint)] = parent;
            }
        }
        for &joint in self.order.iter().rev() {
            merged_into[usize::from(joint)] =
                merged_into[usize::from(merged_into[usize::from(joint)])];
        }

        let mut candidates = Vec::new();
        for vertex in &mut mesh.vertices {
            candidates.clear();
            candidates.extend(
                vertex
                    .influences()
                    .map(|(joint, w)| (merged_into[usize::from(joint)], w)),
            );
            vertex.set_influences(&mut candidates, 4);
            let Some((main, _)) = vertex.influences().max_by(|a, b| a.1.total_cmp(&b.1)) else {
                continue;
            };
            candidates.clear();
            candidates.extend(vertex.influences().map(|(joint, weight)| {
                let distance_m = self.distance_m(joint, main, vertex.position.into());
                (
                    if weight * distance_m <= tolerance_m / 2.0 {
                        main
                    } else {
                        joint
                    },
                    weight,
                )
            }));
            vertex.set_influences(&mut candidates, 4);
        }
    }

    /// The farthest apart that two joints ever put a point.
    fn distance_m(&self, a: u16, b: u16, point: Vec3) -> f32 {
        let place =
            |pose: &[Affine3A], joint: u16| pose[usize::from(joint)].transform_point3(point);
        self.poses
            .iter()
            .map(|pose| place(pose, a).distance(place(pose, b)))
            .fold(0.0, f32::max)
    }
}
