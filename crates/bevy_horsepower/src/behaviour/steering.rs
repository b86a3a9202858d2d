//! The second part of a step: each animal decides and moves, on the pool.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bytemuck::TransparentWrapper;
use horsepower_herd::{Agent, Motion, Threat};
use horsepower_pool::Stage;

use super::fear::FearSource;
use super::fear_wave::FearWave;
use super::steering_lod::Viewpoints;
use crate::core::{
    AgentState, Animal, AnimalInfo, CrowdPool, CrowdSettings, FrameTimings, Movement, Steered,
    SyncFromTransform, Terrain, column,
};
use crate::population::{HerdState, Herds};

pub(super) fn steer(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    mut herds: ResMut<Herds>,
    mut animals: Query<
        (
            &mut AgentState,
            &mut Movement,
            &AnimalInfo,
            Option<&Steered>,
        ),
        (With<Animal>, Without<SyncFromTransform>),
    >,
    mut threats: Local<Vec<Vec<Threat>>>,
    sources: Query<(&FearSource, &GlobalTransform)>,
    waves: Query<(&FearWave, &GlobalTransform)>,
    pool: Res<CrowdPool>,
    terrain: Res<Terrain>,
    settings: Res<CrowdSettings>,
    viewpoints: Res<Viewpoints>,
) -> Result {
    static HERD: Stage = Stage::new("steer");
    let _timer = timings.herd.time("steer");
    threats.resize_with(herds.slots.len(), Vec::new);
    for state in herds.iter_mut() {
        let rings = (waves.iter()).flat_map(|(wave, place)| wave.rings(place.translation().xz()));
        state.simulation.set_waves(rings);
        let height_m = (state.flight.as_ref()).map_or(0.0, |flight| {
            flight.heights_m.start.midpoint(flight.heights_m.end)
        });
        let threats = &mut threats[usize::from(state.slot)];
        threats.clear();
        threats.extend(sources.iter().filter_map(|(source, transform)| {
            source.threat(transform.translation() - Vec3::Y * height_m, &terrain)
        }));
    }

    let advance = |state: &HerdState,
                   agents: &mut [Agent],
                   motions: &mut [Motion],
                   orders: Option<&[Steered]>| {
        let (herd, land) = (&state.simulation, state.land(&terrain));
        let threats = &threats[usize::from(state.slot)];
        if state.must_replan {
            agents.iter_mut().for_each(|agent| herd.replan(agent));
        }
        match (orders, settings.attention_m) {
            (Some(orders), _) => {
                for ((agent, motion), order) in agents.iter_mut().zip(motions).zip(orders) {
                    herd.steer(agent, motion, &land, order.0);
                }
            }
            (None, None) => herd.advance(agents, motions, &land, threats),
            (None, Some(attention_m)) => {
                herd.advance_with_lod(agents, motions, &land, threats, |_, motion| {
                    viewpoints.steering_interval(motion.position, attention_m)
                })
            }
        }
    };
    for (agents, movements, infos, orders) in animals.contiguous_iter_mut()? {
        let table = (
            AgentState::peel_slice_mut(column(agents)),
            Movement::peel_slice_mut(column(movements)),
            infos,
        );
        pool.for_each_mut(&HERD, table, |first, (agents, motions, infos)| {
            // Herds share tables, and their animals lie in runs.
            let mut rows = 0..0;
            for run in infos.chunk_by(|a, b| a.herd == b.herd) {
                rows = rows.end..rows.end + run.len();
                if let Some(state) = herds
                    .get(run[0].herd)
                    .filter(|state| state.config.uses_herd_behaviour)
                {
                    let orders = orders.map(|orders| &orders[first..][rows.clone()]);
                    advance(
                        state,
                        &mut agents[rows.clone()],
                        &mut motions[rows.clone()],
                        orders,
                    );
                }
            }
        });
    }
    herds.iter_mut().for_each(|state| state.must_replan = false);
    Ok(())
}
