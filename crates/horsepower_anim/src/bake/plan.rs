//! Decides a model's size, facing, roles and speeds.

use std::ops::RangeInclusive;

use glam::{Affine3A, Quat, Vec3};

use super::assign::assign_roles;
use super::estimate::{GaitMotion, StandingPose};
use super::stand_in;
use crate::clip::Clip;
use crate::{Facing, ImportError, Model, Origin, Overrides, Role};

/// glTF is in metres, so a height in this range is kept.
const PLAUSIBLE_HEIGHTS_M: RangeInclusive<f32> = 0.25..=3.0;
/// Any other model is made as tall as a horse to the tips of its ears.
const HORSE_HEIGHT_M: f32 = 2.1;

/// How one clip will play.
#[derive(Clone, Copy, Debug)]
pub(super) struct ClipPlan {
    pub speed_mps: f32,
    pub speed_from: Origin,
    /// The clip's own phase that plays at phase 0.
    pub first_phase: f32,
    /// Root motion to take out, in metres along the corrected axes.
    pub travel_m: Option<Vec3>,
}

/// The pose of the roles that no clip suits.
pub(super) struct StandIn {
    pub pose: Clip,
    /// The clip and the phase that it is a frame of, if it is one.
    pub held: Option<(usize, f32)>,
}

pub(super) struct Plan {
    pub height_m: f32,
    pub height_from: Origin,
    pub facing: Facing,
    pub facing_from: Origin,
    pub scale: f32,
    pub rotation: Quat,
    pub translation_m: Vec3,
    /// For each role. After the model's clips come the rest pose and any stand-in.
    pub roles: [(usize, Origin); Role::ALL.len()],
    /// For each of the model's clips, and then the rest pose.
    pub clips: Vec<ClipPlan>,
    pub stand_in: Option<StandIn>,
}

impl Plan {
    pub fn new(model: &Model, overrides: &Overrides) -> Result<Self, ImportError> {
        overrides.check()?;
        let rest = Clip::default();
        let clips: Vec<&Clip> = model.clips.iter().chain([&rest]).collect();
        let assigned = assign_roles(model, overrides)?;
        let idle = assigned[Role::Idle as usize];
        let standing_pose = StandingPose::new(model, idle.map_or(&rest, |(clip, _)| clips[clip]));
        let stand_in = assigned.contains(&None).then(|| {
            let walk = assigned[Role::Walk as usize];
            StandIn::new(model, walk.map(|(clip, _)| clip))
        });
        let stand_in = stand_in.flatten();
        let last_resort = model.clips.len() + usize::from(stand_in.is_some());
        let roles = assigned.map(|role| role.unwrap_or((last_resort, Origin::Fallback)));
        let height = standing_pose.height();
        if !(height.is_normal() && (HORSE_HEIGHT_M / height).powi(3).is_normal()) {
            return Err(ImportError::Malformed(format!(
                "the model's height is {height:e}"
            )));
        }
        let (height_m, height_from) = match overrides.height_m {
            Some(height_m) => (height_m, Origin::Override),
            None if PLAUSIBLE_HEIGHTS_M.contains(&height) => (height, Origin::File),
            None => (HORSE_HEIGHT_M, Origin::Fallback),
        };

        let head = standing_pose.facing_of_head();
        let gaits: Vec<Option<(Role, GaitMotion)>> = (0..clips.len())
            .map(|clip| {
                let role = gait_of(model, &roles, clip)?;
                let walks = role.rank(&model.clip_infos[clip].name).is_some();
                Some((role, standing_pose.gait_motion(clips[clip], walks)))
            })
            .collect();
        let moving = roles
            .iter()
            .find_map(|&(clip, _)| (*gaits.get(clip)?)?.1.velocity);
        let (facing, facing_from) = (overrides.facing.map(|facing| (facing, Origin::Override)))
            .or(model.stated_facing.map(|facing| (facing, Origin::File)))
            .or(moving.map(|(velocity, from)| (Facing::nearest(velocity), from)))
            .or(head.map(|facing| (facing, Origin::Name)))
            .unwrap_or((Facing::PositiveZ, Origin::Fallback));

        let (scale, rotation) = (height_m / height, facing.correction());
        let plan_clip = |(clip, gait): (&Clip, Option<(Role, GaitMotion)>)| {
            let stated = clip.stated_speed.map(|speed| (speed * scale, Origin::File));
            let Some((role, gait_motion)) = gait else {
                let (speed_mps, speed_from) = stated.unwrap_or((0.0, Origin::Fallback));
                return ClipPlan {
                    speed_mps,
                    speed_from,
                    first_phase: 0.0,
                    travel_m: None,
                };
            };
            let (speed_mps, speed_from) = (stated.filter(|&(speed, _)| speed > 0.0))
                .or(gait_motion
                    .velocity
                    .map(|(velocity, from)| (velocity.length() * scale, from)))
                .unwrap_or((
                    role.typical_heights_per_second() * height_m,
                    Origin::Fallback,
                ));
            let travel = gait_motion.travel.filter(|_| !overrides.keep_root_motion);
            // A clip that states its speed is taken to start at touchdown already. One that keeps
            // its root motion would jump if it started anywhere else.
            let aligns =
                stated.is_none() && gait_motion.velocity.is_some() && travel == gait_motion.travel;
            let touchdown = aligns
                .then(|| standing_pose.touchdown(clip, gait_motion, facing))
                .flatten();
            let travel_m = travel.map(|travel| rotation * travel * scale);
            ClipPlan {
                speed_mps,
                speed_from,
                first_phase: touchdown.unwrap_or(0.0),
                travel_m,
            }
        };
        Ok(Self {
            height_m,
            height_from,
            facing,
            facing_from,
            scale,
            rotation,
            translation_m: -(rotation * ground_origin(&standing_pose) * scale),
            roles,
            clips: clips.iter().copied().zip(gaits).map(plan_clip).collect(),
            stand_in,
        })
    }

    /// From the file's space to model space.
    pub fn correction(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            self.rotation,
            self.translation_m,
        )
    }
}

/// The point that becomes the origin. The file's own origin is kept if it is under the animal.
fn ground_origin(standing_pose: &StandingPose) -> Vec3 {
    let (centre, size) = (standing_pose.bounds.centre(), standing_pose.bounds.size());
    let is_under = centre.abs().cmple(size / 4.0);
    Vec3::select(is_under, Vec3::ZERO, centre).with_y(standing_pose.bounds.min.y)
}

impl StandIn {
    /// `None` if the rest pose is the best that there is.
    fn new(model: &Model, slowest_gait: Option<usize>) -> Option<Self> {
        let Some(gait) = slowest_gait else {
            return stand_in::arms_lowered(&model.skeleton).map(|pose| Self { pose, held: None });
        };
        let phase = stand_in::calmest_phase(model, &model.clips[gait]);
        Some(Self {
            pose: model.clips[gait].held_at(phase),
            held: Some((gait, phase)),
        })
    }
}

/// The gait that a clip plays or is named for, if any.
fn gait_of(model: &Model, roles: &[(usize, Origin)], clip: usize) -> Option<Role> {
    let name = &model.clip_infos.get(clip)?.name;
    let gaits = || Role::ALL.into_iter().filter(|role| role.is_gait());
    let plays = |role: &Role| roles[*role as usize].0 == clip;
    (gaits()
        .filter(plays)
        .find(|&role| roles[role as usize].1 != Origin::Fallback))
    .or_else(|| gaits().find(|role| role.rank(name).is_some()))
    .or_else(|| gaits().find(plays))
}
