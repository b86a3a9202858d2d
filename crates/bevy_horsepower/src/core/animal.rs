//! The components of an animal. It has no `Transform`, children or render entity.

use bevy::prelude::*;
use bytemuck::TransparentWrapper;
use horsepower_anim::Playback;
use horsepower_herd::{Agent, Gait, Motion};

use super::coat::Coat;

/// An entity that the crowd poses and draws.
///
/// The animals that the plugin spawns are called ambient. A game may add components to them. If it
/// despawns one, the plugin replaces it.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Movement, Clips, GaitBlend, Coat)]
pub struct Animal {
    id: u32,
    species: u8,
}

impl Animal {
    /// Above every ambient id.
    const OWNED_BY_GAME: u32 = u32::MAX;

    /// An animal that belongs to the game. It is posed and drawn with the crowd, but never counted,
    /// steered or removed. `species` counts the [`Crowd`](crate::Crowd)'s species from 0; an animal
    /// of none of them is not drawn.
    pub fn new(species: u8) -> Self {
        Self {
            id: Self::OWNED_BY_GAME,
            species,
        }
    }

    pub(crate) fn ambient(id: u32, species: u8) -> Self {
        Self { id, species }
    }

    /// An ambient animal's number, from 0 up. The highest leave first.
    pub fn id(&self) -> Option<u32> {
        (self.id != Self::OWNED_BY_GAME).then_some(self.id)
    }

    /// Which of the [`Crowd`](crate::Crowd)'s species it is, from 0.
    pub fn species(&self) -> u8 {
        self.species
    }
}

/// Where an animal is and how it moves. The herd's writes do not trigger change detection.
#[derive(
    Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut, TransparentWrapper,
)]
#[reflect(Component, Default)]
#[repr(transparent)]
pub struct Movement(pub Motion);

/// The two clips that an animal shows. [`GaitBlend`] drives it, until the game removes that.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
#[reflect(Component, Default)]
pub struct Clips(pub Playback);

/// Sets an animal's [`Clips`] from its [`Movement`]: gaits cross-fade in phase, and playback follows
/// ground speed. Remove it to drive the clips yourself.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
pub struct GaitBlend {
    /// The gaits that it fades from and to; none before the first frame.
    pub(crate) fade: Option<[Gait; 2]>,
}

/// The AI state of an ambient animal.
#[derive(Component, Clone, Copy, TransparentWrapper)]
#[repr(transparent)]
pub(crate) struct AgentState(pub Agent);
