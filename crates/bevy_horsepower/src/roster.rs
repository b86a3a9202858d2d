//! Spawns and despawns ambient animals, so that their ids are always `0..count`.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

use bevy::prelude::*;
use horsepower_anim::Playback;
use horsepower_pool::Stage;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::animal::Mind;
use crate::cast::{Cast, Herding};
use crate::pacing::{Pacer, Stopwatch, Timings};
use crate::{Animal, Clips, Coat, CrowdPool, CrowdSettings, Headcount, Movement, Terrain};

/// How long an animal takes to grow in or shrink away.
pub(crate) const FADE: Duration = Duration::from_millis(600);

/// A few milliseconds of spawning or despawning. It also bounds the memory that newcomers wait in.
const BATCH: u32 = 16_384;

type Newcomer = (Animal, Mind, Movement, Clips, Coat);

#[derive(Resource, Default)]
pub(crate) struct Roster {
    by_id: Vec<Entity>,
    /// The animals from this id up are shrinking away.
    staying: u32,
    /// The counts of the last [`FADE`] that no later one has reached, and when each was last held.
    peaks: VecDeque<(Duration, u32)>,
    newcomers: Vec<Option<Newcomer>>,
}

impl Roster {
    pub fn staying(&self) -> u32 {
        self.staying
    }

    pub fn bytes(&self) -> usize {
        self.by_id.capacity() * size_of::<Entity>()
    }

    pub fn dismiss_all(world: &mut World) {
        world.resource_scope(|world, mut roster: Mut<Self>| {
            roster.despawn_from(0, world);
            roster.staying = 0;
            roster.peaks.clear();
        });
    }

    fn len(&self) -> u32 {
        self.by_id.len() as u32
    }

    /// How many animals must exist for the recent leavers to shrink away. Only a few get the time:
    /// a herd that sheds many is in a hurry.
    fn with_leavers(&mut self, now: Duration) -> u32 {
        self.peaks
            .retain(|&(held, count)| count > self.staying && now.saturating_sub(held) < FADE);
        self.peaks.push_back((now, self.staying));
        self.peaks[0]
            .1
            .min(self.staying + (self.staying / 8).clamp(16, 256))
    }

    fn despawn_from(&mut self, first_id: u32, world: &mut World) {
        // From the end, where a table has nothing to move into the gap.
        for entity in self.by_id.drain(first_id as usize..).rev() {
            // The game may have despawned it already.
            let _ = world.try_despawn(entity);
        }
    }

    fn prepare(
        &mut self,
        ids: Range<u32>,
        world: &World,
    ) -> impl Iterator<Item = Newcomer> + use<'_> {
        static SPAWN: Stage = Stage::new("spawn");
        let (herd, terrain) = (world.resource::<Herding>(), world.resource::<Terrain>());
        let seed = world.resource::<Cast>().seed;
        self.newcomers.resize(ids.len(), None);
        world
            .resource::<CrowdPool>()
            .for_each_mut(&SPAWN, &mut self.newcomers, |first, slots| {
                for (slot, id) in slots.iter_mut().zip(ids.start + first as u32..) {
                    let (mind, motion) = herd.spawn(id, terrain);
                    let bits = xxh3_64_with_seed(&id.to_le_bytes(), seed);
                    let phase = (bits >> 40) as f32 / (1 << 24) as f32;
                    let clips = Clips(Playback {
                        phases: [phase; 2],
                        ..default()
                    });
                    let animal = Animal::ambient(id, herd.species_of(id) as u8);
                    *slot = Some((
                        animal,
                        Mind(mind),
                        Movement(motion),
                        clips,
                        Coat::drawn(bits),
                    ));
                }
            });
        self.newcomers
            .drain(..)
            .map(|slot| slot.expect("the pool visits every item"))
    }

    fn spawn_up_to(&mut self, count: u32, world: &mut World) {
        while self.len() < count {
            let mut by_id = std::mem::take(&mut self.by_id);
            let first = by_id.len() as u32;
            let newcomers = self.prepare(first..count.min(first + BATCH), world);
            by_id.extend(world.spawn_batch(newcomers));
            self.by_id = by_id;
        }
    }

    fn replace_missing(&mut self, world: &mut World) {
        for id in 0..self.len() {
            if world.get::<Mind>(self.by_id[id as usize]).is_none() {
                let newcomer = self.prepare(id..id + 1, world).next();
                self.by_id[id as usize] = world.spawn(newcomer.expect("one id was asked for")).id();
            }
        }
    }
}

pub(crate) fn populate(world: &mut World, minds: &mut QueryState<&Mind>) -> Result {
    if !world.contains_resource::<Cast>() {
        return Ok(());
    }
    let mut spawning = Stopwatch::default();
    let timer = spawning.time("populate");
    let alive: usize = minds
        .query(world)
        .contiguous_iter()?
        .map(<[Mind]>::len)
        .sum();
    let gradual = world.resource::<CrowdSettings>().gradual;
    let now = world.resource::<Time<Real>>().elapsed();

    let mut roster = std::mem::take(&mut *world.resource_mut::<Roster>());
    if alive < roster.by_id.len() {
        roster.replace_missing(world);
    }
    roster.staying = match *world.resource::<Headcount>() {
        Headcount::Fixed(count) if gradual => {
            count.clamp(roster.staying.saturating_sub(BATCH), roster.staying + BATCH)
        }
        Headcount::Fixed(count) => count,
        // The controller spreads its own changes.
        Headcount::Adaptive(goal) => world
            .resource::<Pacer>()
            .wanted()
            .max(goal.min)
            .min(goal.max),
    }
    .min(Headcount::MAX);
    let count = if gradual {
        roster.with_leavers(now)
    } else {
        roster.staying
    };
    roster.despawn_from(count.min(roster.len()), world);
    roster.spawn_up_to(roster.staying, world);
    *world.resource_mut::<Roster>() = roster;

    drop(timer);
    world.resource_mut::<Timings>().spawning = spawning;
    Ok(())
}
