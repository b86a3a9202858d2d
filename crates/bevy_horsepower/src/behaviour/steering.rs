//! Runs one step of the herd on the pool: the neighbour grid, and then each animal.

use std::ops::Range;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bytemuck::TransparentWrapper;
use horsepower_herd::{Executor, Threat};
use horsepower_pool::{Pool, Stage};

use super::fear::FearSource;
use super::steering_lod::Viewpoints;
use crate::core::{
    AgentState, CrowdPool, CrowdSettings, FrameTimings, Movement, Tables, Terrain, column,
};
use crate::population::HerdState;

/// Runs the herd's loops on the pool, since the herd knows nothing of threads.
struct PoolExecutor<'a>(&'a Pool, &'a Stage);

impl Executor for PoolExecutor<'_> {
    fn for_each(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        self.0.for_each(self.1, count, job);
    }
}

pub(super) fn steer(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    mut state: ResMut<HerdState>,
    pool: Res<CrowdPool>,
    terrain: Res<Terrain>,
    time: Res<Time>,
    sources: Query<(&FearSource, &GlobalTransform)>,
    mut animals: Query<(&mut AgentState, &mut Movement)>,
    mut threats: Local<Vec<Threat>>,
    settings: Res<CrowdSettings>,
    viewpoints: Res<Viewpoints>,
) -> Result {
    static GRID: Stage = Stage::new("grid");
    static HERD: Stage = Stage::new("herd");
    let _timer = timings.herd.time("steer");

    threats.clear();
    threats.extend(
        sources
            .iter()
            .filter_map(|(source, transform)| source.threat(transform.translation(), &terrain)),
    );

    let tables: Tables<_> = (animals.contiguous_iter()?)
        .map(|(agents, movements)| {
            (
                AgentState::peel_slice(agents),
                Movement::peel_slice(movements),
            )
        })
        .collect();
    state.herd.rebuild_grid(
        &PoolExecutor(&pool, &GRID),
        tables.iter().copied(),
        time.delta_secs(),
    );
    drop(tables);

    let (herd, terrain, threats) = (&state.herd, &*terrain, &threats[..]);
    for (agents, movements) in animals.contiguous_iter_mut()? {
        let table = (
            AgentState::peel_slice_mut(column(agents)),
            Movement::peel_slice_mut(column(movements)),
        );
        pool.for_each_mut(&HERD, table, |_, (agents, motions)| {
            match settings.attention_m {
                None => herd.advance(agents, motions, terrain, threats),
                Some(attention_m) => {
                    herd.advance_with_lod(agents, motions, terrain, threats, |_, motion| {
                        viewpoints.steering_interval(motion.position, attention_m)
                    })
                }
            }
        });
    }
    Ok(())
}
