//! The first part of a step: each herd's neighbour grid, with the other animals that are in its way.

use std::ops::Range;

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

static GRID: Stage = Stage::new("neighbours");

/// Runs the herd's loops on the pool, since the herd knows nothing of threads.
struct PoolExecutor<'a>(&'a Pool);

impl Executor for PoolExecutor<'_> {
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        self.0.for_each(&GRID, count, job);
    }

    fn threads(&self) -> usize {
        self.0.threads()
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
    let _timer = timings.herd.time("neighbours");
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
            &GRID,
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
        state.simulation.sort_grid(&PoolExecutor(&pool));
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
    pool.for_each_mut(&GRID, visitors, |first, visitors| {
        for ((motion, length_m), index) in visitors.iter().zip(first as u32..) {
            grid.visitor(index, motion, *length_m);
        }
    });
    Some(grid)
}
