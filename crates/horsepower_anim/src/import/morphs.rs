//! Turns a model that moves by morph targets into one that moves by joints, which the kernels can
//! skin as fast as any other.

use glam::{Affine3A, Quat, Vec3, Vec3A, Vec4};

use super::accessor::Accessors;
use super::animation::{FileClip, MorphKeys};
use super::fit_joints::{self, Fit};
use super::geometry::Placement;
use super::notes::Notes;
use super::parts::Part;
use super::tolerances;
use crate::clip::{Channel, Clip, Interpolation, Property, SampleTime};
use crate::error::check_limit;
use crate::skeleton::{Joint, Node, Skeleton};
use crate::vertex::Mesh;
use crate::{ImportError, limits, math};

const MAX_TARGETS: usize = 256;
/// Joints are added until every vertex is this near, as a fraction of the model's size.
const GOAL_ERROR: f32 = 0.001;
/// Past this mean error, the joints show another motion than the file's.
const MAX_MEAN_ERROR: f32 = 0.02;

/// The parts whose morph weights some clip animates.
pub(super) struct Morphing<'a> {
    accessors: &'a Accessors<'a>,
    parts: Vec<&'a (&'a Part<'a>, Placement)>,
}

impl<'a> Morphing<'a> {
    pub fn find(
        accessors: &'a Accessors,
        placed: &'a [(&'a Part, Placement)],
        clips: &[FileClip],
    ) -> Option<Self> {
        let is_animated = |part: &Part| {
            part.primitive
                .targets
                .iter()
                .flatten()
                .any(|target| target.positions.is_some())
                && clips
                    .iter()
                    .any(|clip| clip.morphs.contains_key(&part.node))
        };
        let parts: Vec<_> = placed
            .iter()
            .filter(|(part, _)| is_animated(part))
            .collect();
        (!parts.is_empty()).then_some(Self { accessors, parts })
    }

    /// False for a face on a body that moves by its nodes.
    pub fn is_most_of(&self, mesh: &Mesh) -> bool {
        let morphed = self
            .parts
            .iter()
            .map(|(_, placement)| placement.vertices.len());
        2 * morphed.sum::<usize>() > mesh.vertices.len()
    }

    /// Every part of the mesh must be rigid. The joints take over its nodes' motion too.
    pub fn replace_with_joints(
        &self,
        mesh: &mut Mesh,
        skeleton: &mut Skeleton,
        clips: &mut [FileClip],
        size: f32,
        notes: &mut Notes,
    ) -> Result<(), ImportError> {
        let times: Vec<Vec<f32>> = clips.iter().map(key_times).collect();
        let (vertices, frame_count) = (
            mesh.vertices.len(),
            times.iter().map(Vec::len).sum::<usize>(),
        );
        let targets = self
            .parts
            .iter()
            .map(|(part, _)| part.primitive.targets.iter().flatten().count());
        let positions = vertices
            .max(skeleton.nodes.len())
            .saturating_mul(frame_count);
        check_limit("vertices", vertices, limits::MORPH_VERTICES)
            .and(check_limit(
                "vertices times frames",
                positions,
                limits::MORPH_POSITIONS,
            ))
            .and(check_limit(
                "targets",
                targets.max().unwrap_or(0),
                MAX_TARGETS,
            ))
            .map_err(|error| ImportError::MorphTargets(error.to_string()))?;

        let mut frames = Vec::new();
        for (clip, times) in clips.iter().zip(&times) {
            frames.extend(self.frames(mesh, skeleton, clip, times)?);
        }
        if !frames
            .iter()
            .flatten()
            .all(|position| position.length_squared().is_finite())
        {
            return Err(ImportError::NotFinite("the morphed mesh".to_owned()));
        }
        // Rigid parts already lie where they are at rest.
        let rest: Vec<Vec3A> = mesh
            .vertices
            .iter()
            .map(|vertex| vertex.position.into())
            .collect();
        let mut fit = fit_joints::fit(&rest, &frames, GOAL_ERROR * size);
        let (mean, worst) = (fit.mean_error / size, fit.worst_error / size);
        if mean.is_nan() || mean > MAX_MEAN_ERROR {
            return Err(ImportError::MorphTargets(format!(
                "the best fit is off by {:.0}% of its size",
                100.0 * mean
            )));
        }
        notes.add(format!(
            "The model has no skin: {} joints were fitted to its morph targets, to within {:.1}% of its size.",
            fit.pivots.len(),
            100.0 * worst
        ));

        for (vertex, influences) in mesh.vertices.iter_mut().zip(&mut fit.influences) {
            vertex.set_influences(influences, 4);
        }
        *skeleton = fitted_skeleton(&fit);
        let mut first_frame = 0;
        for (clip, times) in clips.iter_mut().zip(times) {
            clip.morphs.clear();
            clip.clip.channels = fitted_channels(&fit, first_frame, &times);
            first_frame += times.len();
        }
        tolerances::apply(clips.iter_mut().map(|clip| &mut clip.clip), skeleton, size);
        Ok(())
    }

    /// Where every vertex is at each of a clip's times.
    fn frames(
        &self,
        mesh: &Mesh,
        skeleton: &Skeleton,
        clip: &FileClip,
        times: &[f32],
    ) -> Result<Vec<Vec<Vec3A>>, ImportError> {
        let rest = mesh
            .vertices
            .iter()
            .map(|vertex| Vec3A::from(vertex.position));
        let mut frames = vec![rest.collect::<Vec<_>>(); times.len()];
        for (part, placement) in &self.parts {
            let Some(keys) = clip.morphs.get(&part.node) else {
                continue;
            };
            let targets = part.primitive.targets.as_deref().unwrap_or_default();
            let curves = self.weight_curves(keys, targets.len())?;
            for (index, (target, curve)) in targets.iter().zip(curves).enumerate() {
                let Some(offsets) = target.positions else {
                    continue;
                };
                let count = placement.vertices.len();
                let offsets =
                    self.accessors
                        .floats::<3>("a morph target", offsets, count, 3..=3)?;
                // The mesh already has the default weights in it.
                let default = part.morph_weights.get(index).unwrap_or(&0.0);
                for (frame, &time) in frames.iter_mut().zip(times) {
                    let weight = curve.sample(SampleTime::at(time)).x - default;
                    if weight != 0.0 {
                        for (position, &offset) in
                            frame[placement.vertices.clone()].iter_mut().zip(&offsets)
                        {
                            *position += placement.linear * Vec3A::from(offset) * weight;
                        }
                    }
                }
            }
        }
        for (frame, &time) in frames.iter_mut().zip(times) {
            let matrices = skeleton.joint_matrices(&clip.clip, time);
            for (position, vertex) in frame.iter_mut().zip(&mesh.vertices) {
                *position = matrices[usize::from(vertex.joints[0])].transform_point3a(*position);
            }
        }
        Ok(frames)
    }

    /// Each target's weight over time, as the x of a channel.
    fn weight_curves(&self, keys: &MorphKeys, targets: usize) -> Result<Vec<Channel>, ImportError> {
        let count = keys.times.len() * keys.interpolation.values_per_key() * targets;
        check_limit("keys", count, limits::KEYS)?;
        let weights = self
            .accessors
            .fractions::<1>("morph weights", keys.weights, count, 1..=1)?;
        let curve = |target: usize| Channel {
            interpolation: keys.interpolation,
            times: keys.times.clone(),
            values: weights[target..]
                .iter()
                .step_by(targets)
                .map(|&[w]| Vec4::splat(w))
                .collect(),
            ..Channel::constant(Skeleton::ROOT, Property::Translation, Vec4::ZERO)
        };
        Ok((0..targets).map(curve).collect())
    }
}

