//! Frees the place of each ambient animal that the game despawns, or takes for its own.

use std::time::Duration;

use bevy::prelude::*;

use super::herds::Herds;
use crate::core::{AgentState, Animal, AnimalInfo, AnimalModel, Replacement};

struct Departure {
    entity: Entity,
    herd: u16,
    id: u32,
    replacement: Option<Replacement>,
}

#[derive(Resource, Default)]
pub(super) struct Departures {
    pending: Vec<Departure>,
    is_muted: bool,
}

impl Departures {
    /// Despawns animals that the plugin itself is done with.
    pub fn despawn(world: &mut World, entities: impl Iterator<Item = Entity>) {
        world.resource_mut::<Self>().is_muted = true;
        // The game may have despawned one already.
        entities.for_each(|entity| _ = world.try_despawn(entity));
        world.resource_mut::<Self>().is_muted = false;
    }
}

pub(super) fn note(
    event: On<Discard, Animal>,
    mut departures: ResMut<Departures>,
    animals: Query<(&AgentState, &AnimalInfo, Option<&Replacement>)>,
) {
    if !departures.is_muted
        && let Ok((agent, info, replacement)) = animals.get(event.entity)
    {
        departures.pending.push(Departure {
            entity: event.entity,
            herd: info.herd,
            id: agent.0.id(),
            replacement: replacement.copied(),
        });
    }
}

pub(super) fn vacate_places(world: &mut World) {
    while let Some(departure) = world.resource_mut::<Departures>().pending.pop() {
        let Departure {
            entity, herd, id, ..
        } = departure;
        if world
            .get::<Animal>(entity)
            .is_some_and(|animal| animal.id() == Some(id))
        {
            continue;
        }
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<AgentState>();
        }
        Herds::scope(world, |world, herds| {
            let state = herds
                .slots
                .get_mut(usize::from(herd))
                .and_then(Option::as_mut);
            if let Some(state) = state.filter(|state| state.members.get(id) == Some(entity)) {
                let delay = match departure.replacement.or(world.get(state.entity).copied()) {
                    None => Some(Duration::ZERO),
                    Some(Replacement::After(delay)) => Some(delay),
                    Some(Replacement::Never) => None,
                };
                state.members.vacate(id, delay);
            }
        });
    }
}

impl Animal {
    /// Makes an ambient animal the game's own for good, as it stands. Its place in its herd is filled
    /// as if it were despawned. Use it as `commands.entity(deer).queue(Animal::leave_herd)`.
    pub fn leave_herd(mut entity: EntityWorldMut) {
        let Some((animal, info)) = entity.get::<Self>().zip(entity.get::<AnimalInfo>()) else {
            return;
        };
        let species = animal.species();
        let state = entity.resource::<Herds>().get(info.herd);
        if let Some((model, _)) =
            state.and_then(|state| state.config.species.get(usize::from(species)))
        {
            let own = (Self::new(species), AnimalModel(model.clone()));
            entity.insert(own);
        }
    }
}
