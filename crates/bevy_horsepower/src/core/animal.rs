//! The components of an animal. It has no children or render entity, and no `Transform` unless asked.

use bevy::prelude::*;
use bytemuck::TransparentWrapper;
use horsepower_anim::Playback;
use horsepower_herd::{Agent, Gait, Motion};

use super::coat::Coat;
use super::model::CrowdModel;

/// An entity that the crowd poses and draws.
///
/// The animals that the plugin spawns are called ambient. A game may add components to them. If it
/// despawns one, or removes or replaces this component, the animal's place in its herd is filled as
/// its [`Replacement`](crate::Replacement) says. An entity that is given this component always
/// belongs to the game, even if it was copied from an ambient animal.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[require(Movement, Clips, GaitBlend, Coat, AnimalInfo)]
pub struct Animal {
    id: u32,
    species: u8,
}

impl Animal {
    /// Above every ambient id.
    const OWNED_BY_GAME: u32 = u32::MAX;

    /// An animal that belongs to the game. It is posed and drawn with the crowd, but never counted,
    /// steered or removed. `species` counts the [`Crowd`](crate::Crowd)'s species from 0; an animal
    /// of none of them is not drawn, unless it has an [`AnimalModel`]. Ambient animals keep clear of it.
    pub fn new(species: u8) -> Self {
        Self {
            id: Self::OWNED_BY_GAME,
            species,
        }
    }

    pub(crate) fn ambient(id: u32, species: u8) -> Self {
        Self { id, species }
    }

    /// An ambient animal's number in its herd, from 0 up. The highest leave first.
    pub fn id(&self) -> Option<u32> {
        (self.id != Self::OWNED_BY_GAME).then_some(self.id)
    }

    /// Which of its herd's species it is, from 0.
    pub fn species(&self) -> u8 {
        self.species
    }
}

/// The model of an animal that belongs to the game, in place of one of the
/// [`Crowd`](crate::Crowd)'s species. With it, an animal needs no crowd or herd.
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[require(Animal = Animal::new(0))]
pub struct AnimalModel(pub Handle<CrowdModel>);

/// Lifts an animal off the ground. A herd's [`Flight`](crate::Flight) adds and drives it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Altitude {
    /// Above the [`Terrain`](crate::Terrain), or below it if negative.
    pub height_m: f32,
    /// Nose up, to a right angle each way.
    pub pitch_rad: f32,
    /// Into a right turn, to a right angle each way.
    pub bank_rad: f32,
}

/// Multiplies an animal's colours. A channel may go up to 4, to brighten it.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default)]
pub struct Tint(pub Color);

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
#[component(clone_behavior = Ignore)]
#[repr(transparent)]
pub(crate) struct AgentState(pub Agent);

/// What the plugin has worked out about an animal, for the loops over every row.
#[derive(Component, Clone, Copy)]
pub(crate) struct AnimalInfo {
    /// Its index in the species table. It is out of range if the model is not there.
    pub species: u16,
    /// An ambient animal's index among the herds.
    pub herd: u16,
    pub presence: Presence,
}

impl Default for AnimalInfo {
    fn default() -> Self {
        Self {
            species: u16::MAX,
            herd: u16::MAX,
            presence: Presence::OwnedByGame,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Staying,
    /// Shrinking away.
    Leaving,
    OwnedByGame,
}
