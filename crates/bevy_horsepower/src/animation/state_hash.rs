//! A hash of the crowd, which shows when an optimisation has changed the result.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bytemuck::cast_slice;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::full_detail::FullDetail;
use crate::core::{AgentState, Movement};

/// Hashes the herd's state, and every animal's full mesh as the kernel skins it now. It is `None`
/// until the crowd's models have loaded.
///
/// The same seed, time steps, model, kernel and skinning mode give the same hash on any number of
/// threads. It costs about as much as a frame at full detail.
pub fn state_hash(world: &mut World) -> Option<u64> {
    world.run_system_once(hash_crowd).ok().flatten()
}

/// The parts' hashes are summed, so that their order does not matter.
fn hash_crowd(
    mut full_detail: FullDetail,
    animals: Query<(&AgentState, &Movement)>,
) -> Option<u64> {
    let sum = AtomicU64::new(0);
    let add = |hash| {
        sum.fetch_add(hash, Relaxed);
    };
    for (agent, movement) in &animals {
        let seed = xxh3_64(cast_slice(&agent.0.state_words()));
        add(xxh3_64_with_seed(cast_slice(&movement.state_words()), seed));
    }
    full_detail
        .skin_all(|output| add(xxh3_64(cast_slice(output))))
        .ok()?;
    Some(sum.into_inner())
}
