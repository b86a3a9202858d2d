//! Sets the altitude, pitch and bank of the animals of a herd in [`Flight`].

use std::f32::consts::TAU;

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use horsepower_herd::Agent;
use horsepower_pool::Stage;

use crate::core::{
    AgentState, Altitude, AnimalInfo, CrowdPool, Flight, FrameTimings, Movement, Steered,
    SyncFromTransform, column,
};
use crate::population::Herds;

/// The shares of the range of heights that a band moves through, and that its members are spread over.
const BAND_SHARE: f32 = 0.8;
const MEMBER_SHARE: f32 = 1.0 - BAND_SHARE;
/// A band climbs and dives once in this long, or more slowly if its range is great.
const MIN_PERIOD_S: f32 = 20.0;
const MAX_CLIMB_MPS: f32 = 1.2;
/// It banks as if gravity were this weak, since a true bank is too slight to see at these speeds.
const GRAVITY_MPS2: f32 = 4.5;

/// It depends on nothing that a snapshot leaves out.
fn altitude(flight: &Flight, agent: &Agent, speed_mps: f32, clock_s: f64) -> Altitude {
    let scatter = |id: u32| id.wrapping_mul(0x9e37_79b9) as f32 / u32::MAX as f32;
    let range_m = flight.heights_m.end - flight.heights_m.start;
    let swing_m = 0.5 * BAND_SHARE * range_m;
    let period_s = MIN_PERIOD_S.max(TAU * swing_m.abs() / MAX_CLIMB_MPS);
    let turns = (clock_s / f64::from(period_s)).fract() as f32 + scatter(agent.leader());
    let (rise, climb) = (TAU * turns).sin_cos();
    Altitude {
        height_m: flight.heights_m.start
            + swing_m * (1.0 + rise)
            + MEMBER_SHARE * range_m * scatter(agent.id()),
        pitch_rad: (swing_m * climb * TAU / period_s).atan2(speed_mps.max(2.0 * MAX_CLIMB_MPS)),
        bank_rad: (agent.turn_rad_per_s() * speed_mps).atan2(GRAVITY_MPS2),
    }
}

pub(super) fn fly(
    _main_thread: NonSendMarker,
    mut timings: ResMut<FrameTimings>,
    mut animals: Query<
        (&AgentState, &Movement, &AnimalInfo, &mut Altitude),
        (Without<Steered>, Without<SyncFromTransform>),
    >,
    herds: Res<Herds>,
    pool: Res<CrowdPool>,
) -> Result {
    static FLY: Stage = Stage::new("fly");
    for (agents, movements, infos, altitudes) in animals.contiguous_iter_mut()? {
        let _timer = timings.herd.time("fly");
        let table = (agents, movements, infos, column(altitudes));
        pool.for_each_mut(&FLY, table, |_, (agents, movements, infos, altitudes)| {
            for (((agent, movement), info), out) in
                agents.iter().zip(movements).zip(infos).zip(altitudes)
            {
                if let Some(state) = herds.get(info.herd)
                    && let Some(flight) = &state.flight
                {
                    *out = altitude(
                        flight,
                        &agent.0,
                        movement.speed_mps,
                        state.simulation.clock().seconds,
                    );
                }
            }
        });
    }
    Ok(())
}
