//! Starts each herd when its models have loaded, and spawns and despawns its animals.

mod counts;
mod departures;
mod destination;
mod herds;
mod loading;
mod members;
mod memory;
mod memory_nodes;
mod own_animals;
mod repair;
mod snapshot;
mod spawn;
mod species_table;

use bevy::prelude::*;

pub(crate) use self::counts::AdaptiveCount;
pub(crate) use self::herds::{HerdState, Herds};
pub(crate) use self::memory::MemoryCap;
pub(crate) use self::repair::HasBadMotion;
pub use self::snapshot::HerdSnapshot;
use crate::core::CrowdSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Herds>()
        .init_resource::<AdaptiveCount>()
        .init_resource::<MemoryCap>()
        .init_resource::<HasBadMotion>()
        .init_resource::<departures::Departures>()
        .register_type::<HerdSnapshot>()
        .add_observer(departures::note)
        .add_systems(
            Update,
            (
                departures::vacate_places,
                loading::mirror_crowd,
                loading::load_herds,
                species_table::update,
                snapshot::restore,
                destination::follow,
                repair::repair.run_if(HasBadMotion::take),
                counts::populate,
                memory_nodes::touch_moved_tables.run_if(memory_nodes::has_several),
            )
                .chain()
                .in_set(CrowdSystems::Populate),
        )
        .add_systems(
            PostUpdate,
            own_animals::adopt
                .in_set(AdoptOwnAnimals)
                .in_set(CrowdSystems::Place),
        );
}

/// The system that finds the species of the game's own animals.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AdoptOwnAnimals;
