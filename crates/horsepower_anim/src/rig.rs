//! What the pose kernels read: the animated nodes, and their resampled frames.
//!
//! Only a node that some clip animates becomes a bone. Posing writes each bone's model-space
//! transform to a slot. Other nodes are folded into constant transforms.

use std::ops::Range;

use glam::{Affine3A, Mat3A, Vec4};

use crate::clip::{Clip, Property, SampleTime, align_sign};
use crate::error::check_limit;
use crate::scratch::{LINE_WORDS, Scratch};
use crate::skeleton::{Joint, Skeleton};
use crate::{ImportError, limits};

/// Exporters write a scale of 1 with noise in its last bits.
const UNIT_SCALE_TOLERANCE: f32 = 1e-6;

/// Where a bone's property comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Track {
    Fixed(Vec4),
    /// Its first column in a frame.
    Column(usize),
}

/// A node that some clip moves.
#[derive(Clone, Debug)]
pub(crate) struct Bone {
    /// A slot: 0 holds the identity, and `n + 1` holds bone `n`.
    pub parent: usize,
    /// The combined transform of the unanimated nodes between the parent and this bone.
    pub pre_transform: Option<Affine3A>,
    pub translation: Track,
    pub rotation: Track,
    pub scale: Option<Track>,
}

/// A joint matrix is a slot's transform times `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Binding {
    pub slot: usize,
    pub offset: Affine3A,
    /// Whether `offset` only scales along the axes and translates, which halves that product.
    pub is_aligned: bool,
}

impl Binding {
    fn new(slot: usize, offset: Affine3A) -> Self {
        let linear = offset.matrix3;
        Self {
            slot,
            offset,
            is_aligned: linear == Mat3A::from_diagonal(linear.diagonal().into()),
        }
    }
}

/// One of the model's joints, as a pose modifier addresses it.
#[derive(Clone, Debug)]
pub(crate) struct ModelJoint {
    /// Its node and that node's descendants.
    pub nodes: Range<usize>,
    pub slot: usize,
    /// Whether the slot is its own, and not an ancestor's.
    pub is_bone: bool,
    /// Its transform in the slot's space.
    pub offset: Affine3A,
}

/// A clip and the times that become its frames.
pub(crate) type Resampling<'a> = (&'a Clip, Vec<SampleTime>);

/// The part of a skeleton that one LOD's joint matrices need.
#[derive(Clone, Debug)]
pub(crate) struct Rig {
    /// Parents come before their children.
    pub bones: Vec<Bone>,
    pub bindings: Vec<Binding>,
    /// Bindings that read slot `n` unchanged as joint matrix `n`, for a pose that was edited.
    pub identity_bindings: Vec<Binding>,
    /// The node of each binding.
    binding_nodes: Vec<usize>,
    /// Indexed as [`Skeleton::joints`]. A joint with no binding on or below it is `None`.
    pub model_joints: Vec<Option<ModelJoint>>,
    pub columns: usize,
    frames: Scratch,
}

