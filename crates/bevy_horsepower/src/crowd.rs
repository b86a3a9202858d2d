//! What a game asks for: which animals, where, and how many.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_budget::{Budget, Goal};
use horsepower_herd::Territory;

use crate::CrowdModel;

/// The animals and where they live. They appear once every model has loaded.
///
/// Changing this resource starts the crowd afresh, and removing it removes the crowd.
#[derive(Resource, Clone, Debug)]
pub struct Crowd {
    pub(crate) species: Vec<(Handle<CrowdModel>, f32)>,
    pub(crate) territory: Territory,
    pub(crate) seed: u64,
    herds: bool,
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
            herds: true,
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
            herds: false,
            ..self
        }
    }

    /// Where the animals live.
    pub fn territory(&self) -> &Territory {
        &self.territory
    }

    pub(crate) fn herds(crowd: Option<Res<Self>>) -> bool {
        crowd.is_some_and(|crowd| crowd.herds)
    }
}

/// How many animals the [`Crowd`] has. It may change in any frame.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Headcount {
    /// This many, whatever they cost, up to [`MAX`](Self::MAX).
    Fixed(u32),
    /// As many as fit the goal's budget.
    Adaptive(Goal),
}

impl Headcount {
    /// The most animals in a crowd.
    pub const MAX: u32 = 16_000_000;

    /// As many as keep the whole app at `fps`.
    pub fn frame_rate(fps: f64) -> Self {
        Self::filling(Budget::FrameRate(fps))
    }

    /// As many as the plugin's own systems can move, pose and skin in `time` a frame.
    pub fn crowd_time(time: Duration) -> Self {
        Self::filling(Budget::CrowdTime(time))
    }

    /// The same, but never fewer than `min` nor more than `max`.
    #[must_use]
    pub fn between(self, min: u32, max: u32) -> Self {
        match self {
            Self::Fixed(count) => Self::Fixed(count.max(min).min(max)),
            Self::Adaptive(goal) => Self::Adaptive(Goal { min, max, ..goal }),
        }
    }

    fn filling(budget: Budget) -> Self {
        Self::Adaptive(Goal {
            budget,
            min: 8,
            max: Self::MAX,
        })
    }
}

impl Default for Headcount {
    /// A guest's share: 2 ms a frame, and at most 10,000 animals.
    fn default() -> Self {
        Self::crowd_time(Duration::from_millis(2)).between(8, 10_000)
    }
}
