//! The step between pose and skin, where a game can move joints.

use std::any::{Any, TypeId};

use bevy::math::Affine3A;
use bevy::prelude::*;
use horsepower_anim::{BakedModel, Posed};

/// Changes an animal's pose after its clips are blended, and before it is skinned.
///
/// It is called on the pool's threads, for each animal that is skinned. It gets no access to the
/// world, so a system in [`AnimationSystems::Modifiers`](crate::AnimationSystems::Modifiers) gives
/// it what it needs:
///
/// ```
/// use bevy::{math::Affine3A, prelude::*};
/// use bevy_horsepower::prelude::*;
///
/// struct TurnHeads(Quat);
///
/// impl PoseModifier for TurnHeads {
///     fn modify(&self, pose: &mut AnimalPose) {
///         if let Some(head) = pose.model().find_joint("head")
///             && let Some(pivot) = pose.joint_position(head)
///         {
///             let turn = Affine3A::from_rotation_translation(self.0, pivot - self.0 * pivot);
///             pose.transform_joint(head, turn);
///         }
///     }
/// }
///
/// fn sway_heads(mut modifiers: ResMut<PoseModifiers>, time: Res<Time>) {
///     modifiers.insert(TurnHeads(Quat::from_rotation_y(time.elapsed_secs().sin())));
/// }
///
/// App::new().add_systems(PostUpdate, sway_heads.in_set(AnimationSystems::Modifiers));
/// ```
pub trait PoseModifier: Any + Send + Sync {
    /// Changes one animal's pose.
    fn modify(&self, pose: &mut AnimalPose);
}

/// The [`PoseModifier`]s in force, one of each type, in the order of their first insertion.
#[derive(Resource, Reflect, Default)]
#[reflect(Resource, Default)]
pub struct PoseModifiers(#[reflect(ignore)] Vec<(TypeId, Box<dyn PoseModifier>)>);

impl PoseModifiers {
    /// Adds a modifier, or replaces the one of its type.
    pub fn insert<M: PoseModifier>(&mut self, modifier: M) {
        let entry: (_, Box<dyn PoseModifier>) = (TypeId::of::<M>(), Box::new(modifier));
        match self.0.iter_mut().find(|(kind, _)| *kind == entry.0) {
            Some(old) => *old = entry,
            None => self.0.push(entry),
        }
    }

    /// The modifier of this type, if there is one.
    pub fn get_mut<M: PoseModifier>(&mut self) -> Option<&mut M> {
        let mut all = self.0.iter_mut();
        all.find_map(|(_, modifier)| (&mut **modifier as &mut dyn Any).downcast_mut())
    }

    /// Removes the modifier of this type, if there is one.
    pub fn remove<M: PoseModifier>(&mut self) {
        self.0.retain(|(kind, _)| *kind != TypeId::of::<M>());
    }

    /// `entities` are the block's animals by lane. They are not read unless there is a modifier.
    pub(super) fn apply(
        &self,
        block: &mut Posed,
        model: &BakedModel,
        entities: impl Iterator<Item = Entity>,
    ) {
        if self.0.is_empty() {
            return;
        }
        for (lane, entity) in entities.enumerate() {
            let mut pose = AnimalPose {
                block,
                model,
                lane,
                entity,
            };
            for (_, modifier) in &self.0 {
                modifier.modify(&mut pose);
            }
        }
    }
}

/// One animal's joints, in its model's space: metres, with Y up and the animal facing +Z.
pub struct AnimalPose<'a, 'block> {
    block: &'a mut Posed<'block>,
    model: &'a BakedModel,
    lane: usize,
    entity: Entity,
}

impl AnimalPose<'_, '_> {
    /// The animal.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// Its model, which finds joints by name.
    pub fn model(&self) -> &BakedModel {
        self.model
    }

    /// Where a joint is, unless the animal's level of detail has left it out.
    pub fn joint_position(&self, joint: usize) -> Option<Vec3> {
        self.block.joint_position(self.lane, joint)
    }

    /// Which way the same joint's axes point.
    pub fn joint_rotation(&self, joint: usize) -> Option<Quat> {
        let transform = self.block.joint_transform(self.lane, joint)?;
        Some(transform.to_scale_rotation_translation().1.normalize())
    }

    /// Puts a joint at a position and rotation, whatever its clips do. The joints below it follow.
    pub fn set_joint(&mut self, joint: usize, position: Vec3, rotation: Quat) {
        if let Some((from, turned)) = self.joint_position(joint).zip(self.joint_rotation(joint)) {
            let turn = rotation * turned.inverse();
            self.transform_joint(
                joint,
                Affine3A::from_rotation_translation(turn, position - turn * from),
            );
        }
    }

    /// Moves a joint, and every joint below it.
    pub fn transform_joint(&mut self, joint: usize, transform: Affine3A) {
        self.block.transform_joint(self.lane, joint, transform);
    }
}
