//! From a wanted velocity to movement. An animal only ever moves along its heading, and turns only
//! while it moves, so nothing slides.

use glam::Vec2;

use crate::{Animal, Breed, Gait, Motion, animal::Activity, breed::within, fear, senses::Senses};

/// A horse's limits; other breeds scale them.
const ACCELERATION_MPS2: f32 = 4.0;
const BRAKING_MPS2: f32 = 9.0;
pub(crate) const GRIP_MPS2: f32 = 9.0;
const FASTEST_TURN_RAD_PER_S: f32 = 2.0;
/// The tightest turning circle's radius, in body lengths.
const PIVOT_RADIUS: f32 = 0.1;
/// The share of walking speed at which it shuffles round when its way is blocked.
const SHUFFLE: f32 = 0.25;
/// How quickly it corrects its course, leans into a turn, and eases to a speed.
const STEERING_PER_S: f32 = 3.0;
const LEANING_PER_S: f32 = 9.0;
const EASING_PER_S: f32 = 4.0;
/// A standing animal steps aside when it is crowded by this much.
const TOLERATED_CROWDING: f32 = 0.75;

/// A course in the animal's own frame (x ahead), and a speed along it.
struct Intent {
    course: Vec2,
    speed_mps: f32,
}

/// Moves an animal by one step towards `wanted_mps`, round its neighbours and obstacles.
#[inline]
pub(crate) fn step(
    animal: &mut Animal,
    motion: &mut Motion,
    breed: &Breed,
    senses: &Senses,
    wanted_mps: Vec2,
    dt_s: f32,
) {
    let heading = motion.heading;
    let to_own_frame = |vector: Vec2| Vec2::new(heading.dot(vector), heading.perp_dot(vector));
    let length_m = breed.length_m() * motion.size;
    let nearest = animal.lookout.nearest;
    let crowded = senses.crowding.length_squared() > TOLERATED_CROWDING * TOLERATED_CROWDING;
    if (wanted_mps == Vec2::ZERO)
        & (motion.speed_mps == 0.0)
        & !crowded
        & (nearest.distance_m > 0.25 * length_m)
    {
        motion.gait = standing_gait(animal);
        return;
    }

    let away = to_own_frame(nearest.away);
    let mut intent = avoid_neighbours(to_own_frame(wanted_mps), crowded, breed, senses);
    let room_m = nearest.distance_m - 0.5 * length_m;
    if room_m < length_m + 0.8 * motion.speed_mps {
        avoid_obstacle(&mut intent, away, room_m, length_m, motion.speed_mps, breed);
    }
    let course = intent.course.normalize_or(Vec2::X);

    // It slows for a sharp turn and for whoever is ahead, but keeps enough speed to turn.
    let walk_mps = breed.speed_mps(Gait::Walk);
    let straightness = within(0.2 + course.x, 0.0, 1.0);
    let shuffle_mps = if course.x < 0.85 {
        SHUFFLE * walk_mps
    } else {
        0.0
    };
    let target_mps = intent
        .speed_mps
        .min(0.6 * walk_mps + intent.speed_mps * straightness)
        .min(senses.safe_speed_mps.max(shuffle_mps));
    let mut speed_mps = ease_speed(motion.speed_mps, target_mps, breed, dt_s);
    if nearest.distance_m > 0.0 {
        // No step reaches the nearest edge, and none is so long that it could cross another.
        let toward = within(-away.x, 0.0, 1.0);
        let stride_m = nearest.distance_m * (0.95 - 0.6 * toward);
        if speed_mps * dt_s > stride_m && (toward > 0.0 || nearest.distance_m > 0.1 * length_m) {
            speed_mps = stride_m / dt_s;
        }
    }

    // With its nose to a wall it may have no speed to turn with, and must turn all the same.
    let pivot_mps = if room_m < 0.0 {
        speed_mps.max(target_mps)
    } else {
        speed_mps
    };
    let limit = (pivot_mps / (PIVOT_RADIUS * length_m))
        .min(GRIP_MPS2 * breed.vigour() / speed_mps.max(walk_mps))
        .min(FASTEST_TURN_RAD_PER_S);
    turn(animal, motion, course, limit, dt_s);

    let distance_m = speed_mps * dt_s;
    let travel = heading * distance_m + animal.carry_m;
    let position = motion.position + travel;
    animal.carry_m = travel - (position - motion.position);
    animal.lookout.moved(heading, distance_m);
    motion.position = position;
    motion.speed_mps = speed_mps;
    motion.gait = breed
        .gait_at(speed_mps, motion.gait)
        .unwrap_or(standing_gait(animal));
}

