//! From a wanted velocity to movement. An animal only ever moves along its heading, and turns only
//! while it steps, so nothing slides.

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion,
    agent::Activity,
    fear,
    math::{at_least, at_most, within},
    senses::Senses,
};

/// A horse's limits; other breeds scale them.
const ACCELERATION_MPS2: f32 = 4.0;
const BRAKING_MPS2: f32 = 10.0;
pub(crate) const GRIP_MPS2: f32 = 10.0;
const FASTEST_TURN_RAD_PER_S: f32 = 2.0;
const SWING_RAD_PER_S2: f32 = 5.0;
/// The tightest turning circle's radius, in body lengths.
const PIVOT_RADIUS: f32 = 0.08;
/// The share of walking speed at which it shuffles round when its way is blocked.
const SHUFFLE: f32 = 0.2;
/// How quickly it corrects its course, leans into a turn, and eases to a speed.
const STEERING_PER_S: f32 = 3.5;
const LEANING_PER_S: f32 = 9.0;
const EASING_PER_S: f32 = 4.0;
/// A standing animal steps aside when it is crowded by this much, and stops again at the second.
const TOLERATED_CROWDING: f32 = 0.7;
const COMFORTABLE_CROWDING: f32 = 0.3;
/// It starts to bend away from an obstacle this long before it would reach it.
const WARINESS_S: f32 = 0.8;

/// A unit course in the animal's own frame (x ahead), and a speed along it.
#[derive(Clone, Copy)]
struct Intent {
    course: Vec2,
    speed_mps: f32,
}

/// Sets an animal's speed and rate of turn so as to make for `wanted_mps`, round its neighbours and
/// obstacles. `dt_s` is the time until it next does so.
#[inline]
pub(crate) fn steer(
    animal: &mut Agent,
    motion: &mut Motion,
    breed: &Breed,
    senses: &Senses,
    wanted_mps: Vec2,
    dt_s: f32,
) {
    let length_m = breed.length_m() * motion.size;
    let walk_mps = breed.speed_mps(Gait::Walk);
    let room_m = animal.lookout.nearest.distance_m - 0.5 * length_m;
    let tolerated = if motion.speed_mps > 0.0 {
        COMFORTABLE_CROWDING
    } else {
        TOLERATED_CROWDING
    };
    let crowded = senses.crowding.length_squared() > tolerated * tolerated;
    // Below this it is not worth lifting a hoof.
    let content = wanted_mps.length_squared() < (0.25 * walk_mps) * (0.25 * walk_mps);
    if content & !crowded & (room_m > -0.25 * length_m) & (motion.speed_mps == 0.0) {
        motion.gait = standing_gait(animal);
        return;
    }

    let heading = motion.heading;
    let to_own_frame = |vector: Vec2| Vec2::new(heading.dot(vector), heading.perp_dot(vector));
    let mut intent = if content {
        Intent {
            course: (senses.crowding + 0.5 * Vec2::X).normalize_or(Vec2::X),
            speed_mps: if crowded { 0.6 * walk_mps } else { 0.0 },
        }
    } else {
        keep_apart(to_own_frame(wanted_mps), walk_mps, senses)
    };
    let (mut blocked, mut safe_mps) = (senses.blocked, senses.safe_speed_mps);
    if room_m < length_m + WARINESS_S * motion.speed_mps {
        let away = to_own_frame(animal.lookout.nearest.away);
        intent = avoid_obstacle(intent, away, room_m, length_m, motion.speed_mps, breed);
        if room_m > -0.25 * length_m {
            safe_mps = at_most(
                safe_mps,
                2.0 * room_m / within(-away.x, 0.05, 1.0)
                    + 2.0 * walk_mps * (0.2 + away.x).max(0.0),
            );
        }
        if room_m < 0.25 * length_m {
            blocked = blocked.with_wall(away);
        }
    }
    let (course, speed_mps) = match blocked.nearest_way(intent.course, animal.turn_rad_per_s) {
        // A long detour is taken at a walk.
        Some(way) => (
            way,
            at_most(
                intent.speed_mps,
                walk_mps + intent.speed_mps * within(1.5 * way.dot(intent.course), 0.0, 1.0),
            ),
        ),
        None => (Vec2::X, 0.0),
    };

    // It slows for a sharp turn and for whatever is ahead, but keeps enough speed to turn.
    let straightness = within(0.1 + course.x, 0.0, 1.0);
    let limit_mps = at_least(
        at_most(0.4 * walk_mps + speed_mps * straightness, safe_mps),
        SHUFFLE * walk_mps,
    );
    motion.speed_mps = ease_speed(motion.speed_mps, at_most(speed_mps, limit_mps), breed, dt_s);
    motion.gait = breed
        .gait_at(motion.speed_mps, motion.gait)
        .unwrap_or(standing_gait(animal));

    let pivot_limit = at_most(
        motion.speed_mps / (PIVOT_RADIUS * length_m),
        FASTEST_TURN_RAD_PER_S,
    );
    let grip_limit = GRIP_MPS2 * breed.vigour() / at_least(motion.speed_mps, walk_mps);
    animal.turn_rad_per_s = ease_turn(
        animal.turn_rad_per_s,
        course,
        at_most(pivot_limit, grip_limit),
        dt_s,
    );
}

