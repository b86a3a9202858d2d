//! An animal as it would be found in a herd that has long been running.

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion,
    agent::Activity,
    band::{Band, Member},
    body,
    home::Home,
    land::Lookout,
    random::{Dice, Topic},
    routine::{AMBLE, CLOSED_RANKS, GRAZE_S, LOOK_AHEAD_S, MUSTER_S, REPLAN_S, WANDER_S},
    setting::Setting,
};

/// The shares of resting animals that are taking a few steps, and that stand idle.
const WANDERING_SHARE: f32 = 0.2;
const IDLE_SHARE: f32 = 0.12;
/// The time over which a running band's velocity is measured.
const MOMENT_S: f32 = 0.25;

pub(crate) fn spawn(setting: &Setting, id: u32, species: u8, breed: &Breed) -> (Agent, Motion) {
    let band = Band::of(setting.seed, id);
    let member = Member::of(setting.seed, band, id);
    let home = Home::of(setting, band.index, breed);
    let station = home.station(setting, breed, 0.0);
    let running = station.rest_s == 0.0;
    let length_m = breed.length_m();
    let mut dice = Dice::new(setting.seed, Topic::Agent, id);

    let ranks = if running { CLOSED_RANKS } else { Vec2::ONE };
    let offset = member.from_leader * ranks + 0.12 * dice.in_disc();
    let position = setting.step_clear(
        station.front + station.axis.rotate(offset) * length_m,
        0.6 * length_m,
    );
    let mut motion = Motion {
        position,
        heading: station.axis,
        size: dice.within(if member.is_foal {
            0.56..0.7
        } else {
            0.92..1.08
        }),
        ..Motion::default()
    };
    let mut animal = Agent {
        id,
        rank: (id - band.leader) as u8,
        species,
        is_foal: member.is_foal,
        activity: if dice.chance(IDLE_SHARE) {
            Activity::Idle
        } else {
            Activity::Graze
        },
        fear: 0.0,
        patience_s: dice.within(GRAZE_S) * dice.unit(),
        place: member.from_guide * length_m,
        goal: Vec2::ZERO,
        turn_rad_per_s: 0.0,
        lookout: Lookout::new(setting, position),
        carry_m: Vec2::ZERO,
        dice,
    };

    if running {
        let velocity_mps =
            (home.station(setting, breed, MOMENT_S).front - station.front) / MOMENT_S;
        motion.speed_mps = velocity_mps.length();
        animal.activity = Activity::Follow;
        if animal.rank == 0 {
            (animal.activity, animal.goal) = (Activity::Travel, velocity_mps);
        }
    } else {
        motion.heading = (station.axis + 0.9 * animal.dice.in_disc()).normalize();
        if animal.dice.chance(WANDERING_SHARE) {
            animal.activity = Activity::Wander;
            animal.patience_s = animal.dice.within(WANDER_S);
            animal.goal = position + motion.heading * length_m * animal.dice.within(0.3..0.8);
            motion.speed_mps = AMBLE * breed.speed_mps(Gait::Walk);
        }
    }
    if animal.rank == 0 {
        animal.place = station.axis;
        // Leaders take their decisions in different steps.
        let soonest_s = REPLAN_S * animal.dice.unit();
        animal.patience_s = animal
            .patience_s
            .min(soonest_s.max(station.rest_s - LOOK_AHEAD_S - MUSTER_S));
    }
    motion.gait = breed
        .gait_at(motion.speed_mps, Gait::Walk)
        .unwrap_or(body::standing_gait(&animal));
    (animal, motion)
}
