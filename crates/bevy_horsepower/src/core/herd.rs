//! The components of a herd's entity.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use horsepower_herd::{Clearance, Territory};

use super::model::CrowdModel;

/// A group of ambient animals, with its own species and area. They appear once its models have
/// loaded, and go when it does. All herds share one pool and one [`Headcount`](crate::Headcount).
///
/// Editing or replacing it keeps the animals, unless the seed changes. They walk to a new territory.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component)]
#[require(HerdSize)]
pub struct Herd {
    pub(crate) species: Vec<(Handle<CrowdModel>, f32)>,
    pub(crate) territory: Territory,
    pub(crate) seed: u64,
    pub(crate) uses_herd_behaviour: bool,
}

impl Herd {
    /// The most species in a herd, and the most different models in all.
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

    /// Adds a species. Bands are divided between species in proportion to their shares.
    ///
    /// # Panics
    ///
    /// Past [`MAX_SPECIES`](Self::MAX_SPECIES).
    #[must_use]
    pub fn with_species(mut self, model: Handle<CrowdModel>, share: f32) -> Self {
        assert!(
            self.species.len() < Self::MAX_SPECIES,
            "a herd holds at most {} species",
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

    /// Moves the herd's home.
    pub fn set_territory(&mut self, territory: Territory) {
        self.territory = territory;
    }
}

/// How many animals a [`Herd`] has.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum HerdSize {
    /// This many, besides the [`Headcount`](crate::Headcount).
    Count(u32),
    /// A part of the headcount, in proportion to the other herds' shares. The default is 1.
    Share(f32),
}

impl Default for HerdSize {
    fn default() -> Self {
        Self::Share(1.0)
    }
}

/// What becomes of the place of an ambient animal that the game removes. Put it on a [`Herd`], or
/// on one animal to overrule its herd's. By default the place is filled at once.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(Component)]
#[non_exhaustive]
pub enum Replacement {
    /// A new animal appears in its band after this much game time.
    After(Duration),
    /// It stays empty, so the herd is one short.
    Never,
}

/// What one [`Herd`] keeps out of, besides the [`Terrain`](crate::Terrain)'s obstacles.
#[derive(Component, Reflect, Clone)]
#[reflect(Component, opaque)]
pub struct Obstacles(Arc<dyn Fn(Vec2) -> Clearance + Send + Sync>);

impl Obstacles {
    /// `clearance` gives the nearest obstacle to a point (x, z). It is called from many threads.
    pub fn new(clearance: impl Fn(Vec2) -> Clearance + Send + Sync + 'static) -> Self {
        Self(Arc::new(clearance))
    }

    pub(crate) fn clearance(&self, at: Vec2) -> Clearance {
        (self.0)(at)
    }
}

/// Makes a [`Herd`] fly or swim. Its bands circle without resting, and climb, dive and bank. They
/// ignore the terrain's obstacles, and keep to the herd's own [`Obstacles`].
#[derive(Component, Reflect, Clone, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Flight {
    /// The [`Altitude`](crate::Altitude)s that they keep between.
    pub heights_m: Range<f32>,
}

impl Flight {
    /// Between two heights above the terrain.
    pub fn between(low_m: f32, high_m: f32) -> Self {
        Self {
            heights_m: low_m..high_m,
        }
    }
}

/// Gathers a [`Herd`] about a point. Remove it to send the herd home.
///
/// Bands go straight there, round small obstacles only, and never through the walls of a
/// [`Territory::rect`].
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
#[non_exhaustive]
pub enum Destination {
    /// A point (x, z).
    Place(Vec2),
    /// An animal, or anything with a `GlobalTransform`. The herd goes home if it is despawned.
    Entity(#[entities] Entity),
}
