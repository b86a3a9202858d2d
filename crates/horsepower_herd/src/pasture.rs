//! A pasture: grazing spots for a few bands, and a trail between them that is kept clear for running.
//!
//! Bands that ran where they liked would plough through grazing ones at this density. On a trail all
//! run the same way at the same pace, so animals need to look only a few metres ahead.

use std::f32::consts::TAU;

use glam::Vec2;

use crate::{
    Gait, Land, Territory,
    random::{Dice, Topic, direction, evenly},
};

/// Spots lie along the inside of the trail, in the middle, and in the corners outside it.
const RIM_SPOTS: u32 = 10;
const MIDDLE_SPOTS: u32 = 4;
const CORNER_SPOTS: u32 = 4;
pub(crate) const BANDS_PER_PASTURE: u32 = RIM_SPOTS + MIDDLE_SPOTS + CORNER_SPOTS;
pub(crate) const WAYPOINTS: u8 = 48;

/// Radii, as shares of the way from the centre to the edge.
const TRAIL_RADIUS: f32 = 0.82;
const RIM_RADIUS: f32 = 0.51;
const MIDDLE_RADIUS: f32 = 0.2;
const CORNER_RADIUS: f32 = 1.17;
/// How long a pasture's runners hold one gait.
const TEMPO_S: f64 = 14.0;
/// A home or waypoint is kept this far from obstacles.
const ELBOW_ROOM_M: f32 = 3.0;

/// The rectangle that a pasture occupies.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plot {
    pub(crate) centre: Vec2,
    pub(crate) axis: Vec2,
    pub(crate) half_size_m: Vec2,
}

pub(crate) struct Pasture {
    index: u32,
    plot: Plot,
    /// 1 or -1: the way round that its trail is run.
    sense: f32,
    /// The phases of the bulges that make each trail a different shape, as unit vectors.
    bulges: [Vec2; 2],
    /// A random share that offsets its tempo and its spots.
    phase: f32,
}

impl Pasture {
    fn new(seed: u64, territory: &Territory, index: u32) -> Self {
        let mut dice = Dice::new(seed, Topic::Pasture, index);
        Self {
            index,
            plot: territory.plot(index),
            sense: if dice.chance(0.5) { 1.0 } else { -1.0 },
            bulges: [(); 2].map(|()| direction(dice.within(0.0..TAU))),
            phase: dice.unit(),
        }
    }

    /// The point `turns` of the way round and `radius` of the way out.
    fn point(&self, turns: f32, radius: f32) -> Vec2 {
        let once = direction(TAU * turns * self.sense);
        let twice = once.rotate(once);
        let bulge =
            0.06 * twice.dot(self.bulges[0]) + 0.05 * twice.rotate(once).dot(self.bulges[1]);
        let local = (once * radius * (1.0 + bulge)).clamp(Vec2::splat(-0.88), Vec2::splat(0.88));
        self.plot.centre + self.plot.axis.rotate(local * self.plot.half_size_m)
    }

    /// The grazing spot of the `order`th band to come here.
    fn spot(&self, order: u32) -> Vec2 {
        if order >= BANDS_PER_PASTURE {
            return self.point(
                evenly(order),
                CORNER_RADIUS * evenly(order.wrapping_mul(order)).sqrt(),
            );
        }
        // A step coprime with the number of spots scatters the first few bands.
        let spot = order * 7 % BANDS_PER_PASTURE;
        if spot < RIM_SPOTS {
            self.point(
                0.5 + (spot as f32 + self.phase) / RIM_SPOTS as f32,
                RIM_RADIUS,
            )
        } else if spot < RIM_SPOTS + MIDDLE_SPOTS {
            self.point(
                (spot as f32 + self.phase) / MIDDLE_SPOTS as f32,
                MIDDLE_RADIUS,
            )
        } else {
            self.point((spot as f32 + 0.5) / CORNER_SPOTS as f32, CORNER_RADIUS)
        }
    }

