//! A pose for the roles that no clip suits. The rest pose will not do: it is often a T.

use glam::{Quat, Vec3};

use super::estimate::subsample;
use crate::clip::{Channel, Clip, Property};
use crate::names::has_word;
use crate::skeleton::Skeleton;
use crate::{Bounds, Model, math};

const PHASES: usize = 24;
/// An arm whose direction rises or falls by less than this is held out.
const HELD_OUT_SINE: f32 = 0.5;
/// How far a hanging arm leans out, over its length.
const HANGING_LEAN: f32 = 0.25;

/// The phase at which a gait is nearest to its mean pose, which has the limbs under the body.
pub(super) fn calmest_phase(model: &Model, clip: &Clip) -> f32 {
    let phase = |frame: usize| frame as f32 / PHASES as f32;
    let poses: Vec<Vec<Vec3>> = (0..PHASES)
        .map(|frame| {
            let matrices = model
                .skeleton
                .joint_matrices(clip, clip.time_at(phase(frame)));
            let points = subsample(&model.mesh.vertices).map(|vertex| vertex.skinned(&matrices));
            let points: Vec<Vec3> = points.collect();
            let centre = points.iter().sum::<Vec3>().with_y(0.0) / points.len() as f32;
            points.into_iter().map(|point| point - centre).collect()
        })
        .collect();
    // The pose that is nearest to all the others is the one nearest to their mean.
    let spread = |frame: usize| -> f32 {
        let pairs = poses
            .iter()
            .flat_map(|other| other.iter().zip(&poses[frame]));
        pairs.map(|(a, b)| a.distance_squared(*b)).sum()
    };
    let spreads = (0..PHASES).map(|frame| (spread(frame), phase(frame)));
    spreads
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0.0, |(_, phase)| phase)
}

/// The rest pose with its arms hanging, if it has a pair that are held out.
pub(super) fn arms_lowered(skeleton: &Skeleton) -> Option<Clip> {
    let (world, ends) = (
        skeleton.world(&Clip::default(), 0.0),
        skeleton.subtree_ends(),
    );
    let mut arms = Vec::new();
    let mut index = Skeleton::ROOT;
    while let Some(node) = skeleton.nodes.get(index) {
        if !has_word(&node.name, &["arm", "upperarm"]) {
            index += 1;
            continue;
        }
        let reaches = world[index..ends[index]].iter();
        let reaches = reaches.map(|below| Vec3::from(below.translation - world[index].translation));
        let direction = Bounds::around(reaches).centre().try_normalize();
        arms.extend(
            direction
                .filter(|along| along.y.abs() < HELD_OUT_SINE)
                .map(|along| (index, along)),
        );
        index = ends[index];
    }
    let [(_, one), (_, other)] = arms[..] else {
        return None;
    };
    let lowered = arms.iter().map(|&(index, along)| {
        let node = &skeleton.nodes[index];
        let into_parent = world[node.parent?].inverse();
        let hanging = HANGING_LEAN * along.with_y(0.0) - Vec3::Y;
        let [from, to] = [along, hanging].map(|v| into_parent.transform_vector3(v).try_normalize());
        let rest = Quat::from_vec4(node.rest[Property::Rotation as usize]);
        let rotation = math::rotation_between(from?, to?) * rest;
        Some(Channel::constant(
            index,
            Property::Rotation,
            rotation.into(),
        ))
    });
    (one.dot(other) < 0.0).then_some(Clip {
        channels: lowered.collect::<Option<_>>()?,
        ..Clip::default()
    })
}
