//! Divides the headcount between the herds, and brings each to its count.

use bevy::prelude::*;

use super::herds::{HerdState, Herds};
use super::memory::MemoryCap;
use super::spawn::{AmbientBundle, BATCH, Spawner};
use crate::core::{
    CountLimits, CrowdSettings, FADE, FrameTimings, Headcount, HerdSize, IsHeld, PoolShrink,
    Stopwatch,
};

/// The count that the controller asks for under [`Headcount::Adaptive`].
#[derive(Resource, Default)]
pub(crate) struct AdaptiveCount(pub u32);

pub(super) fn populate(
    world: &mut World,
    held: &mut QueryState<(), IsHeld>,
    mut bundles: Local<Vec<Option<AmbientBundle>>>,
) {
    let mut spawning = Stopwatch::default();
    let timer = spawning.time("add and remove");
    let is_gradual = world.resource::<CrowdSettings>().gradual;
    let real = *world.resource::<Time<Real>>();
    let game_delta = world.resource::<Time>().delta();

    Herds::scope(world, |world, herds| {
        let mut room = world.resource::<MemoryCap>().animals.unwrap_or(u32::MAX);
        let own_count = |state: &HerdState| match state.size {
            HerdSize::Count(count) if state.can_spawn() => {
                approach(state.members.staying, count, is_gradual)
            }
            _ => 0,
        };
        let own_counts = herds.iter().map(own_count).fold(0, u32::saturating_add);
        let shared = shared_count(world, herds.shared_count()).min(room.saturating_sub(own_counts));
        let all_shares: f64 = herds.iter().map(HerdState::share).sum();
        let mut shares_so_far = 0.0;
        let mut shared_so_far = 0;

        for slot in 0..herds.slots.len() {
            let Some(state) = &mut herds.slots[slot] else {
                continue;
            };
            // Rounding the running total makes the parts add up to the whole.
            shares_so_far += state.share();
            let total = (f64::from(shared) * shares_so_far / all_shares).round() as u32;
            let count =
                (own_count(state) + total - std::mem::replace(&mut shared_so_far, total)).min(room);
            room -= count;

            let before = std::mem::replace(&mut state.members.staying, count);
            let len = if is_gradual {
                state
                    .members
                    .with_leavers(real.elapsed(), most_leavers(world, before, count))
            } else {
                count
            };
            let mut spawner = Spawner {
                world,
                slot: state.slot,
                herds,
                held,
                bundles: &mut bundles,
            };
            spawner.resize(before, len);
            spawner.refill(game_delta);
            spawner.release_outliers(if is_gradual { real.delta() } else { FADE });
        }
    });

    drop(timer);
    world.resource_mut::<FrameTimings>().spawning = spawning;
}

fn approach(now: u32, wanted: u32, is_gradual: bool) -> u32 {
    let step = if is_gradual { BATCH } else { u32::MAX };
    wanted
        .min(Headcount::MAX)
        .clamp(now.saturating_sub(step), now.saturating_add(step))
}

fn shared_count(world: &World, before: u32) -> u32 {
    match *world.resource::<Headcount>() {
        Headcount::Fixed(count) => {
            approach(before, count, world.resource::<CrowdSettings>().gradual)
        }
        // The controller spreads its own changes.
        Headcount::Adaptive(goal) => {
            let least = before * u32::from(world.resource::<CountLimits>().forbids_shrinking);
            let wanted = world.resource::<AdaptiveCount>().0;
            wanted
                .max(least)
                .max(goal.min)
                .min(goal.max)
                .min(Headcount::MAX)
        }
    }
}

/// Few may stay to shrink away, because a herd that sheds many is over its budget.
fn most_leavers(world: &World, before: u32, now: u32) -> u32 {
    let few = (now / 8).max(16);
    match world.resource::<CrowdSettings>().gallops_in_and_off {
        false => few.min(256),
        true if world.resource::<PoolShrink>().pending().is_some() => u32::MAX,
        // Each is there for a frame more, in which it may start to gallop off.
        true => few.max(before.saturating_sub(now)),
    }
}