    /// The point `turns` of the way round the trail, which bends round obstacles.
    pub(crate) fn trail(&self, turns: f32, land: &impl Land) -> Vec2 {
        step_clear(self.point(turns, TRAIL_RADIUS), ELBOW_ROOM_M, land)
    }

    /// The waypoint nearest to a point.
    pub(crate) fn waypoint_near(&self, point: Vec2) -> u8 {
        let (offset, axis) = (point - self.plot.centre, self.plot.axis);
        let local = Vec2::new(axis.dot(offset), axis.perp_dot(offset)) / self.plot.half_size_m;
        let turns = libm::atan2f(local.y, local.x) * self.sense / TAU + 1.0;
        (turns * f32::from(WAYPOINTS) + 0.5) as u8 % WAYPOINTS
    }

    /// The gait that its runners share at a time.
    pub(crate) fn tempo(&self, seed: u64, clock_s: f64) -> Gait {
        let spell = (clock_s / TEMPO_S + f64::from(self.phase)) as u32;
        let start = Dice::new(seed, Topic::Tempo, self.index).below(1 << 16);
        match evenly(start.wrapping_add(spell)) {
            ..0.3 => Gait::Trot,
            ..0.7 => Gait::Canter,
            _ => Gait::Gallop,
        }
    }

    /// The radius of the trail's tighter bends.
    pub(crate) fn bend_m(&self) -> f32 {
        TRAIL_RADIUS * self.plot.half_size_m.min_element()
    }
}

/// Where a band lives.
pub(crate) struct Home {
    pub(crate) pasture: Pasture,
    pub(crate) spot: Vec2,
    /// How many bands came to its pasture before it.
    pub(crate) order: u32,
}

impl Home {
    /// A band's own spot or, if that is inside an obstacle, lodging in a pasture nearby.
    pub(crate) fn of(seed: u64, territory: &Territory, band: u32, land: &impl Land) -> Self {
        /// Each try looks further afield.
        const TRIES: u32 = 12;
        let (index, order) = territory.allot(band);
        let pasture = Pasture::new(seed, territory, index);
        let spot = pasture.spot(order);
        let clearance = land.clearance(spot);
        if clearance.distance_m < -1.0 {
            let side_m = 2.0 * pasture.plot.half_size_m.max_element();
            let shore = spot - clearance.away * clearance.distance_m;
            let mut dice = Dice::new(seed, Topic::Lodging, band);
            for attempt in 0..TRIES {
                let range_m = side_m * (0.7 + 0.25 * attempt as f32) - clearance.distance_m;
                let near = shore + (0.8 * clearance.away + dice.in_disc()) * range_m;
                let pasture = Pasture::new(seed, territory, territory.pasture_near(near));
                let spot = pasture.point(dice.unit(), RIM_RADIUS * dice.unit().sqrt());
                if land.clearance(spot).distance_m > 2.0 * ELBOW_ROOM_M {
                    let order = BANDS_PER_PASTURE + band;
                    return Self {
                        pasture,
                        spot,
                        order,
                    };
                }
            }
        }
        let spot = if clearance.distance_m < ELBOW_ROOM_M {
            step_clear(spot, ELBOW_ROOM_M, land)
        } else {
            spot
        };
        Self {
            pasture,
            spot,
            order,
        }
    }
}

/// Moves a point until it has `room_m` around it, or as near to that as a few tries get.
pub(crate) fn step_clear(mut point: Vec2, room_m: f32, land: &impl Land) -> Vec2 {
    for attempt in 0..6 {
        let clearance = land.clearance(point);
        // Later tries ask for less, in case this is a gap between two obstacles.
        let lack_m = room_m / (1 + attempt / 2) as f32 - clearance.distance_m;
        if !(lack_m > 0.01 && (clearance.away * lack_m).is_finite()) {
            break;
        }
        point += clearance.away * lack_m;
    }
    point
}
