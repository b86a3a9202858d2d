//! Publishes what the crowd did in a frame.

use std::time::{Duration, Instant};

use bevy::ecs::archetype::Archetypes;
use bevy::ecs::component::Components;
use bevy::prelude::*;
use horsepower_budget::{Frame, Limit, Shortfall};

use crate::core::{Animal, CrowdPool, Drawn, FrameTimings};
use crate::population::{Herds, MemoryCap};

/// The latest frame in figures, published in [`CrowdSystems::Measure`](crate::CrowdSystems::Measure).
#[derive(Resource, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct CrowdStats {
    /// The count and the timings that the controller steers by. The count is of the places in the
    /// herds that share the [`Headcount`](crate::Headcount).
    pub frame: Frame,
    /// The ambient animals of every herd, without those that are shrinking away.
    pub animals: u32,
    /// Wall time in the neighbour grid and steering.
    pub herd_time: Duration,
    /// Wall time in clips, culling, posing and skinning.
    pub animate_time: Duration,
    /// The part of the frame that more threads cannot shorten.
    pub serial_time: Duration,
    /// What reached the renderer.
    pub drawn: Drawn,
    /// What stops the crowd from growing.
    pub limit: Limit,
    /// Why the budget is missed, if even the fewest animals miss it.
    pub shortfall: Option<Shortfall>,
    /// The memory that grows with the count: components, the grid and the list of ids.
    pub bytes: usize,
    /// The most animals that memory can hold, as measured when the crowd started. The crowd stops
    /// there, whatever the [`Headcount`](crate::Headcount).
    pub memory_cap: Option<u32>,
}

pub(super) fn publish_timings(
    mut timings: ResMut<FrameTimings>,
    mut stats: ResMut<CrowdStats>,
    mut parallel_so_far: Local<Duration>,
    herds: Res<Herds>,
    memory: Res<MemoryCap>,
    pool: Res<CrowdPool>,
) {
    let now = Instant::now();
    let next = FrameTimings {
        began: Some(now),
        ..default()
    };
    let timings = std::mem::replace(&mut *timings, next);
    let total = timings.began.map_or(Duration::ZERO, |began| now - began);
    let parallel_before = std::mem::replace(&mut *parallel_so_far, pool.parallel_time());
    stats.frame = Frame {
        count: herds.shared_count(),
        total,
        crowd: timings.herd.0 + timings.animate.0,
        spawning: timings.spawning.0,
        upload: timings.upload,
        render_wait: timings.render_wait.0,
        refresh: timings.refresh,
        hidden: timings.hidden,
        cap: timings.buffer_cap,
    };
    stats.animals = herds.iter().map(|state| state.members.alive()).sum();
    stats.herd_time = timings.herd.0;
    stats.animate_time = timings.animate.0;
    stats.serial_time = total.saturating_sub(parallel_so_far.saturating_sub(parallel_before));
    stats.drawn = timings.drawn;
    stats.memory_cap = memory.animals;
}

pub(super) fn count_bytes(
    mut stats: ResMut<CrowdStats>,
    herds: Res<Herds>,
    archetypes: &Archetypes,
    components: &Components,
) {
    /// Bevy keeps two ticks beside each component.
    const TICK_BYTES: usize = 8;
    /// And an entity's place in its table, its archetype and the world's index.
    const ENTITY_BYTES: usize = 48;
    let animal = components.component_id::<Animal>();
    let with_animals = archetypes
        .iter()
        .filter(|archetype| animal.is_some_and(|id| archetype.contains(id)));
    let table_bytes = with_animals.map(|archetype| {
        let infos = archetype
            .iter_components()
            .filter_map(|id| components.get_info(id));
        let row_bytes: usize = infos.map(|info| info.layout().size() + TICK_BYTES).sum();
        (row_bytes + ENTITY_BYTES) * archetype.len() as usize
    });
    let herd_bytes = herds
        .iter()
        .map(|state| state.members.bytes() + state.simulation.bytes());
    stats.bytes = table_bytes.chain(herd_bytes).sum();
}
