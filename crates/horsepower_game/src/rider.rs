//! The movement of the player's horse. It responds much faster than a wild one, because players
//! notice any lag.

use glam::Vec2;
use horsepower_herd::{Breed, Gait, Land, Motion};

use crate::math::negative_part;
use crate::{
    input::Input,
    level::{Level, WithGateShut},
    tick::TICK_S,
};

/// The size of the rider's horse, where an average one is 1.
pub(crate) const SIZE: f32 = 1.05;
const CANTER_MPS: f32 = 6.2;
pub(crate) const GALLOP_MPS: f32 = 11.0;
const WADING_MPS: f32 = 3.5;
/// Close behind marked horses it drops to a trot by itself, so that holding one key drives a band
/// and does not split it.
const DRIVING_MPS: f32 = 3.5;
/// It starts to slow at the first distance, and is at driving speed by the second.
const EASES_FROM_M: f32 = 11.0;
const EASED_BY_M: f32 = 7.5;
const ACCELERATION_MPS2: f32 = 11.0;
const BRAKING_MPS2: f32 = 16.0;
/// Turning rates when standing and at the gallop.
const STANDING_TURN_RAD_PER_S: f32 = 5.0;
const GALLOP_TURN_RAD_PER_S: f32 = 2.6;
/// The rate of turn for each unit of heading error.
const STEERING_PER_S: f32 = 9.0;
/// The middle of its body keeps this far from fences and obstacles.
const RADIUS_M: f32 = 0.9;

/// Moves the rider by one tick. `horses` are the marked ones that are still loose.
pub(crate) fn ride_in_field(
    rider: &mut Motion,
    input: Input,
    horses: impl Iterator<Item = Vec2>,
    level: &Level,
) {
    let full_mps = if level.is_in_ford(rider.position) {
        WADING_MPS
    } else if input.sprint {
        GALLOP_MPS
    } else {
        cruise_speed_mps(rider, horses)
    };
    ride(rider, input.direction, full_mps, &WithGateShut(level));
}

/// Moves the rider by one tick, at up to `full_mps`.
pub(crate) fn ride(rider: &mut Motion, direction: Vec2, full_mps: f32, land: &impl Land) {
    let (course, throttle) = direction.normalize_and_length();
    let mut target_mps = 0.0;
    if throttle > 0.0 {
        let course = along_edges(course, rider, land);
        let straightness = 0.6 + 0.4 * course.normalize_or_zero().dot(rider.heading);
        target_mps = full_mps * throttle.min(1.0) * straightness * course.length();
        turn(rider, course.normalize_or(rider.heading));
    }
    let change_mps = target_mps - rider.speed_mps;
    rider.speed_mps += change_mps.clamp(-BRAKING_MPS2 * TICK_S, ACCELERATION_MPS2 * TICK_S);

    let mut position = rider.position + rider.heading * (rider.speed_mps * TICK_S);
    // In a corner, leaving one edge may mean entering the other.
    for _ in 0..3 {
        let edge = land.clearance(position);
        position += edge.away * (RADIUS_M - edge.distance_m).max(0.0);
    }
    if land.clearance(position).distance_m < 0.9 * RADIUS_M {
        position = rider.position;
    }
    // Against an edge, the speed is what was really covered, so that it never runs on the spot.
    if land.clearance(position).distance_m < 1.01 * RADIUS_M {
        rider.speed_mps = rider
            .speed_mps
            .min(position.distance(rider.position) / TICK_S);
    }
    rider.position = position;
    rider.gait = Breed::HORSE
        .gait_at(rider.speed_mps, rider.gait)
        .unwrap_or(Gait::Idle);
}

/// Removes the part of a direction that leads into an edge, more of it the nearer the edge is.
fn along_edges(course: Vec2, rider: &Motion, land: &impl Land) -> Vec2 {
    let edge = land.clearance(rider.position);
    let room_m = edge.distance_m - RADIUS_M - 0.3;
    let nearness = (1.0 - room_m / (0.6 + 0.25 * rider.speed_mps)).clamp(0.0, 1.0);
    course - edge.away * (negative_part(course.dot(edge.away)) * nearness)
}

fn cruise_speed_mps(rider: &Motion, horses: impl Iterator<Item = Vec2>) -> f32 {
    /// The cosine of the angle within which a horse counts as ahead.
    const AHEAD: f32 = 0.7;
    let nearest_m = horses
        .map(|horse| (horse - rider.position).normalize_and_length())
        .filter(|(way, _)| way.dot(rider.heading) > AHEAD)
        .fold(EASES_FROM_M, |nearest_m, (_, distance_m)| {
            nearest_m.min(distance_m)
        });
    let speed_share = ((nearest_m - EASED_BY_M) / (EASES_FROM_M - EASED_BY_M)).max(0.0);
    DRIVING_MPS + (CANTER_MPS - DRIVING_MPS) * speed_share
}

fn turn(rider: &mut Motion, course: Vec2) {
    let heading = rider.heading;
    let aside = heading.perp_dot(course);
    let error = if heading.dot(course) > 0.0 {
        aside
    } else {
        aside.signum()
    };
    let limit = STANDING_TURN_RAD_PER_S
        + (GALLOP_TURN_RAD_PER_S - STANDING_TURN_RAD_PER_S) * rider.speed_mps / GALLOP_MPS;
    let rate = (error * STEERING_PER_S).clamp(-limit, limit);
    rider.heading = (heading + heading.perp() * (rate * TICK_S)).normalize();
}
