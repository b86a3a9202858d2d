//! When a horse counts as penned, and where it then goes. The pen fills from the back, which keeps
//! the gate clear.

use glam::Vec2;
use horsepower_herd::{Breed, Gait};

use crate::{level::Level, tick::TICKS_PER_S};

/// A horse is penned once it is this far past the gate.
const PENNED_DEPTH_M: f32 = 1.3;
/// A small pen's places across it, from its sides inward, and along it.
const COLUMNS_M: [f32; 6] = [-5.5, 5.5, -3.3, 3.3, -1.1, 1.1];
const ROWS_M: [f32; 2] = [2.8, -0.6];
/// The horses in a large pen keep this far from its fence, and this far from its gate.
const FENCE_ROOM_M: f32 = 2.0;
const GATE_ROOM_M: f32 = 6.0;
/// A horse that cannot reach its place in this time grazes where it is.
const SETTLING_TICKS: u16 = 8 * TICKS_PER_S as u16;
/// In a large pen it has this much longer for each metre that it must go.
const SETTLING_TICKS_PER_M: f32 = 10.0;

pub(crate) fn has_entered(level: &Level, at: Vec2) -> bool {
    level.pen.contains(at) && level.into_pen().dot(at - level.gate.start) > PENNED_DEPTH_M
}

/// A penned horse's way to its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Penned {
    /// How many horses were penned before it.
    pub(crate) slot: u32,
    pub(crate) ticks: u16,
    settling_ticks: u16,
    place: Vec2,
}

impl Penned {
    pub(crate) fn new(level: &Level, slot: usize, entry: Vec2) -> Self {
        let (centre, inward) = (level.pen.centre(), level.into_pen());
        let mut settling_ticks = SETTLING_TICKS;
        let offset = if level.horse_count() <= COLUMNS_M.len() * ROWS_M.len() {
            let (row, column) = (slot / COLUMNS_M.len(), slot % COLUMNS_M.len());
            Vec2::new(ROWS_M[row], COLUMNS_M[column])
        } else {
            // They fan out from where they came in, so that their ways do not cross.
            let half_size = 0.5 * inward.rotate(level.pen.max - level.pen.min).abs();
            let gate_m = level.gate.start.distance(level.gate.end);
            let side = inward.perp_dot(entry - centre) / (0.35 * gate_m);
            let filled = slot as f32 / level.horse_count() as f32;
            let (back_m, front_m) = (half_size.x - FENCE_ROOM_M, GATE_ROOM_M - half_size.x);
            let depth_m = back_m + (front_m - back_m) * filled;
            settling_ticks += (SETTLING_TICKS_PER_M * (depth_m - front_m)) as u16;
            Vec2::new(
                depth_m,
                side.clamp(-1.0, 1.0) * (half_size.y - FENCE_ROOM_M),
            )
        };
        Self {
            slot: slot as u32,
            ticks: 0,
            settling_ticks,
            place: centre + inward.rotate(offset),
        }
    }

    /// The velocity that the horse wants.
    pub(crate) fn settle(&mut self, at: Vec2) -> Vec2 {
        let (way, distance_m) = (self.place - at).normalize_and_length();
        self.ticks = if distance_m < 1.0 {
            self.settling_ticks
        } else {
            (self.ticks + 1).min(self.settling_ticks)
        };
        if self.ticks == self.settling_ticks {
            return Vec2::ZERO;
        }
        way * Breed::HORSE.speed_mps(if distance_m > 4.0 {
            Gait::Trot
        } else {
            Gait::Walk
        })
    }
}
