//! The node hierarchy, as the file has it.

use glam::{Affine3A, Quat, Vec3, Vec4};

use crate::clip::{Clip, SampleTime};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// Translation, rotation and scale, indexed by `Property`.
    pub rest: [Vec4; 3],
    /// Replaces `rest` on a node that no clip animates. It may shear.
    pub matrix: Option<Affine3A>,
}

impl Node {
    pub fn rest_from(translation: Vec3, rotation: Quat, scale: Vec3) -> [Vec4; 3] {
        [translation.extend(0.0), rotation.into(), scale.extend(0.0)]
    }

    pub fn at_rest(&self) -> Affine3A {
        self.matrix.unwrap_or_else(|| compose(self.rest))
    }
}

#[inline]
pub(crate) fn compose([translation, rotation, scale]: [Vec4; 3]) -> Affine3A {
    let rotation = Quat::from_vec4(rotation);
    Affine3A::from_scale_rotation_translation(scale.truncate(), rotation, translation.truncate())
}

/// The most that a transform stretches one of its axes.
pub(crate) fn largest_scale(transform: &Affine3A) -> f32 {
    let axes = transform.matrix3;
    axes.x_axis
        .length()
        .max(axes.y_axis.length())
        .max(axes.z_axis.length())
}

/// What a vertex's joint index refers to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joint {
    pub node: usize,
    pub inverse_bind: Affine3A,
}

#[derive(Clone, Debug)]
pub(crate) struct Skeleton {
    /// In depth-first order, so a node's descendants follow it without a gap.
    pub nodes: Vec<Node>,
    pub joints: Vec<Joint>,
}

impl Skeleton {
    /// A node above the file's roots, which carries size, facing and root-motion corrections.
    pub const ROOT: usize = 0;

    /// Every node's transform in the model's space.
    pub fn world(&self, clip: &Clip, seconds: f32) -> Vec<Affine3A> {
        let mut locals: Vec<_> = self.nodes.iter().map(|node| node.rest).collect();
        for channel in &clip.channels {
            locals[channel.node][channel.property as usize] =
                channel.sample(SampleTime::at(seconds));
        }
        let mut world: Vec<Affine3A> = Vec::with_capacity(self.nodes.len());
        for (node, local) in self.nodes.iter().zip(locals) {
            let local = node.matrix.unwrap_or_else(|| compose(local));
            world.push(node.parent.map_or(local, |parent| world[parent] * local));
        }
        world
    }

    pub fn joint_matrices(&self, clip: &Clip, seconds: f32) -> Vec<Affine3A> {
        let world = self.world(clip, seconds);
        self.joints
            .iter()
            .map(|joint| world[joint.node] * joint.inverse_bind)
            .collect()
    }

    pub fn joint_names(&self) -> Vec<String> {
        let name = |joint: &Joint| self.nodes[joint.node].name.clone();
        self.joints.iter().map(name).collect()
    }

    /// For each node, whether it is one of `nodes` or above one.
    pub fn with_ancestors(&self, nodes: impl Iterator<Item = usize>) -> Vec<bool> {
        let mut is_included = vec![false; self.nodes.len()];
        for node in nodes {
            is_included[node] = true;
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                is_included[parent] |= is_included[index];
            }
        }
        is_included
    }

    /// For each node, the index just past its last descendant.
    pub fn subtree_ends(&self) -> Vec<usize> {
        let mut ends: Vec<usize> = (1..=self.nodes.len()).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                ends[parent] = ends[parent].max(ends[index]);
            }
        }
        ends
    }

    /// Adjusts the inverse bind matrices after `change` has been applied to every bind position.
    pub fn rebind(&mut self, change: Affine3A) {
        let undo = change.inverse();
        for joint in &mut self.joints {
            joint.inverse_bind *= undo;
        }
    }
}