impl Rig {
    /// Frames are numbered through `clips` in order.
    pub fn new(
        skeleton: &Skeleton,
        joints: &[u16],
        clips: &[Resampling],
    ) -> Result<Self, ImportError> {
        let joints = || {
            joints
                .iter()
                .map(|&joint| skeleton.joints[usize::from(joint)])
        };
        let needed = skeleton.with_ancestors(joints().map(|joint| joint.node));
        let mut animated = vec![[false; 3]; skeleton.nodes.len()];
        for channel in clips.iter().flat_map(|(clip, _)| &clip.channels) {
            animated[channel.node][channel.property as usize] = needed[channel.node];
        }

        let mut bones = Vec::new();
        let mut rest_frame = Vec::new();
        let mut columns = vec![[None; 3]; skeleton.nodes.len()];
        let origin = Binding::new(0, Affine3A::IDENTITY);
        let mut node_bindings: Vec<Binding> = Vec::new();
        for (index, node) in skeleton.nodes.iter().enumerate() {
            let above = node.parent.map_or(origin, |parent| node_bindings[parent]);
            if animated[index] == [false; 3] {
                node_bindings.push(Binding::new(above.slot, above.offset * node.at_rest()));
                continue;
            }
            let [translation, rotation, scale] = Property::ALL.map(|property| {
                let rest = node.rest[property as usize];
                if !animated[index][property as usize] {
                    return Track::Fixed(rest);
                }
                let column = rest_frame.len();
                columns[index][property as usize] = Some(column);
                rest_frame.extend(&rest.to_array()[..property.width()]);
                Track::Column(column)
            });
            let unscaled = matches!(scale, Track::Fixed(scale)
                if (scale.truncate() - 1.0).abs().max_element() <= UNIT_SCALE_TOLERANCE);
            bones.push(Bone {
                parent: above.slot,
                pre_transform: (above.offset != Affine3A::IDENTITY).then_some(above.offset),
                translation,
                rotation,
                scale: (!unscaled).then_some(scale),
            });
            node_bindings.push(Binding {
                slot: bones.len(),
                ..origin
            });
        }

        let bindings = joints().map(|joint| {
            let binding = node_bindings[joint.node];
            Binding::new(binding.slot, binding.offset * joint.inverse_bind)
        });
        let subtree_ends = skeleton.subtree_ends();
        let model_joints = skeleton.joints.iter().map(|&Joint { node, .. }| {
            needed[node].then(|| ModelJoint {
                nodes: node..subtree_ends[node],
                slot: node_bindings[node].slot,
                is_bone: animated[node] != [false; 3],
                offset: node_bindings[node].offset,
            })
        });
        Ok(Self {
            bones,
            bindings: bindings.collect(),
            identity_bindings: (0..joints().len())
                .map(|slot| Binding::new(slot, Affine3A::IDENTITY))
                .collect(),
            binding_nodes: joints().map(|joint| joint.node).collect(),
            model_joints: model_joints.collect(),
            columns: rest_frame.len(),
            frames: resample(clips, &rest_frame, &columns)?,
        })
    }

    /// The indices of the bindings that follow one of `nodes`.
    pub fn bindings_on(&self, nodes: &Range<usize>) -> impl Iterator<Item = usize> {
        (0..self.bindings.len()).filter(|&index| nodes.contains(&self.binding_nodes[index]))
    }

    /// A frame's columns, padded to whole cache lines.
    #[inline]
    pub fn frame(&self, frame: u32) -> &[f32] {
        let stride = stride(self.columns);
        &self.frames.as_floats()[frame as usize * stride..][..stride]
    }
}

#[inline]
pub(crate) fn stride(columns: usize) -> usize {
    columns.max(1).next_multiple_of(LINE_WORDS)
}

fn resample(
    clips: &[Resampling],
    rest_frame: &[f32],
    columns: &[[Option<usize>; 3]],
) -> Result<Scratch, ImportError> {
    let stride = stride(rest_frame.len());
    let frame_count: usize = clips
        .iter()
        .map(|(_, sample_times)| sample_times.len())
        .sum();
    let values = frame_count.saturating_mul(stride);
    check_limit(
        "values in the resampled clips",
        values,
        limits::FRAME_VALUES,
    )?;

    let mut frames = Scratch::default();
    let mut rows = frames.floats(values).chunks_exact_mut(stride);
    for (clip, sample_times) in clips {
        let mut previous = vec![Vec4::W; clip.channels.len()];
        for (&time, row) in sample_times.iter().zip(&mut rows) {
            row[..rest_frame.len()].copy_from_slice(rest_frame);
            for (channel, previous) in clip.channels.iter().zip(&mut previous) {
                let Some(column) = columns[channel.node][channel.property as usize] else {
                    continue;
                };
                let mut value = channel.sample(time);
                // The kernels can then interpolate between frames without checking signs.
                if channel.property == Property::Rotation {
                    value = align_sign(value, *previous);
                    *previous = value;
                }
                let width = channel.property.width();
                row[column..][..width].copy_from_slice(&value.to_array()[..width]);
            }
        }
    }
    Ok(frames)
}