/// Carries an animal on at its speed and rate of turn.
#[inline]
pub(crate) fn travel(animal: &mut Agent, motion: &mut Motion, dt_s: f32) {
    let heading = motion.heading;
    let distance_m = at_most(
        motion.speed_mps * dt_s,
        animal.lookout.longest_stride_m(heading),
    );
    let travel = heading * distance_m + animal.carry_m;
    let position = motion.position + travel;
    animal.carry_m = travel - (position - motion.position);
    animal.lookout.moved(heading, distance_m);
    motion.position = position;
    if animal.turn_rad_per_s != 0.0 {
        motion.heading =
            (heading + heading.perp() * (animal.turn_rad_per_s * dt_s)).normalize_or(Vec2::Y);
    }
}

#[inline]
pub(crate) fn standing_gait(animal: &Agent) -> Gait {
    if animal.fear > fear::ALERT {
        Gait::Alert
    } else if animal.activity == Activity::Graze {
        Gait::Graze
    } else {
        Gait::Idle
    }
}

/// Bends a course away from those alongside.
#[inline]
fn keep_apart(wanted_mps: Vec2, walk_mps: f32, senses: &Senses) -> Intent {
    let speed_mps = wanted_mps.length();
    // At speed a small angle makes room quickly.
    let sidestep_mps = 0.1 * speed_mps + 0.6 * at_most(speed_mps, walk_mps);
    Intent {
        course: (wanted_mps + Vec2::Y * (sidestep_mps * senses.crowding.y)).normalize_or(Vec2::X),
        speed_mps,
    }
}

/// Bends a course along an obstacle's edge, more the nearer it is.
fn avoid_obstacle(
    intent: Intent,
    away: Vec2,
    room_m: f32,
    length_m: f32,
    speed_mps: f32,
    breed: &Breed,
) -> Intent {
    if room_m < -0.25 * length_m {
        let deep = room_m < -2.0 * length_m;
        return Intent {
            course: away.normalize_or(Vec2::X),
            speed_mps: breed.speed_mps(if deep { Gait::Canter } else { Gait::Walk }),
        };
    }
    let nearness = within(
        1.2 - 1.2 * room_m / (length_m + WARINESS_S * speed_mps),
        0.0,
        1.0,
    );
    let into = at_least(-intent.course.dot(away), 0.0);
    // The side that it already faces counts most, so that it does not dither.
    let side = away.perp().dot(intent.course + 1.5 * Vec2::X);
    let edge = if side < 0.0 {
        -away.perp()
    } else {
        away.perp()
    };
    let push = within(0.5 - room_m / length_m, 0.0, 1.0);
    Intent {
        course: (intent.course + (away + edge) * (into * nearness) + away * push)
            .normalize_or(Vec2::X),
        ..intent
    }
}

#[inline]
fn ease_speed(speed_mps: f32, target_mps: f32, breed: &Breed, dt_s: f32) -> f32 {
    let gap = target_mps - speed_mps;
    let gain = at_most(gap * EASING_PER_S, ACCELERATION_MPS2 * breed.vigour());
    // Easing alone would never quite stop.
    let loss = at_most(
        0.5 - 2.0 * gap * EASING_PER_S,
        BRAKING_MPS2 * breed.vigour(),
    );
    if gap > 0.0 {
        at_most(speed_mps + gain * dt_s, target_mps)
    } else {
        at_least(speed_mps - loss * dt_s, target_mps)
    }
}

#[inline]
fn ease_turn(rad_per_s: f32, course: Vec2, limit_rad_per_s: f32, dt_s: f32) -> f32 {
    /// A rate that fell for ever would become subnormal, which some processors are slow with.
    const STRAIGHT_RAD_PER_S: f32 = 1e-4;
    // For a course behind it, the turn that it has begun breaks the tie.
    let about = if course.y + 0.5 * rad_per_s < 0.0 {
        -1.0
    } else {
        1.0
    };
    let error = if course.x > 0.0 { course.y } else { about };
    let wanted = within(error * STEERING_PER_S, -limit_rad_per_s, limit_rad_per_s);
    let change = (wanted - rad_per_s) * at_most(LEANING_PER_S * dt_s, 1.0);
    let eased = rad_per_s + within(change, -SWING_RAD_PER_S2 * dt_s, SWING_RAD_PER_S2 * dt_s);
    let eased = within(eased, -limit_rad_per_s, limit_rad_per_s);
    if eased.abs() < STRAIGHT_RAD_PER_S {
        0.0
    } else {
        eased
    }
}
