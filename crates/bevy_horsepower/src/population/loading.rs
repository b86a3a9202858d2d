//! Starts the crowd afresh when the [`Crowd`] or one of its models changes.

use bevy::prelude::*;

use super::herd::HerdState;
use super::memory::MemoryCap;
use super::spawn::Population;
use crate::core::{Crowd, CrowdModel, Species, SpeciesTable};

/// The old crowd stays until every model of the new one has loaded.
pub(super) fn load_crowd(
    mut commands: Commands,
    crowd: Option<Res<Crowd>>,
    loaded: Option<Res<SpeciesTable>>,
    models: Res<Assets<CrowdModel>>,
    population: Res<Population>,
    mut memory: ResMut<MemoryCap>,
    mut model_events: MessageReader<AssetEvent<CrowdModel>>,
    mut outdated: Local<bool>,
) {
    let Some(crowd) = crowd else {
        if loaded.is_some() {
            commands.remove_resource::<SpeciesTable>();
            commands.remove_resource::<HerdState>();
            commands.queue(Population::despawn_all);
        }
        return;
    };
    let handles = || crowd.species.iter().map(|(handle, _)| handle);
    *outdated |= crowd.is_changed();
    for event in model_events.read() {
        *outdated |= handles().any(|handle| event.is_modified(handle));
    }
    if !*outdated || !handles().all(|handle| models.contains(handle)) {
        return;
    }
    *outdated = false;

    let species = handles().filter_map(|handle| models.get(handle).cloned());
    let species = SpeciesTable(species.map(Species::new).collect());
    memory.measure(population.len());
    commands.insert_resource(HerdState::new(&crowd, &species));
    commands.insert_resource(species);
    commands.queue(Population::despawn_all);
}
