//! The read-only inputs that spawning and stepping share.

use glam::Vec2;

use crate::{Breed, Clearance, Land, Territory, pasture::Pasture};

/// The herd's seed, clock and ground. As a [`Land`], it is the caller's obstacles plus the
/// territory's walls.
pub(crate) struct Environment<'a> {
    pub(crate) seed: u64,
    pub(crate) clock_s: f64,
    pub(crate) territory: &'a Territory,
    /// Timetables use this breed's speeds, so that every breed can keep to them.
    pub(crate) slowest_breed: &'a Breed,
    /// Where every band gathers, in place of its home.
    pub(crate) destination: Option<Vec2>,
    pub(crate) is_circling: bool,
    pub(crate) land: &'a dyn Land,
}

impl Environment<'_> {
    pub(crate) fn pasture(&self, index: u32) -> Pasture {
        Pasture::new(self.seed, index, self.territory.bounds(index))
    }

    /// Moves a point until it is `room_m` from any obstacle. It gives up after a few tries.
    pub(crate) fn clear_of_obstacles(&self, mut point: Vec2, room_m: f32) -> Vec2 {
        for attempt in 0..6 {
            let clearance = self.clearance(point);
            // Later tries ask for less, in case this is a gap between two obstacles.
            let lack_m = room_m / (1 + attempt / 2) as f32 - clearance.distance_m;
            if !(lack_m > 0.01 && (clearance.away * lack_m).is_finite()) {
                break;
            }
            point += clearance.away * lack_m;
        }
        point
    }
}

impl Land for Environment<'_> {
    fn clearance(&self, at: Vec2) -> Clearance {
        self.territory.walls(at).nearer(self.land.clearance(at))
    }
}
