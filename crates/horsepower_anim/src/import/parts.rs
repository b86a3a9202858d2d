//! Lists the primitives to import, and checks their stated sizes against the limits.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root, Skin};

use super::accessor::{self, attribute};
use super::document::lookup;
use super::nodes::NodeOrder;
use crate::error::check_limit;
use crate::skeleton::Node;
use crate::{ImportError, limits};

/// One primitive on one node.
pub(super) struct Part<'a> {
    pub primitive: &'a Primitive,
    pub node: usize,
    pub skin: Option<Index<Skin>>,
    pub morph_weights: &'a [f32],
    /// `None` for points, lines and unknown modes.
    pub shape: Option<Shape>,
}

pub(super) struct Shape {
    pub mode: Mode,
    pub positions: Index<Accessor>,
    pub vertex_count: usize,
    pub index_count: usize,
}

impl Part<'_> {
    pub fn is_skinned(&self) -> bool {
        self.skin.is_some() && self.shape.is_some()
    }
}

/// The parts of the default scene. If the skin, or every mesh, is elsewhere, those of the whole file.
pub(super) fn list<'a>(
    root: &'a Root,
    nodes: &[Node],
    order: &NodeOrder,
) -> Result<Vec<Part<'a>>, ImportError> {
    let mut shown = vec![false; nodes.len()];
    let scene = root
        .scene
        .map(|scene| lookup("scene", &root.scenes, scene))
        .transpose()?;
    for &node in scene
        .or(root.scenes.first())
        .iter()
        .flat_map(|scene| &scene.nodes)
    {
        shown[order.skeleton_index(node)?] = true;
    }
    for (index, node) in nodes.iter().enumerate() {
        shown[index] |= node.parent.is_some_and(|parent| shown[parent]);
    }
    let in_scene = parts_of(root, order, &shown)?;
    if in_scene.iter().any(Part::is_skinned) {
        return Ok(in_scene);
    }
    let all = parts_of(root, order, &vec![true; nodes.len()])?;
    let has_area = |parts: &[Part]| parts.iter().any(|part| part.shape.is_some());
    if !has_area(&all) {
        return Err(ImportError::NoMesh);
    }
    let needs_all = all.iter().any(Part::is_skinned) || !has_area(&in_scene);
    Ok(if needs_all { all } else { in_scene })
}

fn parts_of<'a>(
    root: &'a Root,
    order: &NodeOrder,
    shown: &[bool],
) -> Result<Vec<Part<'a>>, ImportError> {
    let mut parts = Vec::new();
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    for (node, &skeleton_index) in root.nodes.iter().zip(order.skeleton_indices()) {
        let Some(mesh) = node.mesh.filter(|_| shown[skeleton_index]) else {
            continue;
        };
        let mesh = lookup("mesh", &root.meshes, mesh)?;
        for primitive in &mesh.primitives {
            let shape = shape_of(root, primitive)?;
            if let Some(Shape {
                mode,
                vertex_count,
                index_count,
                ..
            }) = shape
            {
                let corners_each = if mode == Mode::Triangles { 3 } else { 1 };
                vertices = vertices.saturating_add(vertex_count);
                triangles = triangles.saturating_add(index_count / corners_each);
                check_limit("vertices", vertices, limits::VERTICES)?;
                check_limit("triangles", triangles, limits::TRIANGLES)?;
            }
            check_limit("primitives", parts.len(), limits::NODES)?;
            parts.push(Part {
                primitive,
                node: skeleton_index,
                skin: node
                    .skin
                    .filter(|_| attribute(primitive, Semantic::Joints(0)).is_some()),
                morph_weights: node
                    .weights
                    .as_deref()
                    .or(mesh.weights.as_deref())
                    .unwrap_or(&[]),
                shape,
            });
        }
    }
    Ok(parts)
}

fn shape_of(root: &Root, primitive: &Primitive) -> Result<Option<Shape>, ImportError> {
    let Valid(mode) = primitive.mode else {
        return Ok(None);
    };
    let has_area = matches!(
        mode,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan
    );
    let Some(positions) = attribute(primitive, Semantic::Positions).filter(|_| has_area) else {
        return Ok(None);
    };
    let vertex_count = accessor::count(root, positions)?;
    let index_count = accessor::count(root, primitive.indices.unwrap_or(positions))?;
    Ok((index_count >= 3).then_some(Shape {
        mode,
        positions,
        vertex_count,
        index_count,
    }))
}
