//! The state that the animals of a herd share.

use bevy::prelude::*;
use horsepower_herd::Herd;

use crate::core::{Crowd, Species, SpeciesTable};

/// The herd's bands and neighbour grid. It exists while the [`SpeciesTable`] does.
#[derive(Resource)]
pub(crate) struct HerdState {
    pub herd: Herd,
    pub seed: u64,
}

impl HerdState {
    pub(super) fn new(crowd: &Crowd, species: &SpeciesTable) -> Self {
        let shares = crowd.species.iter().map(|&(_, share)| share);
        let breeds = species.iter().map(Species::breed).zip(shares);
        Self {
            herd: Herd::new(crowd.seed, crowd.territory, breeds),
            seed: crowd.seed,
        }
    }
}
