//! Creates an animal in the middle of what it is doing, so that a new herd looks as if it had been there.

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion,
    agent::Activity,
    band::{Band, Member},
    band_home::BandHome,
    environment::Environment,
    obstacle_cache::ObstacleCache,
    rng::{AgentRng, Stream},
    routine::{
        GRAZE_S, LOOK_AHEAD_S, MOVING_FORMATION_SCALE, REPLAN_S, RUN_LEAD_IN_S, WANDER_S,
        WANDER_SPEED_SHARE,
    },
    steering,
};

/// The shares of resting animals that are taking a few steps, and that stand idle.
const WANDERING_SHARE: f32 = 0.2;
const IDLE_SHARE: f32 = 0.12;
/// The time over which a running band's velocity is measured.
const VELOCITY_SAMPLE_S: f32 = 0.25;

pub(crate) fn spawn(
    environment: &Environment,
    id: u32,
    species: u8,
    breed: &Breed,
) -> (Agent, Motion) {
    let band = Band::of(environment.seed, id);
    let member = Member::of(environment.seed, band, id);
    let home = BandHome::new(environment, band.index, breed);
    let scheduled = home.target(environment, breed, 0.0);
    let running = scheduled.rest_s == 0.0;
    let length_m = breed.length_m();
    let mut rng = AgentRng::new(environment.seed, Stream::Agent, id);

    let formation_scale = if running {
        MOVING_FORMATION_SCALE
    } else {
        Vec2::ONE
    };
    let offset = member.from_leader * formation_scale + 0.12 * rng.in_disc();
    let position = environment.clear_of_obstacles(
        scheduled.front + scheduled.axis.rotate(offset) * length_m,
        0.6 * length_m,
    );
    let mut motion = Motion {
        position,
        heading: scheduled.axis,
        size: rng.range(if member.is_foal {
            0.56..0.7
        } else {
            0.92..1.08
        }),
        ..Motion::default()
    };
    let mut agent = Agent {
        id,
        rank: (id - band.leader) as u8,
        species,
        is_foal: member.is_foal,
        activity: if rng.chance(IDLE_SHARE) {
            Activity::Idle
        } else {
            Activity::Graze
        },
        fear: 0.0,
        timer_s: rng.range(GRAZE_S) * rng.next_f32(),
        place: member.from_guide * length_m,
        goal: Vec2::ZERO,
        turn_rad_per_s: 0.0,
        obstacles: ObstacleCache::new(environment, position),
        carry_m: Vec2::ZERO,
        rng,
    };

    if running {
        let velocity_mps = (home.target(environment, breed, VELOCITY_SAMPLE_S).front
            - scheduled.front)
            / VELOCITY_SAMPLE_S;
        motion.speed_mps = velocity_mps.length();
        agent.activity = Activity::Follow;
        if agent.rank == 0 {
            (agent.activity, agent.goal) = (Activity::Travel, velocity_mps);
        }
    } else {
        motion.heading = (scheduled.axis + 0.9 * agent.rng.in_disc()).normalize();
        if agent.rng.chance(WANDERING_SHARE) {
            agent.activity = Activity::Wander;
            agent.timer_s = agent.rng.range(WANDER_S);
            agent.goal = position + motion.heading * length_m * agent.rng.range(0.3..0.8);
            motion.speed_mps = WANDER_SPEED_SHARE * breed.speed_mps(Gait::Walk);
        }
    }
    if agent.rank == 0 {
        agent.place = scheduled.axis;
        // Spreads the leaders' decisions over different steps.
        let soonest_s = REPLAN_S * agent.rng.next_f32();
        agent.timer_s = agent
            .timer_s
            .min(soonest_s.max(scheduled.rest_s - LOOK_AHEAD_S - RUN_LEAD_IN_S));
        if environment.is_circling {
            agent.timer_s = 0.0;
        }
    }
    motion.gait = breed
        .gait_at(motion.speed_mps, Gait::Walk)
        .unwrap_or(steering::standing_gait(&agent));
    (agent, motion)
}
