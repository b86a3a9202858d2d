//! Where a band lives, as a pure function of the seed, its index and the land.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::{
    Breed, Gait, Land,
    band::DEPTH,
    environment::Environment,
    math::{golden_sequence, spread_permutation, unit_vector},
    pasture::Trail,
    river::Lane,
    rng::{AgentRng, Stream},
    territory::Assignment,
    timetable::{self, TrailPosition},
};

/// A band's spot is kept this many body lengths from obstacles.
const OBSTACLE_MARGIN: f32 = 1.3;

/// Gathered bands each have a disc of this radius, in body lengths.
const GATHERING_SPACING: f32 = 2.8;

pub(crate) enum BandHome {
    /// It goes round a trail, as the `rank`th of the bands there.
    Trail { trail: Trail, rank: f32 },
    /// It gallops round a river.
    River(Lane),
    /// It grazes about one point.
    Spot { middle: Vec2, axis: Vec2 },
}

/// Where a band should be at one moment.
#[derive(Clone, Copy)]
pub(crate) struct BandTarget {
    /// The leader's place, at the front.
    pub(crate) front: Vec2,
    /// The way that the band faces.
    pub(crate) axis: Vec2,
    /// The time until its next run begins; 0 during one.
    pub(crate) rest_s: f32,
}

impl BandHome {
    pub(crate) fn new(environment: &Environment, band: u32, breed: &Breed) -> Self {
        if let Some(destination) = environment.destination {
            return Self::about(destination, band, breed);
        }
        let (index, order) = match environment.territory.assign(band) {
            Assignment::Pasture(index, order) => (index, order),
            Assignment::River(fan, place) => {
                let side_m = environment.territory.pasture_side_m();
                let pace = environment.slowest_breed;
                return Self::River(Lane::new(environment.seed, fan, side_m, place, pace));
            }
        };
        let pasture = environment.pasture(index);
        let capacity = pasture.capacity();
        // A band that is assigned to a full pasture goes between two others.
        let rank_offset = golden_sequence(order / capacity);
        let mut number = spread_permutation(order, capacity);
        for trail in pasture.trails() {
            if number < trail.bands {
                let rank = number as f32 + rank_offset;
                if trail.is_open(environment) {
                    return Self::Trail { trail, rank };
                }
                return Self::spot(
                    environment,
                    band,
                    breed,
                    trail.point(rank / trail.bands as f32),
                );
            }
            number -= trail.bands;
        }
        Self::spot(environment, band, breed, pasture.own_spot(number))
    }

    /// The bands fill a spiral about the destination, and face it.
    fn about(destination: Vec2, band: u32, breed: &Breed) -> Self {
        let outward = unit_vector(TAU * golden_sequence(band));
        let lengths = GATHERING_SPACING * (band as f32 + 1.5).sqrt();
        Self::Spot {
            middle: destination + outward * lengths * breed.length_m(),
            axis: -outward,
        }
    }

    /// A home at `point` or, if that is deep in an obstacle, in a pasture nearby.
    fn spot(environment: &Environment, band: u32, breed: &Breed, point: Vec2) -> Self {
        let mut rng = AgentRng::new(environment.seed, Stream::BandHome, band);
        let axis = rng.direction();
        let room_m = OBSTACLE_MARGIN * breed.length_m();
        let point = point + rng.in_disc() * (0.5 * breed.length_m());
        let point = relocate(environment, point, room_m, &mut rng).unwrap_or(point);
        Self::Spot {
            middle: environment.clear_of_obstacles(point, room_m),
            axis,
        }
    }

    pub(crate) fn target(
        &self,
        environment: &Environment,
        breed: &Breed,
        after_s: f32,
    ) -> BandTarget {
        let depth_m = DEPTH * breed.length_m();
        match *self {
            Self::Trail { ref trail, rank } => {
                let TrailPosition { turns, rest_s } = timetable::position_at(
                    trail,
                    rank,
                    environment.slowest_breed,
                    environment.clock_s + f64::from(after_s),
                );
                let front = trail.point(turns);
                let axis =
                    (front - trail.point(turns - depth_m / trail.length_m)).normalize_or(Vec2::Y);
                BandTarget {
                    front,
                    axis,
                    rest_s,
                }
            }
            Self::River(ref lane) => {
                let clock_s = environment.clock_s + f64::from(after_s);
                let depth_s = depth_m / breed.speed_mps(Gait::Gallop);
                let [front, back] =
                    [clock_s, clock_s - f64::from(depth_s)].map(|at_s| lane.scheduled(at_s));
                BandTarget {
                    front,
                    axis: (front - back).normalize_or(Vec2::Y),
                    rest_s: 0.0,
                }
            }
            Self::Spot { middle, axis } => BandTarget {
                front: middle + axis * (0.5 * depth_m),
                axis,
                rest_s: f32::MAX,
            },
        }
    }
}

/// Finds a spare spot for a band whose own `point` is in an obstacle. A larger obstacle displaces
/// more bands, so the search reaches further.
fn relocate(
    environment: &Environment,
    point: Vec2,
    room_m: f32,
    rng: &mut AgentRng,
) -> Option<Vec2> {
    const TRIES: u32 = 12;
    let clearance = environment.clearance(point);
    let depth_m = -clearance.distance_m;
    if depth_m < 0.5 * room_m {
        return None;
    }
    let edge = point + clearance.away * depth_m;
    (0..TRIES).find_map(|attempt| {
        let range_m =
            environment.territory.pasture_side_m() * (0.7 + 0.2 * attempt as f32) + 3.0 * depth_m;
        let near = edge + (0.5 * clearance.away + rng.in_disc()) * range_m;
        let pasture = environment.pasture(environment.territory.pasture_near(near));
        let spot = pasture.spare_spot(rng) + rng.in_disc() * room_m;
        (environment.clearance(spot).distance_m > room_m).then_some(spot)
    })
}
