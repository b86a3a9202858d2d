//! Checks the node hierarchy, and sorts it in depth-first order.

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index, Root};

use super::document::{item, lookup, malformed};
use crate::error::check_limit;
use crate::skeleton::{Node, Skeleton};
use crate::{ImportError, limits, math};

/// The skeleton's index for each of the file's nodes.
pub(super) struct NodeOrder(Vec<usize>);

impl NodeOrder {
    pub fn skeleton_index(&self, node: Index<json::Node>) -> Result<usize, ImportError> {
        item("node", &self.0, node.value()).copied()
    }

    /// In the file's order.
    pub fn skeleton_indices(&self) -> &[usize] {
        &self.0
    }
}

pub(super) fn read(root: &Root) -> Result<(Vec<Node>, NodeOrder), ImportError> {
    check_limit("nodes", root.nodes.len(), limits::NODES)?;
    let children = |node: usize| root.nodes[node].children.iter().flatten();
    let mut parents = vec![Vec::new(); root.nodes.len()];
    for node in 0..root.nodes.len() {
        for &child in children(node) {
            lookup("node", &root.nodes, child)?;
            parents[child.value()].push(node);
        }
    }

    // A node is ready once all its parents are placed, which never happens on a cycle.
    let mut waiting: Vec<usize> = parents.iter().map(Vec::len).collect();
    let mut ready: Vec<usize> = (0..waiting.len())
        .rev()
        .filter(|&n| waiting[n] == 0)
        .collect();
    let mut skeleton_indices = vec![Skeleton::ROOT; root.nodes.len()];
    let rest = Node::rest_from(Vec3::ZERO, Quat::IDENTITY, Vec3::ONE);
    let mut nodes = vec![Node {
        name: String::new(),
        parent: None,
        rest,
        matrix: None,
    }];
    while let Some(node) = ready.pop() {
        let parent = parents[node]
            .first()
            .map_or(Skeleton::ROOT, |&parent| skeleton_indices[parent]);
        skeleton_indices[node] = nodes.len();
        nodes.push(convert(&root.nodes[node], node, parent)?);
        for child in children(node).rev().map(Index::value) {
            waiting[child] -= 1;
            ready.extend((waiting[child] == 0).then_some(child));
        }
    }

    if let Some(mut node) = waiting.iter().position(|&left| left > 0) {
        // Going up through unplaced parents ends on the cycle itself.
        let mut seen = vec![false; waiting.len()];
        while !std::mem::replace(&mut seen[node], true) {
            node = parents[node]
                .iter()
                .copied()
                .find(|&up| waiting[up] > 0)
                .unwrap_or(node);
        }
        return Err(ImportError::NodeCycle(node));
    }
    if let Some(node) = parents
        .iter()
        .position(|all| all.iter().any(|&other| other != all[0]))
    {
        return Err(malformed(format!("node {node} has more than one parent")));
    }
    Ok((nodes, NodeOrder(skeleton_indices)))
}

fn convert(node: &json::Node, index: usize, parent: usize) -> Result<Node, ImportError> {
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from);
    let rotation = node
        .rotation
        .map_or(Vec4::W, |rotation| Vec4::from(rotation.0));
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from);
    let matrix = node
        .matrix
        .map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array(&matrix));
    if !(translation.is_finite() && rotation.is_finite() && scale.is_finite() && matrix.is_finite())
    {
        return Err(ImportError::NotFinite(format!(
            "the transform of node {index}"
        )));
    }

    let unit = |rotation: Vec4| Quat::from_vec4(math::normalize_or(rotation, Vec4::W));
    let matrix = (matrix != Mat4::IDENTITY).then(|| Affine3A::from_mat4(matrix));
    let rest = match matrix {
        Some(matrix) => {
            let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
            Node::rest_from(translation, unit(rotation.into()), scale)
        }
        None => Node::rest_from(translation, unit(rotation), scale),
    };
    Ok(Node {
        name: node.name.clone().unwrap_or_default(),
        parent: Some(parent),
        rest,
        matrix,
    })
}
