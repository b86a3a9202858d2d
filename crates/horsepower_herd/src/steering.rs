//! Steering: turns a wanted velocity into speed, heading and gait, avoiding neighbours and
//! obstacles.
//!
//! An animal moves only along its heading, and turns only while it moves, so its feet do not slide.

use glam::Vec2;

use crate::{
    Agent, Breed, Gait, Motion,
    agent::Activity,
    fear,
    math::{at_least, at_most, within},
    perception::Perception,
};

/// A horse's limits; other breeds scale them.
const ACCELERATION_MPS2: f32 = 4.0;
const BRAKING_MPS2: f32 = 10.0;
pub(crate) const GRIP_MPS2: f32 = 10.0;
const FASTEST_TURN_RAD_PER_S: f32 = 2.0;
const TURN_ACCELERATION_RAD_PER_S2: f32 = 5.0;
/// The tightest turning circle's radius, in body lengths.
const PIVOT_RADIUS: f32 = 0.08;
/// When its way is blocked, it keeps this share of walking speed so that it can turn.
const BLOCKED_SPEED_SHARE: f32 = 0.2;
/// The response rates of its heading, its rate of turn and its speed.
const STEERING_PER_S: f32 = 3.5;
const TURN_EASING_PER_S: f32 = 9.0;
const SPEED_EASING_PER_S: f32 = 4.0;
/// A standing animal steps aside above the first level of crowding, and stops below the second.
const TOLERATED_CROWDING: f32 = 0.7;
const COMFORTABLE_CROWDING: f32 = 0.3;
/// It starts to steer round an obstacle this long before it would reach it.
const OBSTACLE_HORIZON_S: f32 = 0.8;

/// A unit direction in the animal's own frame (x ahead), and a speed along it.
#[derive(Clone, Copy)]
struct Intent {
    course: Vec2,
    speed_mps: f32,
}

