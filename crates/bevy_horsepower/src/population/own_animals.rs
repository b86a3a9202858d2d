//! Prepares the animals that belong to the game.

use bevy::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::herds::Herds;
use super::spawn::phase_from;
use crate::core::{
    AgentState, Animal, AnimalInfo, AnimalModel, Clips, CrowdHerd, CrowdModel, GaitBlend,
    SpeciesTable,
};

pub(super) fn adopt(
    mut animals: Query<
        (
            Entity,
            &mut Animal,
            &mut AnimalInfo,
            &mut Clips,
            Option<&AnimalModel>,
            Has<GaitBlend>,
        ),
        Without<AgentState>,
    >,
    herds: Res<Herds>,
    table: Option<Res<SpeciesTable>>,
    assets: Res<Assets<CrowdModel>>,
    crowd: Query<(), With<CrowdHerd>>,
) {
    let crowd = herds.iter().find(|state| crowd.contains(state.entity));
    for (entity, mut animal, mut info, mut clips, model, follows_gait) in &mut animals {
        let species = animal.species();
        animal.set_if_neq(Animal::new(species));
        let index = match model {
            Some(model) => (table.as_ref().zip(assets.get(&model.0)))
                .map(|(table, model)| table.index_of(model)),
            None => crowd.and_then(|crowd| crowd.table_indices.get(usize::from(species)).copied()),
        };
        *info = AnimalInfo {
            species: index.unwrap_or(u16::MAX),
            ..default()
        };
        // Or they would all step in time.
        if animal.is_added() && follows_gait && clips.phases == [0.0; 2] {
            clips.phases = [phase_from(xxh3_64(&entity.to_bits().to_le_bytes())); 2];
        }
    }
}
