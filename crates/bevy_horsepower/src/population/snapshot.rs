//! Saves a herd's animals, and restores them.

use std::time::Duration;

use bevy::prelude::*;
use horsepower_herd::{Agent, Clock, Gait, Motion};
use serde::{Deserialize, Serialize};

use super::counts::AdaptiveCount;
use super::departures::{self, Departures};
use super::herds::{HerdState, Herds};
use super::loading::StartsAfresh;
use super::members::Members;
use super::spawn::identity;
use crate::core::{
    AgentState, Altitude, Clips, Coat, CoatColor, FADE, GaitBlend, Headcount, Movement,
};

const FORMAT: u32 = 1;

/// The state of one herd's animals. Store it with any `serde` format.
///
/// To restore it, insert it on an entity that has the same [`Herd`](crate::Herd). When the models have
/// loaded, it replaces that herd's animals and is removed. With the same count, terrain, fear
/// sources and time steps, the herd then goes on bit for bit.
///
/// It does not hold the components that the game added to animals. Save those by
/// [`Animal::id`](crate::Animal::id), which is kept.
#[derive(Component, Reflect, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Component, opaque, Serialize, Deserialize)]
pub struct HerdSnapshot {
    format: u32,
    seed: u64,
    /// Numbers are stored as their bits, since a text format may round them.
    clock_bits: u64,
    steps: u32,
    planned_for_bits: Option<[u32; 2]>,
    ids: u32,
    staying: u32,
    vacancies: Vec<(u32, Option<Duration>)>,
    /// In order of id.
    animals: Vec<SavedAnimal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedAnimal {
    agent: [u32; 16],
    motion: [u32; 7],
    clips: [u32; 5],
    gaits: Option<[u8; 2]>,
    coat: [u8; 2],
}

type AnimalState = (AgentState, Movement, Clips, GaitBlend, Coat);

impl SavedAnimal {
    fn of(animal: EntityRef) -> Option<Self> {
        let coat = animal.get::<Coat>()?;
        let fade = animal.get::<GaitBlend>().and_then(|blend| blend.fade);
        Some(Self {
            agent: animal.get::<AgentState>()?.0.state_words(),
            motion: animal.get::<Movement>()?.state_words(),
            clips: bytemuck::cast(animal.get::<Clips>()?.0),
            gaits: fade.map(|gaits| gaits.map(|gait| gait as u8)),
            coat: [coat.color as u8, coat.variation],
        })
    }

    fn read(&self) -> Option<AnimalState> {
        let gait = |index: u8| Gait::ALL.get(usize::from(index)).copied();
        let fade = match self.gaits {
            Some([from, to]) => Some([gait(from)?, gait(to)?]),
            None => None,
        };
        let coat = Coat {
            color: *CoatColor::ALL.get(usize::from(self.coat[0]))?,
            variation: self.coat[1],
        };
        Some((
            AgentState(Agent::from_state_words(self.agent)?),
            Movement(Motion::from_state_words(self.motion)?),
            Clips(bytemuck::cast(self.clips)),
            GaitBlend { fade },
            coat,
        ))
    }
}

impl HerdSnapshot {
    /// Saves the herd of this entity, unless it has none or its models have not loaded.
    pub fn take(world: &mut World, herd: Entity) -> Option<Self> {
        departures::vacate_places(world);
        let state = world
            .resource::<Herds>()
            .iter()
            .find(|state| state.entity == herd)?;
        let (members, clock) = (&state.members, state.simulation.clock());
        let animals = members
            .entities()
            .filter_map(|entity| SavedAnimal::of(world.get_entity(entity).ok()?));
        Some(Self {
            format: FORMAT,
            seed: state.config.seed,
            clock_bits: clock.seconds.to_bits(),
            steps: clock.steps,
            planned_for_bits: state
                .planned_for
                .map(|place| place.to_array().map(f32::to_bits)),
            ids: members.len(),
            staying: members.staying,
            vacancies: members.vacancies.clone().into_iter().collect(),
            animals: animals.collect(),
        })
    }

    /// The animals, or why they cannot be restored to this herd.
    fn read(&self, state: &HerdState) -> Result<Vec<AnimalState>, &'static str> {
        if self.format != FORMAT {
            return Err("a newer version saved it");
        }
        if self.seed != state.config.seed {
            return Err("it was saved from a herd with another seed");
        }
        let animals: Option<Vec<_>> = self.animals.iter().map(SavedAnimal::read).collect();
        let is_whole = |animals: &Vec<AnimalState>| {
            let mut ids: Vec<_> = animals.iter().map(|animal| animal.0.0.id()).collect();
            ids.extend(self.vacancies.iter().map(|&(id, _)| id));
            ids.sort_unstable();
            ids.is_sorted_by(|a, b| a < b)
                && ids.partition_point(|&id| id < self.ids) == self.ids as usize
                && ids.last().is_none_or(|&id| id < Headcount::MAX)
                && self.staying <= self.ids
                && f64::from_bits(self.clock_bits).is_finite()
        };
        animals.filter(is_whole).ok_or("it is damaged")
    }

    fn restore(&self, world: &mut World, herds: &mut Herds, slot: u16, animals: Vec<AnimalState>) {
        let old = std::mem::take(&mut herds.at(slot).members);
        herds.in_world(world, |world| Departures::despawn(world, old.entities()));
        let state = herds.at(slot);
        let mut clock = Clock::default();
        (clock.seconds, clock.steps) = (f64::from_bits(self.clock_bits), self.steps);
        state.simulation.set_clock(clock);
        state.planned_for = self
            .planned_for_bits
            .map(|bits| bits.map(f32::from_bits).into());
        state.must_replan = false;
        let mut members = Members::default();
        members.by_id = vec![Entity::PLACEHOLDER; self.ids as usize];
        members.staying = self.staying;
        members.vacancies.extend(self.vacancies.iter().copied());
        for animal in animals {
            let id = animal.0.0.id();
            let state = herds.at(slot);
            let (bundle, flies) = ((identity(state, id), animal), state.flight.is_some());
            let entity = herds.in_world(world, |world| {
                if flies {
                    world.spawn((bundle, Altitude::default())).id()
                } else {
                    world.spawn(bundle).id()
                }
            });
            match members.by_id.get_mut(id as usize) {
                Some(place) => *place = entity,
                None => _ = members.outliers.insert(id, (entity, FADE)),
            }
        }
        herds.at(slot).members = members;
    }
}

pub(super) fn restore(
    world: &mut World,
    waiting: &mut QueryState<Entity, (With<HerdSnapshot>, Without<StartsAfresh>)>,
) {
    for entity in waiting.iter(world).collect::<Vec<_>>() {
        Herds::scope(world, |world, herds| {
            let state = herds.of(entity)?;
            let snapshot = world.entity_mut(entity).take::<HerdSnapshot>()?;
            let animals = snapshot.read(state);
            let animals =
                animals.inspect_err(|why| warn!("herd {entity} ignores its snapshot: {why}"));
            let slot = state.slot;
            snapshot.restore(world, herds, slot, animals.ok()?);
            herds.restarts += 1;
            world.resource_mut::<AdaptiveCount>().0 = herds.shared_count();
            Some(())
        });
    }
}