/// Moves an animal's speed and rate of turn towards `wanted_mps`, avoiding neighbours and
/// obstacles. `dt_s` is the time until the next call.
#[inline]
pub(crate) fn steer(
    agent: &mut Agent,
    motion: &mut Motion,
    breed: &Breed,
    perception: &Perception,
    wanted_mps: Vec2,
    dt_s: f32,
) {
    let length_m = breed.length_m() * motion.size;
    let walk_mps = breed.speed_mps(Gait::Walk);
    let room_m = agent.obstacles.nearest.distance_m - 0.5 * length_m;
    let tolerated = if motion.speed_mps > 0.0 {
        COMFORTABLE_CROWDING
    } else {
        TOLERATED_CROWDING
    };
    let crowded = perception.crowding.length_squared() > tolerated * tolerated;
    // A wanted speed this low counts as standing still.
    let wants_to_stand = wanted_mps.length_squared() < (0.25 * walk_mps) * (0.25 * walk_mps);
    if wants_to_stand & !crowded & (room_m > -0.25 * length_m) & (motion.speed_mps == 0.0) {
        motion.gait = standing_gait(agent);
        return;
    }

    let heading = motion.heading;
    let to_own_frame = |vector: Vec2| Vec2::new(heading.dot(vector), heading.perp_dot(vector));
    let mut intent = if wants_to_stand {
        Intent {
            course: (perception.crowding + 0.5 * Vec2::X).normalize_or(Vec2::X),
            speed_mps: if crowded { 0.6 * walk_mps } else { 0.0 },
        }
    } else {
        separate(to_own_frame(wanted_mps), walk_mps, perception)
    };
    let (mut blocked, mut safe_mps) = (perception.blocked, perception.safe_speed_mps);
    if room_m < length_m + OBSTACLE_HORIZON_S * motion.speed_mps {
        let away = to_own_frame(agent.obstacles.nearest.away);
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
    let (course, speed_mps) = match blocked.nearest_open(intent.course, agent.turn_rad_per_s) {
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
        BLOCKED_SPEED_SHARE * walk_mps,
    );
    motion.speed_mps = ease_speed(motion.speed_mps, at_most(speed_mps, limit_mps), breed, dt_s);
    motion.gait = breed
        .gait_at(motion.speed_mps, motion.gait)
        .unwrap_or(standing_gait(agent));

    let pivot_limit = at_most(
        motion.speed_mps / (PIVOT_RADIUS * length_m),
        FASTEST_TURN_RAD_PER_S,
    );
    let grip_limit = GRIP_MPS2 * breed.speed_scale() / at_least(motion.speed_mps, walk_mps);
    agent.turn_rad_per_s = ease_turn(
        agent.turn_rad_per_s,
        course,
        at_most(pivot_limit, grip_limit),
        dt_s,
    );
}

/// Moves and turns an animal at its current speed and rate of turn.
#[inline]
pub(crate) fn integrate(agent: &mut Agent, motion: &mut Motion, dt_s: f32) {
    let heading = motion.heading;
    let distance_m = at_most(
        motion.speed_mps * dt_s,
        agent.obstacles.max_travel_m(heading),
    );
    let travel = heading * distance_m + agent.carry_m;
    let position = motion.position + travel;
    agent.carry_m = travel - (position - motion.position);
    agent.obstacles.record_travel(heading, distance_m);
    motion.position = position;
    if agent.turn_rad_per_s != 0.0 {
        motion.heading =
            (heading + heading.perp() * (agent.turn_rad_per_s * dt_s)).normalize_or(Vec2::Y);
    }
}

#[inline]
pub(crate) fn standing_gait(agent: &Agent) -> Gait {
    if agent.fear > fear::ALERT_ABOVE {
        Gait::Alert
    } else if agent.activity == Activity::Graze {
        Gait::Graze
    } else {
        Gait::Idle
    }
}

/// Separation: turns the wanted direction away from neighbours alongside.
#[inline]
fn separate(wanted_mps: Vec2, walk_mps: f32, perception: &Perception) -> Intent {
    let speed_mps = wanted_mps.length();
    // At speed a small angle makes room quickly.
    let sidestep_mps = 0.1 * speed_mps + 0.6 * at_most(speed_mps, walk_mps);
    Intent {
        course: (wanted_mps + Vec2::Y * (sidestep_mps * perception.crowding.y))
            .normalize_or(Vec2::X),
        speed_mps,
    }
}

/// Turns a direction to follow an obstacle's edge, more strongly the nearer the edge is.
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
        1.2 - 1.2 * room_m / (length_m + OBSTACLE_HORIZON_S * speed_mps),
        0.0,
        1.0,
    );
    let into = at_least(-intent.course.dot(away), 0.0);
    // Prefers the side that it already faces, so that it does not oscillate.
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
    let gain = at_most(
        gap * SPEED_EASING_PER_S,
        ACCELERATION_MPS2 * breed.speed_scale(),
    );
    // Easing alone would never quite stop.
    let loss = at_most(
        0.5 - 2.0 * gap * SPEED_EASING_PER_S,
        BRAKING_MPS2 * breed.speed_scale(),
    );
    if gap > 0.0 {
        at_most(speed_mps + gain * dt_s, target_mps)
    } else {
        at_least(speed_mps - loss * dt_s, target_mps)
    }
}

#[inline]
fn ease_turn(rad_per_s: f32, course: Vec2, limit_rad_per_s: f32, dt_s: f32) -> f32 {
    /// Rates below this become zero. Otherwise they would decay to subnormals, which are slow on
    /// some processors.
    const STRAIGHT_RAD_PER_S: f32 = 1e-4;
    // If the target is behind, a turn already under way decides the side.
    let about = if course.y + 0.5 * rad_per_s < 0.0 {
        -1.0
    } else {
        1.0
    };
    let error = if course.x > 0.0 { course.y } else { about };
    let wanted = within(error * STEERING_PER_S, -limit_rad_per_s, limit_rad_per_s);
    let change = (wanted - rad_per_s) * at_most(TURN_EASING_PER_S * dt_s, 1.0);
    let eased = rad_per_s
        + within(
            change,
            -TURN_ACCELERATION_RAD_PER_S2 * dt_s,
            TURN_ACCELERATION_RAD_PER_S2 * dt_s,
        );
    let eased = within(eased, -limit_rad_per_s, limit_rad_per_s);
    if eased.abs() < STRAIGHT_RAD_PER_S {
        0.0
    } else {
        eased
    }
}