#[inline]
pub(crate) fn standing_gait(animal: &Animal) -> Gait {
    if animal.fear > fear::ALERT {
        Gait::Alert
    } else if animal.activity == Activity::Graze {
        Gait::Graze
    } else {
        Gait::Idle
    }
}

#[inline]
fn avoid_neighbours(wanted_mps: Vec2, crowded: bool, breed: &Breed, senses: &Senses) -> Intent {
    let walk_mps = breed.speed_mps(Gait::Walk);
    let wanted_speed = wanted_mps.length();
    // Below this it is not worth lifting a hoof.
    if wanted_speed < 0.25 * walk_mps {
        return Intent {
            course: if crowded {
                senses.crowding + 0.5 * Vec2::X
            } else {
                Vec2::X
            },
            speed_mps: if crowded { 0.6 * walk_mps } else { 0.0 },
        };
    }
    // At speed a small angle makes room quickly.
    let keenness = 0.15 + 1.1 * walk_mps / wanted_speed.max(walk_mps);
    let dodge = senses.crowding.y + within(senses.swerve, -1.0, 1.0);
    Intent {
        course: wanted_mps * (1.0 / wanted_speed) + Vec2::Y * (keenness * dodge),
        speed_mps: wanted_speed,
    }
}

/// Bends the course along an obstacle's edge, more the nearer it is.
fn avoid_obstacle(
    intent: &mut Intent,
    away: Vec2,
    room_m: f32,
    length_m: f32,
    speed_mps: f32,
    breed: &Breed,
) {
    let walk_mps = breed.speed_mps(Gait::Walk);
    if room_m < -0.25 * length_m {
        let deep = room_m < -2.0 * length_m;
        intent.course = away;
        intent.speed_mps = breed.speed_mps(if deep { Gait::Canter } else { Gait::Walk });
        return;
    }
    let course = intent.course.normalize_or(Vec2::X);
    let nearness = within(1.2 - 1.2 * room_m / (length_m + 0.8 * speed_mps), 0.0, 1.0);
    let into = (-course.dot(away)).max(0.0);
    // The side that it already faces counts most, so that it does not dither.
    let edge = away.perp() * 1.0_f32.copysign(away.perp().dot(course + 1.5 * Vec2::X));
    let push = within(0.5 - room_m / length_m, 0.0, 1.0);
    intent.course = course + (away + edge) * (into * nearness) + away * push;
    let toward = within(-away.x, 0.05, 1.0);
    intent.speed_mps = intent
        .speed_mps
        .min(0.4 * walk_mps + 2.0 * room_m.max(0.0) / toward);
}

#[inline]
fn ease_speed(speed_mps: f32, target_mps: f32, breed: &Breed, dt_s: f32) -> f32 {
    let gap = target_mps - speed_mps;
    // Easing alone would never quite stop.
    let wanted = if gap > 0.0 {
        gap * EASING_PER_S
    } else {
        2.0 * gap * EASING_PER_S - 0.5
    };
    let rate = within(
        wanted,
        -BRAKING_MPS2 * breed.vigour(),
        ACCELERATION_MPS2 * breed.vigour(),
    );
    speed_mps + within(rate * dt_s, gap.min(0.0), gap.max(0.0))
}

#[inline]
fn turn(animal: &mut Animal, motion: &mut Motion, course: Vec2, limit_rad_per_s: f32, dt_s: f32) {
    // For a course behind it, the turn that it has begun breaks the tie.
    let error = if course.x > 0.0 {
        course.y
    } else {
        1.0_f32.copysign(course.y + 0.5 * animal.turn_rad_per_s)
    };
    let wanted = within(error * STEERING_PER_S, -limit_rad_per_s, limit_rad_per_s);
    let rate =
        animal.turn_rad_per_s + (wanted - animal.turn_rad_per_s) * (LEANING_PER_S * dt_s).min(1.0);
    animal.turn_rad_per_s = within(rate, -limit_rad_per_s, limit_rad_per_s);
    let turned = motion.heading + motion.heading.perp() * (animal.turn_rad_per_s * dt_s);
    motion.heading = turned.normalize_or(Vec2::Y);
}
