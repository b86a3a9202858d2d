//! Keeps each herd's state in step with its entity and its models.

use bevy::asset::LoadState;
use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::departures::Departures;
use super::herds::{HerdState, Herds};
use super::memory::MemoryCap;
use crate::core::{Altitude, Crowd, CrowdHerd, CrowdModel, Flight, Herd, HerdSize, Obstacles};

/// On a herd whose animals must go when its models have loaded.
#[derive(Component)]
pub(super) struct StartsAfresh;

pub(super) fn mirror_crowd(
    mut commands: Commands,
    crowd: Option<Res<Crowd>>,
    herds: Query<Entity, With<CrowdHerd>>,
) {
    match (crowd, herds.iter().next()) {
        (Some(crowd), None) => _ = commands.spawn((Name::new("Crowd"), CrowdHerd, crowd.0.clone())),
        (Some(crowd), Some(herd)) if crowd.is_changed() => {
            commands
                .entity(herd)
                .insert((crowd.0.clone(), StartsAfresh));
        }
        (None, Some(herd)) => commands.entity(herd).despawn(),
        _ => {}
    }
}

#[derive(SystemParam)]
pub(super) struct Models<'w, 's> {
    assets: Res<'w, Assets<CrowdModel>>,
    server: Res<'w, AssetServer>,
    reported: Local<'s, HashSet<AssetId<CrowdModel>>>,
}

impl Models<'_, '_> {
    /// A herd's models, once each has loaded or failed.
    fn settled(&mut self, herd: &Herd) -> Option<Vec<Option<CrowdModel>>> {
        let each = herd.species.iter().map(|(handle, _)| {
            match (self.assets.get(handle), self.server.load_state(handle)) {
                (Some(model), _) => Some(Some(model.clone())),
                (None, LoadState::Failed(error)) => {
                    if self.reported.insert(handle.id()) {
                        warn!("a herd goes on without one of its species: {error}");
                    }
                    Some(None)
                }
                (None, _) => None,
            }
        });
        each.collect()
    }

    fn have_reloaded(&self, state: &HerdState) -> bool {
        let mut pairs = state.config.species.iter().zip(&state.models);
        pairs.any(|((handle, _), old)| {
            (self.assets.get(handle)).is_some_and(|new| old.as_ref().is_none_or(|old| !old.is(new)))
        })
    }
}

/// A herd stays as it was until every model of its new form has loaded or failed.
pub(super) fn load_herds(
    mut commands: Commands,
    mut herds: ResMut<Herds>,
    mut memory: ResMut<MemoryCap>,
    mut models: Models,
    mut outdated: Local<EntityHashSet>,
    entities: Query<(Entity, Ref<Herd>, Has<StartsAfresh>)>,
    extras: Query<(Option<&HerdSize>, Option<&Obstacles>, Option<&Flight>)>,
) {
    let Herds { slots, restarts } = &mut *herds;
    for slot in slots {
        if let Some(ended) = slot.take_if(|state| !entities.contains(state.entity)) {
            despawn_animals(&mut commands, ended);
            *restarts += 1;
        }
    }
    outdated.retain(|&entity| entities.contains(entity));
    for (entity, herd, starts_afresh) in &entities {
        if herd.is_changed()
            || herds
                .of(entity)
                .is_some_and(|state| models.have_reloaded(state))
        {
            outdated.insert(entity);
        }
        if outdated.contains(&entity)
            && let Some(models) = models.settled(&herd)
        {
            outdated.remove(&entity);
            commands.entity(entity).remove::<StartsAfresh>();
            memory.measure(herds.iter().map(|state| state.members.len()).sum());
            replace_state(
                &mut commands,
                &mut herds,
                entity,
                Herd::clone(&herd),
                models,
                starts_afresh,
            );
        }
    }
    for state in herds.iter_mut() {
        let (size, obstacles, flight) = extras.get(state.entity).unwrap_or_default();
        (state.size, state.obstacles) = (size.copied().unwrap_or_default(), obstacles.cloned());
        set_flight(&mut commands, state, flight);
    }
}

fn replace_state(
    commands: &mut Commands,
    herds: &mut Herds,
    entity: Entity,
    config: Herd,
    models: Vec<Option<CrowdModel>>,
    starts_afresh: bool,
) {
    let own = herds.of(entity).map(|state| usize::from(state.slot));
    let slot = own
        .or(herds.slots.iter().position(Option::is_none))
        .unwrap_or_else(|| {
            herds.slots.push(None);
            herds.slots.len() - 1
        });
    let mut state = HerdState::new(entity, slot as u16, config, models);
    match herds.slots[slot].take() {
        // The seed decides which ids form a band.
        Some(old) if !starts_afresh && old.config.seed == state.config.seed => {
            state.simulation.set_clock(old.simulation.clock());
            (state.members, state.flight, state.must_replan) = (old.members, old.flight, true);
        }
        old => {
            old.into_iter()
                .for_each(|old| despawn_animals(commands, old));
            herds.restarts += 1;
        }
    }
    herds.slots[slot] = Some(state);
}

fn despawn_animals(commands: &mut Commands, state: HerdState) {
    let entities: Vec<_> = state.members.entities().collect();
    // From the end, where a table has nothing to move into the gap.
    commands.queue(move |world: &mut World| Departures::despawn(world, entities.into_iter().rev()));
}

fn set_flight(commands: &mut Commands, state: &mut HerdState, flight: Option<&Flight>) {
    if state.flight.is_some() != flight.is_some() {
        state.must_replan = true;
        for animal in state.members.entities() {
            match flight {
                Some(_) => commands.entity(animal).try_insert(Altitude::default()),
                None => commands.entity(animal).try_remove::<Altitude>(),
            };
        }
    }
    state.flight = flight.cloned();
    state.simulation.set_circling(flight.is_some());
}
