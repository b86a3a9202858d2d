//! Applies a plan's corrections to a model, and builds its levels of detail.

use glam::{Affine3A, Vec3};

use super::plan::{Plan, StandIn};
use super::pose_range::PoseRange;
use crate::clip::{Channel, Clip, Interpolation, Property};
use crate::error::check_limit;
use crate::lod::{JointMerger, SortedMesh, coarser_meshes, cull_hidden_backs, without_invisible};
use crate::rig::Resampling;
use crate::skeleton::{Node, Skeleton};
use crate::timeline::Timeline;
use crate::vertex::Mesh;
use crate::{Bounds, ImportError, Lod, Model, limits};

/// Poses of each role's clip in which joints are compared before they are merged.
const MERGE_POSES: usize = 12;

pub(super) struct BakedParts {
    pub lods: Vec<Lod>,
    pub bounds: Bounds,
    /// For each of the model's clips, the rest pose, and any stand-in.
    pub timelines: Vec<Timeline>,
}

pub(super) fn build(model: &Model, plan: &Plan) -> Result<BakedParts, ImportError> {
    let clips = clips_in_place(model, plan);
    let mut timelines = Vec::new();
    let mut frames = 0;
    for clip in &clips {
        let timeline = Timeline::of(clip)?;
        frames += timeline.frame_count();
        check_limit("frames", frames, limits::FRAMES)?;
        timelines.push(timeline);
    }
    let resamplings: Vec<Resampling> = clips
        .iter()
        .zip(timelines.iter().map(Timeline::sample_times))
        .collect();

    let (mut skeleton, full) = in_metres(model, plan)?;
    let mut full = without_invisible(full);
    cull_hidden_backs(&mut full, &model.textures, 0.0);
    let poses = plan.roles.iter().flat_map(|&(clip, _)| {
        let (clip, skeleton) = (&clips[clip], &skeleton);
        let times = (0..MERGE_POSES).map(|pose| clip.time_at(pose as f32 / MERGE_POSES as f32));
        times.map(move |time| skeleton.joint_matrices(clip, time))
    });
    let poses: Vec<_> = poses.collect();
    let mut meshes = coarser_meshes(&full, &model.textures, &poses);
    let merger = JointMerger::new(&skeleton, poses);
    for (mesh, error_m) in &mut meshes {
        merger.merge(mesh, *error_m);
    }
    meshes.insert(0, (full, 0.0));

    let all: Vec<&Mesh> = meshes.iter().map(|(mesh, _)| mesh).collect();
    let PoseRange {
        bounds,
        step_m,
        bind_unit_m,
    } = PoseRange::measure(&all, &skeleton, &resamplings)?;
    skeleton.rebind(Affine3A::from_scale(Vec3::splat(bind_unit_m.recip())));
    let lods = meshes.into_iter().map(|(mut mesh, error_m)| {
        for vertex in &mut mesh.vertices {
            vertex.position = (Vec3::from(vertex.position) / bind_unit_m).into();
            vertex.normal = (Vec3::from(vertex.normal) / bind_unit_m).into();
        }
        Lod::new(
            SortedMesh::new(&mesh).0,
            &skeleton,
            &resamplings,
            step_m,
            error_m,
        )
    });
    Ok(BakedParts {
        lods: lods.collect::<Result<_, _>>()?,
        bounds,
        timelines,
    })
}

/// The model's clips, the rest pose and any stand-in. The root node cancels any root motion.
fn clips_in_place(model: &Model, plan: &Plan) -> Vec<Clip> {
    let mut clips = model.clips.clone();
    clips.push(Clip::default());
    for (clip, planned) in clips.iter_mut().zip(&plan.clips) {
        let Some(travel_m) = planned.travel_m else {
            continue;
        };
        clip.channels.push(Channel {
            node: Skeleton::ROOT,
            property: Property::Translation,
            interpolation: Interpolation::Linear,
            times: vec![clip.start_seconds, clip.end_seconds],
            values: vec![
                plan.translation_m.extend(0.0),
                (plan.translation_m - travel_m).extend(0.0),
            ],
            tolerance: 0.0,
        });
    }
    if let Some(StandIn { pose, held }) = &plan.stand_in {
        let mut pose = pose.clone();
        let travelled_m = held.and_then(|(clip, phase)| Some(plan.clips[clip].travel_m? * phase));
        pose.channels.extend(travelled_m.map(|travelled_m| {
            let origin = (plan.translation_m - travelled_m).extend(0.0);
            Channel::constant(Skeleton::ROOT, Property::Translation, origin)
        }));
        clips.push(pose);
    }
    clips
}

/// The corrected skeleton, and the mesh in metres. Centring the mesh makes fixed point most exact.
fn in_metres(model: &Model, plan: &Plan) -> Result<(Skeleton, Mesh), ImportError> {
    let (mut skeleton, mut mesh) = (model.skeleton.clone(), model.mesh.clone());
    skeleton.nodes[Skeleton::ROOT].rest =
        Node::rest_from(plan.translation_m, plan.rotation, Vec3::splat(plan.scale));
    // A matrix would override the stand-in's channels.
    for channel in plan
        .stand_in
        .iter()
        .flat_map(|stand_in| &stand_in.pose.channels)
    {
        skeleton.nodes[channel.node].matrix = None;
    }
    let rest = skeleton.joint_matrices(&Clip::default(), 0.0);

    let centre = Bounds::around(mesh.vertices.iter().map(|v| v.position.into())).centre();
    let rotate = Affine3A::from_mat3(plan.correction().matrix3.into());
    let change = rotate * Affine3A::from_translation(-centre);
    for vertex in &mut mesh.vertices {
        let position = change.transform_point3(vertex.position.into());
        if !position.length_squared().is_finite() {
            return Err(ImportError::NotFinite("the mesh in metres".to_owned()));
        }
        vertex.rest = vertex.skinned(&rest).into();
        vertex.position = position.into();
        vertex.normal = (plan.rotation * Vec3::from(vertex.normal)).into();
    }
    skeleton.rebind(change);
    Ok((skeleton, mesh))
}
