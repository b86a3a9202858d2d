//! The first part of a step: each herd's neighbour grid, with the other animals that are in its way.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use horsepower_herd::{Executor, GridRecorder, Motion};
use horsepower_pool::{Pool, Stage};
use smallvec::SmallVec;

use crate::core::{
    AgentState, Altitude, Animal, AnimalInfo, CrowdPool, FrameTimings, IsControlled, Movement,
    SpeciesTable, Steered, SyncFromTransform,
};
use crate::population::{HerdState, Herds};

// A stage remembers what an item costs, so each loop has its own.
static RECORD_MEMBERS: Stage = Stage::new(NAME);
static RECORD_VISITORS: Stage = Stage::new(NAME);
static SORT_PASSES: [Stage; 4] = [const { Stage::new(NAME) }; 4];
const NAME: &str = "neighbours";

/// Runs the herd's loops on the pool, since the herd knows nothing of threads.
struct PoolExecutor<'a> {
    pool: &'a Pool,
    passes_done: AtomicUsize,
}

impl Executor for PoolExecutor<'_> {
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        let pass = self.passes_done.fetch_add(1, Relaxed) % SORT_PASSES.len();
        self.pool.for_each(&SORT_PASSES[pass], count, job);
    }

    fn threads(&self) -> usize {
        self.pool.threads()
    }
}

/// An animal on the ground that no band leads, and its length.
type Visitor = (Motion, f32);

pub(super) fn rebuild_grids(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    mut herds: ResMut<Herds>,
    mut visitors: Local<Vec<Visitor>>,
    members: Query<
        (
            &AgentState,
            &Movement,
            &AnimalInfo,
            Has<Steered>,
            Has<SyncFromTransform>,
        ),
        With<Animal>,
    >,
    bodies: Query<(&Movement, &AnimalInfo, Option<&Altitude>), With<Animal>>,
    outsiders: Query<Entity, (With<Animal>, Or<(Without<AgentState>, IsControlled)>)>,
    species: Option<Res<SpeciesTable>>,
    pool: Res<CrowdPool>,
    time: Res<Time>,
) -> Result {
    let _timer = timings.herd.time(NAME);
    let outliers = herds
        .iter()
        .flat_map(|state| state.members.outliers.values());
    let outliers = outliers
        .map(|&(entity, _)| entity)
        .filter(|&entity| !outsiders.contains(entity));
    visitors.clear();
    visitors.extend(
        bodies
            .iter_many(outsiders.iter().chain(outliers))
            .filter_map(|(movement, info, altitude)| {
                let length_m = species.as_ref()?.get(usize::from(info.species))?.length_m();
                let is_aloft = altitude.is_some_and(|altitude| altitude.height_m.abs() > length_m);
                (!is_aloft).then_some((movement.0, length_m))
            }),
    );

    let recorders: SmallVec<[_; 16]> = (herds.slots.iter_mut())
        .map(|slot| begin_step(slot.as_mut()?, &visitors, time.delta_secs(), &pool))
        .collect();
    for (agents, movements, infos, is_steered, is_driven) in members.contiguous_iter()? {
        pool.for_each_mut(
            &RECORD_MEMBERS,
            (agents, movements, infos),
            |_, (agents, movements, infos)| {
                for ((agent, movement), info) in agents.iter().zip(movements).zip(infos) {
                    match recorders.get(usize::from(info.herd)) {
                        Some(Some(grid)) if is_steered || is_driven => grid.absent(agent.0.id()),
                        Some(Some(grid)) => grid.member(&agent.0, movement),
                        _ => {}
                    }
                }
            },
        );
    }
    drop(recorders);
    for state in herds
        .iter_mut()
        .filter(|state| state.config.uses_herd_behaviour)
    {
        state.simulation.sort_grid(&PoolExecutor {
            pool: &pool,
            passes_done: AtomicUsize::new(0),
        });
    }
    Ok(())
}

/// Records all but the herd's own animals.
fn begin_step<'a>(
    state: &'a mut HerdState,
    visitors: &[Visitor],
    dt_s: f32,
    pool: &Pool,
) -> Option<GridRecorder<'a>> {
    if !state.config.uses_herd_behaviour {
        return None;
    }
    let members = &state.members;
    let visitors = if state.flight.is_some() || members.len() == 0 {
        &[]
    } else {
        visitors
    };
    let grid = state
        .simulation
        .begin_step(members.len(), visitors.len() as u32, dt_s);
    members.vacancies.keys().for_each(|&id| grid.absent(id));
    pool.for_each_mut(&RECORD_VISITORS, visitors, |first, visitors| {
        for ((motion, length_m), index) in visitors.iter().zip(first as u32..) {
            grid.visitor(index, motion, *length_m);
        }
    });
    Some(grid)
}
