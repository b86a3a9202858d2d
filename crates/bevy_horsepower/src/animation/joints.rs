//! Finds joints in the world, and keeps attached entities at them.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use horsepower_anim::{Animator, Kernel};

use super::modifiers::PoseModifiers;
use crate::core::{
    Altitude, Animal, AnimalInfo, AttachedTo, Clips, Movement, Species, SpeciesTable, Terrain,
};

/// Where animals and their joints are.
#[derive(SystemParam)]
pub(crate) struct Bodies<'w, 's> {
    animals: Query<
        'w,
        's,
        (
            &'static AnimalInfo,
            &'static Movement,
            &'static Clips,
            Option<&'static Altitude>,
        ),
        With<Animal>,
    >,
    table: Option<Res<'w, SpeciesTable>>,
    modifiers: Res<'w, PoseModifiers>,
    terrain: Res<'w, Terrain>,
}

impl Bodies<'_, '_> {
    pub fn info(&self, animal: Entity) -> Option<(&AnimalInfo, &Movement)> {
        let (info, movement, ..) = self.animals.get(animal).ok()?;
        Some((info, movement))
    }

    pub fn species(&self, animal: Entity) -> Option<&Species> {
        self.table
            .as_ref()?
            .get(usize::from(self.info(animal)?.0.species))
    }

    pub fn all_species(&self) -> &[Species] {
        self.table.as_ref().map_or(&[], |table| table)
    }

    /// From its model's space to the world.
    pub fn frame(&self, animal: Entity) -> Option<Affine3A> {
        let (_, movement, _, altitude) = self.animals.get(animal).ok()?;
        let altitude = altitude.copied().unwrap_or_default();
        let frame = self
            .species(animal)?
            .body_frame(movement, altitude, &self.terrain);
        frame.is_finite().then_some(frame)
    }

    /// It poses the animal for this alone, since the crowd keeps no poses.
    pub fn joint(&self, animator: &mut Animator, animal: Entity, name: &str) -> Option<Transform> {
        let (_, movement, clips, _) = self.animals.get(animal).ok()?;
        let (model, body) = (&self.species(animal)?.model, self.frame(animal)?);
        let mut posed = animator.pose(Kernel::REFERENCE, model, 0, &[clips.0]);
        self.modifiers
            .apply(&mut posed, model, [animal].into_iter());
        let joint = body * posed.joint_transform(0, model.find_joint(name)?)?;
        let (_, rotation, translation) = joint.to_scale_rotation_translation();
        Some(Transform {
            translation,
            rotation: rotation.normalize(),
            scale: Vec3::splat(movement.size),
        })
    }
}

/// Transforms may have been propagated already, so it sets the global ones too.
pub(super) fn move_attachments(
    mut places: Query<(&mut Transform, &mut GlobalTransform)>,
    mut animator: Local<Animator>,
    attached: Query<(Entity, &AttachedTo)>,
    children: Query<&Children>,
    bodies: Bodies,
) {
    for (entity, to) in &attached {
        if let Some(joint) = bodies.joint(&mut animator, to.animal, &to.joint) {
            if let Ok((mut transform, _)) = places.get_mut(entity) {
                *transform = joint * to.offset;
            }
            propagate(entity, GlobalTransform::IDENTITY, &mut places, &children);
        } else if let Some(Species { model, .. }) = bodies.species(to.animal)
            && bodies.frame(to.animal).is_some()
        {
            warn_once!(
                "nothing can be attached to the joint {:?}: it is not one of {:?}, or it moves no vertex",
                to.joint,
                model.joint_names()
            );
        }
    }
}

fn propagate(
    entity: Entity,
    parent: GlobalTransform,
    places: &mut Query<(&mut Transform, &mut GlobalTransform)>,
    children: &Query<&Children>,
) {
    if let Ok((transform, mut global)) = places.get_mut(entity) {
        *global = parent * *transform;
        let global = *global;
        for child in children.relationship_sources::<Children>(entity) {
            propagate(child, global, places, children);
        }
    }
}
