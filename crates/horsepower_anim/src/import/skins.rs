//! Joins the skins and rigid parts into one list of joints, and reads vertices' influences.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Mat4};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::{Index, Skin};

use super::accessor::{Accessors, attribute};
use super::document::{lookup, malformed};
use super::nodes::NodeOrder;
use super::notes::Notes;
use crate::clip::Clip;
use crate::error::check_limit;
use crate::skeleton::{Joint, Skeleton, largest_scale};
use crate::{ImportError, Vertex, limits};

/// Four influences each. Exporters write one or two sets.
const MAX_WEIGHT_SETS: u32 = 16;
/// Rounding to bytes moves a sum of weights by less than this.
const WEIGHT_SUM_TOLERANCE: f32 = 0.01;
/// A transform that flattens a cube to less than this fraction is not safe to invert in `f32`.
const MIN_VOLUME_FRACTION: f32 = 1e-3;

/// Some consecutive joints: one skin's, or the single joint of a rigid part.
#[derive(Clone, Copy)]
pub(super) struct JointSet {
    pub first: u16,
    len: usize,
    /// Applied to the set's vertices and taken out of its inverse bind matrices. All parts then
    /// lie in one space, near where they are at rest, whatever units each was modelled in.
    pub to_common_space: Affine3A,
}

pub(super) struct Joints<'a> {
    skeleton: &'a mut Skeleton,
    rest: Vec<Affine3A>,
    skins: BTreeMap<usize, JointSet>,
    rigid: BTreeMap<usize, JointSet>,
    skin_nodes: BTreeSet<usize>,
}

impl<'a> Joints<'a> {
    pub fn new(skeleton: &'a mut Skeleton) -> Self {
        let rest = skeleton.world(&Clip::default(), 0.0);
        let (skins, rigid, skin_nodes) = Default::default();
        Self {
            skeleton,
            rest,
            skins,
            rigid,
            skin_nodes,
        }
    }

    /// The nodes that skins list or, if there is no skin, the rigid parts.
    pub fn count(&self) -> usize {
        match self.skin_nodes.len() {
            0 => self.rigid.len(),
            count => count,
        }
    }

    pub fn rigid(&mut self, node: usize) -> Result<JointSet, ImportError> {
        if !self.rigid.contains_key(&node) {
            let set = self.add(&[Joint {
                node,
                inverse_bind: Affine3A::IDENTITY,
            }])?;
            self.rigid.insert(node, set);
        }
        Ok(self.rigid[&node])
    }

    pub fn skin(
        &mut self,
        accessors: &Accessors,
        order: &NodeOrder,
        index: Index<Skin>,
    ) -> Result<JointSet, ImportError> {
        if let Some(&set) = self.skins.get(&index.value()) {
            return Ok(set);
        }
        let skin = lookup("skin", &accessors.root.skins, index)?;
        let count = skin.joints.len();
        if count == 0 {
            return Err(malformed(format!("skin {index} has no joints")));
        }
        check_limit("joints", count, limits::JOINTS)?;
        let matrices = match skin.inverse_bind_matrices {
            Some(matrices) => {
                accessors.floats("inverse bind matrices", matrices, count, 16..=16)?
            }
            None => vec![Mat4::IDENTITY.to_cols_array(); count],
        };
        let joints = skin.joints.iter().zip(&matrices).map(|(&node, matrix)| {
            let inverse_bind = Affine3A::from_mat4(Mat4::from_cols_array(matrix));
            Ok(Joint {
                node: order.skeleton_index(node)?,
                inverse_bind,
            })
        });
        let joints = joints.collect::<Result<Vec<_>, ImportError>>()?;
        self.skin_nodes
            .extend(joints.iter().map(|joint| joint.node));
        let set = self.add(&joints)?;
        self.skins.insert(index.value(), set);
        Ok(set)
    }

    fn add(&mut self, joints: &[Joint]) -> Result<JointSet, ImportError> {
        let first = self.skeleton.joints.len();
        check_limit("joints", first + joints.len(), limits::JOINTS)?;
        let to_common_space = joints
            .iter()
            .map(|joint| self.rest[joint.node] * joint.inverse_bind)
            .find(|matrix| {
                let unit = matrix.matrix3 * largest_scale(matrix).recip();
                unit.determinant().abs() > MIN_VOLUME_FRACTION && matrix.inverse().is_finite()
            })
            .unwrap_or(Affine3A::IDENTITY);
        let undo = to_common_space.inverse();
        let rebound = |joint: &Joint| Joint {
            inverse_bind: joint.inverse_bind * undo,
            ..*joint
        };
        self.skeleton.joints.extend(joints.iter().map(rebound));
        Ok(JointSet {
            first: first as u16,
            len: joints.len(),
            to_common_space,
        })
    }
}

/// Sets each vertex's joints and weights, repairing what glTF forbids but exporters write.
/// Returns how many vertices had a weight that is NaN or infinite.
pub(super) fn read_influences(
    accessors: &Accessors,
    primitive: &Primitive,
    set: JointSet,
    vertices: &mut [Vertex],
    notes: &mut Notes,
) -> Result<usize, ImportError> {
    let count = vertices.len();
    let mut sets = Vec::new();
    for number in 0..MAX_WEIGHT_SETS {
        let pair = [Semantic::Joints(number), Semantic::Weights(number)];
        match pair.map(|semantic| attribute(primitive, semantic)) {
            [Some(joints), Some(weights)] => sets.push((
                accessors.integers::<4>("JOINTS", joints, count)?,
                accessors.weights(weights, count)?,
            )),
            [None, None] => break,
            _ => {
                let problem =
                    format!("a mesh has only one of JOINTS_{number} and WEIGHTS_{number}");
                return Err(malformed(problem));
            }
        }
    }

    let (mut unweighted, mut unnormalised, mut over_four) = (false, false, false);
    let (mut candidates, mut not_finite) = (Vec::new(), 0);
    for (index, vertex) in vertices.iter_mut().enumerate() {
        let influences = || {
            sets.iter()
                .flat_map(|(joints, weights)| joints[index].into_iter().zip(weights[index]))
        };
        candidates.clear();
        let mut total = 0.0;
        not_finite += usize::from(influences().any(|(_, weight)| !weight.is_finite()));
        for (joint, weight) in
            influences().filter(|&(_, weight)| weight > 0.0 && weight.is_finite())
        {
            let index = joint as usize;
            if index >= set.len {
                return Err(ImportError::OutOfRange {
                    what: "joint",
                    index,
                    count: set.len,
                });
            }
            candidates.push((set.first + joint as u16, weight));
            total += weight;
        }
        if total > f32::MAX / 2.0 {
            return Err(ImportError::NotFinite("a sum of WEIGHTS".to_owned()));
        }
        if candidates.is_empty() {
            let listed = influences()
                .next()
                .filter(|&(joint, _)| (joint as usize) < set.len);
            candidates.push((set.first + listed.map_or(0, |(joint, _)| joint as u16), 1.0));
            unweighted = true;
        } else {
            unnormalised |= (total - 1.0).abs() > WEIGHT_SUM_TOLERANCE;
        }
        over_four |= vertex.set_influences(&mut candidates, 4) > 4;
    }

    for (happened, note) in [
        (
            unweighted,
            "Some vertices' weights are all zero: each follows its first joint.",
        ),
        (
            unnormalised,
            "Some vertices' weights do not sum to one: they were normalised.",
        ),
        (
            over_four,
            "Some vertices have more than four influences: the four largest were kept.",
        ),
    ] {
        if happened {
            notes.add(note);
        }
    }
    Ok(not_finite)
}