/// Every time at which a clip has a key, and the times halfway between them.
fn key_times(clip: &FileClip) -> Vec<f32> {
    let Clip {
        channels,
        start_seconds,
        ..
    } = &clip.clip;
    let morph_times = clip.morphs.values().flat_map(|keys| &keys.times);
    let node_times = channels.iter().flat_map(|channel| &channel.times);
    let mut times: Vec<f32> = morph_times
        .chain(node_times)
        .chain([start_seconds])
        .copied()
        .collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    // A morphing vertex moves in a straight line from key to key, and a joint's in an arc.
    let halfway: Vec<f32> = times.array_windows().map(|&[a, b]| a.midpoint(b)).collect();
    times.extend(halfway);
    times.sort_by(f32::total_cmp);
    times
}

/// Joint `n` is node `n + 1`, a child of the root.
fn fitted_skeleton(fit: &Fit) -> Skeleton {
    let node = |name, parent, at: Vec3A| Node {
        name,
        parent,
        rest: Node::rest_from(at.into(), Quat::IDENTITY, Vec3::ONE),
        matrix: None,
    };
    let mut skeleton = Skeleton {
        nodes: vec![node(String::new(), None, Vec3A::ZERO)],
        joints: Vec::new(),
    };
    for (index, &pivot) in fit.pivots.iter().enumerate() {
        skeleton.joints.push(Joint {
            node: skeleton.nodes.len(),
            inverse_bind: Affine3A::from_translation((-pivot).into()),
        });
        skeleton
            .nodes
            .push(node(format!("joint {index}"), Some(Skeleton::ROOT), pivot));
    }
    skeleton
}

fn fitted_channels(fit: &Fit, first_frame: usize, times: &[f32]) -> Vec<Channel> {
    let joints = fit.pivots.iter().zip(&fit.transforms).enumerate();
    let channels = joints.flat_map(|(joint, (&pivot, transforms))| {
        let transforms = &transforms[first_frame..][..times.len()];
        let translations = transforms
            .iter()
            .map(|t| t.transform_point3a(pivot).extend(0.0));
        let rotations = transforms
            .iter()
            .map(|t| math::normalize(Quat::from_mat3a(&t.matrix3)).into());
        [
            (Property::Translation, translations.collect()),
            (Property::Rotation, rotations.collect()),
        ]
        .map(|(property, values)| Channel {
            node: joint + 1,
            property,
            interpolation: Interpolation::Linear,
            times: times.to_vec(),
            values,
            tolerance: 0.0,
        })
    });
    channels.collect()
}
