//! An animal as it would be found in a herd that has long been running.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::{
    Animal, Breed, Gait, Motion,
    animal::Activity,
    band::Band,
    body,
    herd::Setting,
    land::Lookout,
    pasture::{BANDS_PER_PASTURE, Home, WAYPOINTS, step_clear},
    random::{Dice, Topic, direction, evenly},
    routine::{GRAZE_S, Routine},
};

/// The share of bands that are on the trail when the herd has settled.
const TRAVELLING_SHARE: f32 = 0.29;
/// The share of resting animals that are taking a few steps.
const WANDERING_SHARE: f32 = 0.2;
/// Every third member may be a foal, of the member before it.
const FOAL_CHANCE: f32 = 0.45;

pub(crate) fn spawn(setting: &Setting, id: u32, species: u8, breed: &Breed) -> (Animal, Motion) {
    let band = Band::of(setting.seed, id);
    let home = setting.home(band.index);
    let rank = id - band.leader;
    let mut dice = Dice::new(setting.seed, Topic::Animal, id);
    let is_foal = rank % 3 == 2 && dice.chance(FOAL_CHANCE);
    let size = dice.within(if is_foal { 0.56..0.7 } else { 0.92..1.08 });

    // The whole band draws the same numbers from these.
    let mut band_dice = Dice::new(setting.seed, Topic::Band, band.index);
    let travelling = evenly(band.index) < TRAVELLING_SHARE;
    let (position, heading) = if travelling {
        place_on_trail(setting, &home, breed, rank, &mut dice)
    } else {
        place_at_rest(&home, breed, rank, &mut band_dice)
    };
    let position = step_clear(position, 0.6 * breed.length_m(), setting);
    let mut motion = Motion {
        position,
        heading,
        size,
        ..Motion::default()
    };
    let mut animal = Animal {
        id,
        guide_offset: if is_foal { 1 } else { rank as u8 },
        band_size: band.size as u8,
        species,
        is_foal,
        activity: if dice.chance(0.8) {
            Activity::Graze
        } else {
            Activity::Idle
        },
        pace: Gait::Walk,
        waypoint: (lap_share(&home) * f32::from(WAYPOINTS)) as u8 + 2,
        waypoints_left: 0,
        fear: 0.0,
        patience_s: dice.within(GRAZE_S) * dice.unit(),
        rest_s: 0.0,
        goal: Vec2::ZERO,
        turn_rad_per_s: 0.0,
        lookout: Lookout::new(setting, position),
        carry_m: Vec2::ZERO,
        dice,
    };
    let mut routine = Routine {
        animal: &mut animal,
        motion: &motion,
        breed,
        setting,
    };
    routine.draw_rest();
    if travelling {
        let to_home =
            home.pasture.waypoint_near(home.spot) + 2 * WAYPOINTS - routine.animal.waypoint;
        routine.animal.waypoints_left = 1 + (to_home - 3) % WAYPOINTS;
        routine.next_waypoint();
        animal.activity = if rank == 0 {
            Activity::Travel
        } else {
            Activity::Follow
        };
        if rank > 0 {
            animal.goal = Vec2::ZERO;
        }
        motion.gait = animal.pace;
        motion.speed_mps = breed.speed_mps(animal.pace);
    } else {
        animal.rest_s *= animal.dice.unit();
        motion.gait = body::standing_gait(&animal);
        if animal.dice.chance(WANDERING_SHARE) {
            animal.activity = Activity::Wander;
            animal.goal = position + heading * breed.length_m() * animal.dice.within(0.4..1.0);
            motion.gait = Gait::Walk;
            motion.speed_mps = 0.7 * breed.speed_mps(Gait::Walk);
        }
    }
    (animal, motion)
}

/// How far round the trail a band is found. Neighbours in order are never both travelling.
fn lap_share(home: &Home) -> f32 {
    let laps = home.order / BANDS_PER_PASTURE;
    ((home.order % BANDS_PER_PASTURE) as f32 + evenly(laps)) / BANDS_PER_PASTURE as f32
}

/// Three abreast behind the leader, so that a foal is beside its mother.
fn place_on_trail(
    setting: &Setting,
    home: &Home,
    breed: &Breed,
    rank: u32,
    dice: &mut Dice,
) -> (Vec2, Vec2) {
    let (row, file) = match rank {
        0 => (0.0, 0.0),
        _ => (rank.div_ceil(3) as f32, ((rank - 1) % 3) as f32 - 1.0),
    };
    let behind_m = breed.length_m() * (1.3 * row + dice.within(-0.15..0.15));
    let turns = lap_share(home) - behind_m / (TAU * home.pasture.bend_m());
    let point = home.pasture.trail(turns, setting);
    let heading = (home.pasture.trail(turns + 0.02, setting) - point).normalize_or(Vec2::Y);
    (
        point + heading.perp() * (0.6 * file * breed.length_m()),
        heading,
    )
}

/// Loose rows about the leader, most facing one way.
fn place_at_rest(home: &Home, breed: &Breed, rank: u32, band_dice: &mut Dice) -> (Vec2, Vec2) {
    /// Rows are a body length apart and files half that; the leader takes the middle.
    const PLACES: [(f32, f32); 11] = [
        (0.0, 0.0),
        (0.15, 0.68),
        (-0.1, 1.3),
        (-0.15, -0.7),
        (1.1, -0.35),
        (1.15, 0.35),
        (0.1, -1.4),
        (-1.1, 0.4),
        (-1.15, -0.3),
        (1.0, -1.1),
        (-1.1, 1.15),
    ];
    let facing = direction(band_dice.within(0.0..TAU));
    let mut dice = Dice::new(band_dice.state().into(), Topic::Animal, rank);
    let place = Vec2::from(PLACES[rank as usize]) + 0.08 * dice.in_disc();
    let about_face = if dice.chance(0.25) { -1.0 } else { 1.0 };
    let heading = facing.rotate(direction(dice.within(-0.5..0.5))) * about_face;
    (home.spot + facing.rotate(place) * breed.length_m(), heading)
}
