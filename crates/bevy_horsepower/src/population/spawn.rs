//! Spawns and despawns ambient animals, so that their ids are always `0..count`.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use bevy::prelude::*;
use horsepower_anim::Playback;
use horsepower_pool::Stage;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::herd::HerdState;
use super::memory::MemoryCap;
use crate::core::{
    AgentState, Animal, Clips, Coat, CountLimits, CrowdPool, CrowdSettings, FADE, FrameTimings,
    Headcount, Movement, PoolShrink, Stopwatch, Terrain,
};

/// A few milliseconds of spawning or despawning. It also bounds the memory for animals that wait to be spawned.
const BATCH: u32 = 16_384;

type AmbientBundle = (Animal, AgentState, Movement, Clips, Coat);

/// The count that the controller asks for under [`Headcount::Adaptive`].
#[derive(Resource, Default)]
pub(crate) struct AdaptiveCount(pub u32);

/// The ambient animals that exist.
#[derive(Resource, Default)]
pub(crate) struct Population {
    by_id: Vec<Entity>,
    /// The animals from this id up are shrinking away.
    staying: u32,
    /// The counts of the last [`FADE`] that no later one has reached, and when each was last held.
    peaks: VecDeque<(Duration, u32)>,
    bundles: Vec<Option<AmbientBundle>>,
}

impl Population {
    /// The count, without the animals that are shrinking away.
    pub fn staying(&self) -> u32 {
        self.staying
    }

    /// The animals that have these ids, as far as they exist.
    #[cfg(feature = "render")]
    pub fn entities(&self, ids: Range<u32>) -> &[Entity] {
        let end = ids.end.min(self.len());
        &self.by_id[ids.start.min(end) as usize..end as usize]
    }

    pub fn bytes(&self) -> usize {
        self.by_id.capacity() * size_of::<Entity>()
    }

    pub fn despawn_all(world: &mut World) {
        world.resource_scope(|world, mut population: Mut<Self>| {
            population.despawn_from(0, world);
            population.staying = 0;
            population.peaks.clear();
        });
    }

    pub fn len(&self) -> u32 {
        self.by_id.len() as u32
    }

    /// How many animals must exist for the recent leavers to shrink away, or `most` of them.
    fn with_leavers(&mut self, now: Duration, most: u32) -> u32 {
        self.peaks
            .retain(|&(held, count)| count > self.staying && now.saturating_sub(held) < FADE);
        self.peaks.push_back((now, self.staying));
        self.peaks[0].1.min(self.staying.saturating_add(most))
    }

    fn despawn_from(&mut self, first_id: u32, world: &mut World) {
        // From the end, where a table has nothing to move into the gap.
        for entity in self.by_id.drain(first_id as usize..).rev() {
            // The game may have despawned it already.
            let _ = world.try_despawn(entity);
        }
    }

    fn make_bundles(
        &mut self,
        ids: Range<u32>,
        world: &World,
    ) -> impl Iterator<Item = AmbientBundle> + use<'_> {
        static SPAWN: Stage = Stage::new("spawn");
        let (HerdState { herd, seed }, terrain) = (world.resource(), world.resource::<Terrain>());
        self.bundles.resize(ids.len(), None);
        world
            .resource::<CrowdPool>()
            .for_each_mut(&SPAWN, &mut self.bundles, |first, slots| {
                for (slot, id) in slots.iter_mut().zip(ids.start + first as u32..) {
                    let (agent, motion) = herd.spawn(id, terrain);
                    let bits = xxh3_64_with_seed(&id.to_le_bytes(), *seed);
                    let phase = (bits >> 40) as f32 / (1 << 24) as f32;
                    let clips = Clips(Playback {
                        phases: [phase; 2],
                        ..default()
                    });
                    let animal = Animal::ambient(id, herd.species_of(id) as u8);
                    *slot = Some((
                        animal,
                        AgentState(agent),
                        Movement(motion),
                        clips,
                        Coat::from_random_bits(bits),
                    ));
                }
            });
        self.bundles
            .drain(..)
            .map(|slot| slot.expect("the pool visits every item"))
    }

    fn spawn_up_to(&mut self, count: u32, world: &mut World) {
        while self.len() < count {
            let mut by_id = std::mem::take(&mut self.by_id);
            let first = by_id.len() as u32;
            let bundles = self.make_bundles(first..count.min(first + BATCH), world);
            by_id.extend(world.spawn_batch(bundles));
            self.by_id = by_id;
        }
    }

    fn replace_missing(&mut self, world: &mut World) {
        for id in 0..self.len() {
            if world.get::<AgentState>(self.by_id[id as usize]).is_none() {
                let bundle = self.make_bundles(id..id + 1, world).next();
                self.by_id[id as usize] = world.spawn(bundle.expect("one id was asked for")).id();
            }
        }
    }
}

pub(super) fn populate(world: &mut World, agents: &mut QueryState<&AgentState>) -> Result {
    if !world.contains_resource::<HerdState>() {
        return Ok(());
    }
    let mut spawning = Stopwatch::default();
    let timer = spawning.time("populate");
    let alive: usize = agents
        .query(world)
        .contiguous_iter()?
        .map(<[AgentState]>::len)
        .sum();
    let &CrowdSettings {
        gradual,
        gallops_in_and_off,
        ..
    } = world.resource();
    let now = world.resource::<Time<Real>>().elapsed();

    let mut population = std::mem::take(&mut *world.resource_mut::<Population>());
    if alive < population.by_id.len() {
        population.replace_missing(world);
    }
    let before = population.staying;
    population.staying = match *world.resource::<Headcount>() {
        Headcount::Fixed(count) if gradual => count.clamp(
            population.staying.saturating_sub(BATCH),
            population.staying + BATCH,
        ),
        Headcount::Fixed(count) => count,
        // The controller spreads its own changes.
        Headcount::Adaptive(goal) => {
            let least = before * u32::from(world.resource::<CountLimits>().forbids_shrinking);
            let wanted = world.resource::<AdaptiveCount>().0;
            wanted.max(least).max(goal.min).min(goal.max)
        }
    }
    .min(Headcount::MAX)
    .min(world.resource::<MemoryCap>().animals.unwrap_or(u32::MAX));
    // Few may stay to shrink away, because a herd that sheds many is over its budget.
    let few = (population.staying / 8).max(16);
    let most_leavers = match gallops_in_and_off {
        false => few.min(256),
        true if world.resource::<PoolShrink>().pending().is_some() => u32::MAX,
        // Each is there for a frame more, in which it may start to gallop off.
        true => few.max(before.saturating_sub(population.staying)),
    };
    let count = if gradual {
        population.with_leavers(now, most_leavers)
    } else {
        population.staying
    };
    population.despawn_from(count.min(population.len()), world);
    population.spawn_up_to(population.staying, world);
    *world.resource_mut::<Population>() = population;

    drop(timer);
    world.resource_mut::<FrameTimings>().spawning = spawning;
    Ok(())
}
