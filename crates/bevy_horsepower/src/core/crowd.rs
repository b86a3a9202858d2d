//! Which animals a game asks for, and where they live.

use bevy::prelude::*;
use horsepower_herd::Territory;

use super::model::CrowdModel;

/// The animals and where they live. They appear once every model has loaded.
///
/// Changing this resource starts the crowd afresh, and removing it removes the crowd.
#[derive(Resource, Reflect, Clone, Debug)]
#[reflect(Resource)]
pub struct Crowd {
    pub(crate) species: Vec<(Handle<CrowdModel>, f32)>,
    pub(crate) territory: Territory,
    pub(crate) seed: u64,
    pub(crate) uses_herd_behaviour: bool,
}

impl Crowd {
    /// The most species in a crowd.
    pub const MAX_SPECIES: usize = 256;

    /// A herd of one species, with a share of 1.
    pub fn new(model: Handle<CrowdModel>, territory: Territory) -> Self {
        Self {
            species: vec![(model, 1.0)],
            territory,
            seed: 0,
            uses_herd_behaviour: true,
        }
    }

    /// Adds a species. Bands are divided between species in proportion to their shares; one with a
    /// share of 0 is there only for [animals that the game spawns](crate::Animal::new).
    ///
    /// # Panics
    ///
    /// Past [`MAX_SPECIES`](Self::MAX_SPECIES).
    #[must_use]
    pub fn with_species(mut self, model: Handle<CrowdModel>, share: f32) -> Self {
        assert!(
            self.species.len() < Self::MAX_SPECIES,
            "a crowd holds at most {} species",
            Self::MAX_SPECIES
        );
        self.species.push((model, share));
        self
    }

    /// Chooses which herd this is. A seed gives the same herd on any number of threads.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Turns the herd behaviour off. Animals are still spawned across the territory, and the game
    /// writes their [`Movement`](crate::Movement) in [`CrowdSystems::Steer`](crate::CrowdSystems::Steer).
    #[must_use]
    pub fn with_own_behaviour(self) -> Self {
        Self {
            uses_herd_behaviour: false,
            ..self
        }
    }

    /// Where the animals live.
    pub fn territory(&self) -> &Territory {
        &self.territory
    }
}
