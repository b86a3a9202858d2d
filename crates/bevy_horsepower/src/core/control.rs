//! The components with which a game takes hold of one animal.

use bevy::prelude::*;

use super::animal::Altitude;

/// Keeps an ambient animal when its herd shrinks. It behaves as before. [`Steered`],
/// [`SyncFromTransform`] and having [`Attachments`] keep it too.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct Held;

/// Takes an ambient animal out of its herd, and gives it a wanted velocity (x, z) in metres a second.
/// It still speeds up, turns, changes gait, and avoids animals and obstacles, but it knows no fear.
/// Remove this, and it goes back to its band. It does nothing in a herd that has its own behaviour.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Steered(pub Vec2);

/// Writes an animal's place to its `Transform` in every frame, so that other crates can follow it.
/// The transform's forward, -Z, is its heading. Its scale is left alone.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct SyncToTransform;

/// Moves an animal by its `Transform`, so that a physics or navigation crate can drive it. Its gait
/// follows its speed. An ambient animal leaves its herd until this is removed.
///
/// The entity must have no parent. If it had no transform, that starts where the animal is.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform, Altitude)]
pub struct SyncFromTransform;

/// Keeps this entity, with its children, at a joint of an animal. It must have no parent. It is
/// despawned with the animal.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[relationship(relationship_target = Attachments)]
#[require(Transform)]
#[non_exhaustive]
pub struct AttachedTo {
    /// The animal.
    #[relationship]
    pub animal: Entity,
    /// The joint's name in the model's file.
    pub joint: String,
    /// In metres, along the joint's axes. It grows with the animal's size.
    pub offset: Transform,
}

impl AttachedTo {
    /// At the joint itself.
    pub fn joint(animal: Entity, name: impl Into<String>) -> Self {
        Self {
            animal,
            joint: name.into(),
            offset: Transform::IDENTITY,
        }
    }

    /// Sets the [`offset`](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }
}

/// The entities that are [`AttachedTo`] this animal. Bevy keeps it up to date.
#[derive(Component, Reflect, Debug, Deref)]
#[reflect(Component)]
#[relationship_target(relationship = AttachedTo, linked_spawn)]
pub struct Attachments(Vec<Entity>);

/// The game moves it, and its herd does not.
pub(crate) type IsControlled = Or<(With<Steered>, With<SyncFromTransform>)>;

/// It may not be shed.
pub(crate) type IsHeld = Or<(With<Held>, With<Attachments>, IsControlled)>;
