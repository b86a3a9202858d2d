//! The short way to have one herd.

use bevy::prelude::*;
use horsepower_herd::Territory;

use super::herd::Herd;
use super::model::CrowdModel;

/// The animals and where they live. They appear once every model has loaded. The plugin keeps a
/// [`Herd`] entity for it, marked [`CrowdHerd`].
///
/// Changing this resource starts the crowd afresh, and removing it removes the crowd.
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource)]
pub struct Crowd(pub(crate) Herd);

/// Marks the [`Crowd`]'s herd, so that a game can give it a [`Destination`](crate::Destination) or
/// any other of a herd's components.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component)]
#[non_exhaustive]
pub struct CrowdHerd;

impl Crowd {
    /// The most species in a crowd.
    pub const MAX_SPECIES: usize = Herd::MAX_SPECIES;

    /// A herd of one species, with a share of 1.
    pub fn new(model: Handle<CrowdModel>, territory: Territory) -> Self {
        Self(Herd::new(model, territory))
    }

    /// Adds a species. Bands are divided between species in proportion to their shares; one with a
    /// share of 0 is there only for [animals that the game spawns](crate::Animal::new).
    ///
    /// # Panics
    ///
    /// Past [`MAX_SPECIES`](Self::MAX_SPECIES).
    #[must_use]
    pub fn with_species(self, model: Handle<CrowdModel>, share: f32) -> Self {
        Self(self.0.with_species(model, share))
    }

    /// See [`Herd::with_seed`].
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self(self.0.with_seed(seed))
    }

    /// See [`Herd::with_own_behaviour`].
    #[must_use]
    pub fn with_own_behaviour(self) -> Self {
        Self(self.0.with_own_behaviour())
    }

    /// Where the animals live.
    pub fn territory(&self) -> &Territory {
        self.0.territory()
    }
}
