//! Spawns and despawns a herd's animals, so that its ids are `0..count` but for its vacancies.

use std::ops::Range;
use std::time::Duration;

use bevy::prelude::*;
use horsepower_anim::Playback;
use horsepower_pool::Stage;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::departures::Departures;
use super::herds::{HerdState, Herds};
use crate::core::{
    AgentState, Altitude, Animal, AnimalInfo, Clips, Coat, CrowdPool, FADE, IsHeld, Movement,
    Presence, Terrain,
};

/// A few milliseconds of spawning or despawning. It also bounds the memory for animals that wait to be spawned.
pub(super) const BATCH: u32 = 16_384;

pub(super) type AmbientBundle = (Animal, AnimalInfo, AgentState, Movement, Clips, Coat);

/// A phase from 0 to 1, from random bits.
pub(super) fn phase_from(bits: u64) -> f32 {
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// The components that say which animal of its herd this is.
pub(super) fn identity(state: &HerdState, id: u32) -> (Animal, AnimalInfo) {
    let species = state.simulation.species_of(id);
    let info = AnimalInfo {
        species: state.table_indices[species],
        herd: state.slot,
        presence: Presence::Staying,
    };
    (Animal::ambient(id, species as u8), info)
}

/// Works on one herd.
pub(super) struct Spawner<'a> {
    pub world: &'a mut World,
    pub herds: &'a mut Herds,
    pub slot: u16,
    pub held: &'a mut QueryState<(), IsHeld>,
    pub bundles: &'a mut Vec<Option<AmbientBundle>>,
}

impl Spawner<'_> {
    /// Keeps the ids under `staying`. Those from there to `len` remain while they shrink away.
    pub fn resize(&mut self, staying_before: u32, len: u32) {
        self.despawn_from(len);
        let members = &self.herds.at(self.slot).members;
        let (ids, presence) = if members.staying < staying_before {
            (members.staying..staying_before, Presence::Leaving)
        } else {
            (staying_before..members.staying, Presence::Staying)
        };
        for entity in members.in_range(ids) {
            if presence == Presence::Staying || self.held.get(self.world, entity).is_err() {
                set_presence(self.world, entity, presence);
            }
        }
        let staying = members.staying;
        self.spawn_up_to(staying);
    }

    /// Fills the vacancies whose time has come.
    pub fn refill(&mut self, delta: Duration) {
        let is_due = |_: &u32, left: &mut Option<Duration>| {
            *left = left.map(|left| left.saturating_sub(delta));
            *left == Some(Duration::ZERO)
        };
        let due: Vec<_> = self
            .herds
            .at(self.slot)
            .members
            .vacancies
            .extract_if(.., is_due)
            .collect();
        for (id, _) in due {
            let members = &mut self.herds.at(self.slot).members;
            if id < members.staying.min(members.len()) {
                self.herds.at(self.slot).members.by_id[id as usize] = self.spawn(id..id + 1)[0];
            } else if id < members.len() {
                members.vacancies.insert(id, Some(Duration::ZERO));
            }
        }
    }

    /// Lets the outliers that the game no longer holds shrink away.
    pub fn release_outliers(&mut self, delta: Duration) {
        let mut gone = Vec::new();
        self.herds
            .at(self.slot)
            .members
            .outliers
            .retain(|_, (entity, left)| {
                let (presence, time) = match self.held.get(self.world, *entity) {
                    Ok(()) => (Presence::Staying, FADE),
                    Err(_) => (Presence::Leaving, left.saturating_sub(delta)),
                };
                *left = time;
                set_presence(self.world, *entity, presence);
                if time.is_zero() {
                    gone.push(*entity);
                }
                !time.is_zero()
            });
        self.despawn(gone.into_iter());
    }

    fn despawn_from(&mut self, first_id: u32) {
        let members = &mut self.herds.at(self.slot).members;
        if first_id >= members.len() {
            return;
        }
        for (entity, id) in members.by_id[first_id as usize..]
            .iter_mut()
            .zip(first_id..)
        {
            if self.held.get(self.world, *entity).is_ok() {
                members
                    .outliers
                    .insert(id, (std::mem::replace(entity, Entity::PLACEHOLDER), FADE));
            }
        }
        // From the end, where a table has nothing to move into the gap.
        let shed = members.by_id.split_off(first_id as usize).into_iter().rev();
        self.despawn(shed.filter(|&entity| entity != Entity::PLACEHOLDER));
    }

    fn despawn(&mut self, entities: impl Iterator<Item = Entity>) {
        (self.herds).in_world(self.world, |world| Departures::despawn(world, entities));
    }

    fn spawn_up_to(&mut self, count: u32) {
        while self.herds.at(self.slot).members.len() < count {
            let members = &mut self.herds.at(self.slot).members;
            let first = members.len();
            let vacancy = members.vacancies.range(first..).next().map(|(&id, _)| id);
            let taken = vacancy
                .into_iter()
                .chain(members.outliers.keys().next().copied());
            let end = taken.fold(count.min(first + BATCH), u32::min);
            if end > first {
                let entities = self.spawn(first..end);
                self.herds.at(self.slot).members.by_id.extend(entities);
            } else if let Some((entity, _)) = members.outliers.remove(&first) {
                members.by_id.push(entity);
                set_presence(self.world, entity, Presence::Staying);
            } else {
                members.by_id.push(Entity::PLACEHOLDER);
            }
        }
    }

    fn spawn(&mut self, ids: Range<u32>) -> Vec<Entity> {
        static SPAWN: Stage = Stage::new("spawn");
        let state = &*self.herds.at(self.slot);
        {
            let land = state.land(self.world.resource::<Terrain>());
            self.bundles.resize(ids.len(), None);
            let pool = self.world.resource::<CrowdPool>();
            pool.for_each_mut(&SPAWN, &mut *self.bundles, |first, slots| {
                for (slot, id) in slots.iter_mut().zip(ids.start + first as u32..) {
                    let (agent, motion) = state.simulation.spawn(id, &land);
                    let bits = xxh3_64_with_seed(&id.to_le_bytes(), state.config.seed);
                    let clips = Clips(Playback {
                        phases: [phase_from(bits); 2],
                        ..default()
                    });
                    let (animal, info) = identity(state, id);
                    let coat = Coat::from_random_bits(bits);
                    *slot = Some((
                        animal,
                        info,
                        AgentState(agent),
                        Movement(motion),
                        clips,
                        coat,
                    ));
                }
            });
        }
        let bundles = self
            .bundles
            .drain(..)
            .map(|slot| slot.expect("the pool visits every item"));
        let flies = state.flight.is_some();
        self.herds.in_world(self.world, |world| {
            if flies {
                world
                    .spawn_batch(bundles.map(|bundle| (bundle, Altitude::default())))
                    .collect()
            } else {
                world.spawn_batch(bundles).collect()
            }
        })
    }
}

fn set_presence(world: &mut World, entity: Entity, presence: Presence) {
    if let Some(mut info) = world.get_mut::<AnimalInfo>(entity) {
        info.presence = presence;
    }
}
