//! Keeps the species table equal to the models in use, and each ambient animal's index into it.

use bevy::prelude::*;

use super::herds::Herds;
use crate::core::{Animal, AnimalInfo, AnimalModel, CrowdModel, Herd, Species, SpeciesTable};

pub(super) fn update(
    mut commands: Commands,
    mut herds: ResMut<Herds>,
    mut animals: Query<(&mut Animal, &mut AnimalInfo)>,
    mut in_use: Local<Vec<CrowdModel>>,
    table: Option<Res<SpeciesTable>>,
    own_models: Query<&AnimalModel>,
    assets: Res<Assets<CrowdModel>>,
) {
    in_use.clear();
    let of_herds = herds.iter().flat_map(|state| state.models.iter().flatten());
    for model in of_herds.chain(own_models.iter().filter_map(|model| assets.get(&model.0))) {
        if in_use.iter().any(|other| other.is(model)) {
            continue;
        }
        if in_use.len() == Herd::MAX_SPECIES {
            warn_once!("only the first {} models are drawn", Herd::MAX_SPECIES);
            break;
        }
        in_use.push(model.clone());
    }

    let is_current = |table: &SpeciesTable| {
        table.len() == in_use.len() && in_use.iter().all(|model| table.index_of(model) != u16::MAX)
    };
    let old = table.as_deref();
    let new = (!in_use.is_empty() && !old.is_some_and(is_current))
        .then(|| SpeciesTable(in_use.iter().cloned().map(Species::new).collect()));
    let in_force = new.as_ref().or(old);
    for state in herds
        .iter_mut()
        .filter(|state| new.is_some() || state.table_indices.is_empty())
    {
        let index = |model: &Option<_>| Some(in_force?.index_of(model.as_ref()?));
        state.table_indices = state
            .models
            .iter()
            .map(|model| index(model).unwrap_or(u16::MAX))
            .collect();
        let mut members = animals.iter_many_mut(state.members.entities());
        while let Some((mut animal, mut info)) = members.fetch_next() {
            if let Some(id) = animal.id() {
                let species = state.simulation.species_of(id);
                animal.set_if_neq(Animal::ambient(id, species as u8));
                info.species = state.table_indices[species];
            }
        }
    }
    match new {
        Some(new) => commands.insert_resource(new),
        None if in_use.is_empty() && old.is_some() => commands.remove_resource::<SpeciesTable>(),
        None => {}
    }
}
