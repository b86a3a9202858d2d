//! Turns a joint, such as a head, towards a point.

use bevy::ecs::entity::EntityHashMap;
use bevy::math::Affine3A;
use bevy::prelude::*;

use super::joints::Bodies;
use super::modifiers::{AnimalPose, PoseModifier, PoseModifiers};

/// Turns one of an animal's joints towards a point, on top of whatever its clips do.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct LookAt {
    /// The joint's name in the model's file.
    pub joint: String,
    /// The point, in the world.
    pub target: Vec3,
    /// The most that it turns from straight ahead. It is 0.9 unless set. Much more can take vertices
    /// out of the range that skinning holds.
    pub max_rad: f32,
}

impl LookAt {
    /// Turns the joint of this name.
    pub fn new(joint: impl Into<String>, target: Vec3) -> Self {
        Self {
            joint: joint.into(),
            target,
            max_rad: 0.9,
        }
    }
}

struct Aim {
    joint: usize,
    /// In the model's space.
    target: Vec3,
    max_rad: f32,
}

#[derive(Default)]
pub(super) struct Aims(EntityHashMap<Aim>);

impl PoseModifier for Aims {
    fn modify(&self, pose: &mut AnimalPose) {
        if let Some(aim) = self.0.get(&pose.entity())
            && let Some(pivot) = pose.joint_position(aim.joint)
            && let Some(way) = (aim.target - pivot).try_normalize()
        {
            // Yaw and then pitch, so that the head does not roll.
            let angles = vec2(way.x.atan2(way.z), -way.y.clamp(-1.0, 1.0).asin())
                .clamp_length_max(aim.max_rad.max(0.0));
            let turn = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, 0.0);
            pose.transform_joint(
                aim.joint,
                Affine3A::from_rotation_translation(turn, pivot - turn * pivot),
            );
        }
    }
}

/// The modifier is in force only while some animal looks.
pub(super) fn aim(
    mut params: ParamSet<(Bodies, ResMut<PoseModifiers>)>,
    mut aims: Local<Aims>,
    lookers: Query<(Entity, &LookAt)>,
) {
    let bodies = params.p0();
    aims.0.clear();
    aims.0.extend(lookers.iter().filter_map(|(entity, look)| {
        let model = &bodies.species(entity)?.model;
        let Some(joint) = model.find_joint(&look.joint) else {
            warn_once!(
                "`LookAt` names the joint {:?}, which is not one of {:?}",
                look.joint,
                model.joint_names()
            );
            return None;
        };
        let aim = Aim {
            joint,
            target: bodies
                .frame(entity)?
                .inverse()
                .transform_point3(look.target),
            max_rad: look.max_rad,
        };
        Some((entity, aim))
    }));
    let mut modifiers = params.p1();
    match modifiers.bypass_change_detection().get_mut::<Aims>() {
        Some(_) if aims.0.is_empty() => modifiers.remove::<Aims>(),
        Some(in_force) => std::mem::swap(in_force, &mut aims),
        None if aims.0.is_empty() => {}
        None => modifiers.insert(std::mem::take(&mut *aims)),
    }
}
