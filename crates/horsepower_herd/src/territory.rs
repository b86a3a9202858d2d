//! The area that a herd lives in, and how it is divided into pastures.

use std::f32::consts::PI;

use glam::Vec2;

use crate::{
    Clearance, band, fill_order,
    math::{spread_permutation, within},
    pasture::{BANDS_PER_PASTURE, PastureBounds},
    rings::Rings,
    river_fan::RiverFan,
};

/// A pasture's side: large enough for a trail whose bends a galloping horse can take.
const PASTURE_SIDE_M: f32 = 64.0;
const ANIMALS_PER_PASTURE: u32 = BANDS_PER_PASTURE * band::MEAN_SIZE;
/// The place in a pasture that fills first, in a territory that grows at every depth. The few
/// nearest bands cover much of the picture, and this order spreads the largest of them evenly over
/// the doublings in the scene score.
const FIRST_PLACE: u32 = 16;

/// Where a band lives: a pasture or a river's cell, and how many bands came to it before.
pub(crate) enum Assignment {
    Pasture(u32, u32),
    River(RiverFan, (u32, u32)),
}

/// Where a herd lives.
///
/// A [`fan`](Self::fan) or [`disc`](Self::disc) grows outward with the count, at about 24 m² an
/// animal: low ids live near its origin and arrivals appear at the rim, so nobody moves when the
/// count changes. It can [grow at every depth](Self::growing_at_every_depth) instead. A
/// [`rect`](Self::rect) is fixed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Territory {
    shape: Shape,
    pasture_side_m: f32,
    grows_at_every_depth: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
enum Shape {
    Rings(Rings),
    Rivers(RiverFan),
    Rect { min: Vec2, max: Vec2 },
}

impl Territory {
    /// A wedge that opens from `apex` along `direction`, by `half_angle_rad` (0.01 to π) to each
    /// side. Its tip is blunt: it is never narrower than one pasture, 64 m.
    pub fn fan(apex: Vec2, direction: Vec2, half_angle_rad: f32) -> Self {
        Self::new(Shape::Rings(Rings {
            apex,
            forward: direction.normalize_or(Vec2::Y),
            half_angle_rad: within(half_angle_rad, 0.01, PI),
        }))
    }

    /// A [`fan`](Self::fan) in which every other band gallops without rest, in long winding rivers
    /// that cross it between the pastures. `half_angle_rad` is from 0.4 to 1.2.
    ///
    /// Rivers part round trees and rocks. They do not plan a way round a lake or a wall.
    pub fn fan_with_rivers(apex: Vec2, direction: Vec2, half_angle_rad: f32) -> Self {
        Self::new(Shape::Rivers(RiverFan::new(
            apex,
            direction,
            half_angle_rad,
        )))
    }

    /// A disc about `centre`.
    pub fn disc(centre: Vec2) -> Self {
        Self::fan(centre, Vec2::Y, PI)
    }

    /// The rectangle between two corners, at least 1 m a side. It is filled evenly at any count,
    /// and its edges are walls.
    pub fn rect(min: Vec2, max: Vec2) -> Self {
        let (min, max) = (min.min(max), min.max(max));
        Self::new(Shape::Rect {
            min,
            max: max.max(min + 1.0),
        })
    }

    fn new(shape: Shape) -> Self {
        Self {
            shape,
            pasture_side_m: PASTURE_SIDE_M,
            grows_at_every_depth: false,
        }
    }

    /// Sets the area per animal (0.1 to 10,000 m²), for animals much larger or smaller than horses.
    /// About four times the square of the body length works well.
    #[must_use]
    pub fn with_area_per_animal(self, area_m2: f32) -> Self {
        Self {
            pasture_side_m: (within(area_m2, 0.1, 1e4) * ANIMALS_PER_PASTURE as f32).sqrt(),
            ..self
        }
    }

    /// Makes a fan or a disc start as scattered bands, and become denser as well as larger with the
    /// count. A camera near its origin then sees every doubling, and not only a rim that recedes.
    /// It reaches its full density at about 250,000 animals, or twice that with rivers.
    #[must_use]
    pub fn growing_at_every_depth(self) -> Self {
        Self {
            grows_at_every_depth: true,
            ..self
        }
    }

    /// How far from the apex or centre an undisturbed herd of `count` ranges. It grows by whole
    /// rings of pastures, which are 64 m wide.
    pub fn reach_m(&self, count: u32) -> f32 {
        // Bands come in pairs, and an id may be in either.
        let last_id = count.saturating_sub(1);
        let last_band = (last_id / band::MEAN_SIZE) | 1;
        match self.shape {
            Shape::Rings(rings) => {
                let ring = rings.ring_of(if self.grows_at_every_depth {
                    fill_order::last_pasture(last_band)
                } else {
                    last_id / ANIMALS_PER_PASTURE
                });
                (rings.radius(ring) + 0.72) * self.pasture_side_m
            }
            Shape::Rivers(fan) => {
                let last = if self.grows_at_every_depth {
                    fill_order::last_pasture(last_band / 2)
                } else {
                    last_band / 2 / BANDS_PER_PASTURE
                };
                fan.reach(last) * self.pasture_side_m
            }
            Shape::Rect { min, max } => 0.5 * min.distance(max),
        }
    }

    pub(crate) fn pasture_side_m(&self) -> f32 {
        self.pasture_side_m
    }

    /// If so, they hold the bands with an odd index.
    pub(crate) fn has_rivers(&self) -> bool {
        matches!(self.shape, Shape::Rivers(_))
    }

    pub(crate) fn assign(&self, band: u32) -> Assignment {
        let nth_place = |index: u32| {
            if self.grows_at_every_depth {
                fill_order::place_of(index)
            } else {
                (index / BANDS_PER_PASTURE, index % BANDS_PER_PASTURE)
            }
        };
        let nth_in_pastures = |index| {
            let (pasture, order) = nth_place(index);
            let first = FIRST_PLACE * u32::from(self.grows_at_every_depth);
            Assignment::Pasture(pasture, (first + order) % BANDS_PER_PASTURE)
        };
        match self.shape {
            Shape::Rings(_) => nth_in_pastures(band),
            Shape::Rivers(_) if band.is_multiple_of(2) => nth_in_pastures(band / 2),
            Shape::Rivers(fan) => Assignment::River(fan, nth_place(band / 2)),
            Shape::Rect { min, max } => {
                let (columns, rows) = self.columns_and_rows(max - min);
                let pastures = columns * rows;
                Assignment::Pasture(
                    (spread_permutation(band, pastures) + pastures / 2) % pastures,
                    band / pastures,
                )
            }
        }
    }

    pub(crate) fn bounds(&self, pasture: u32) -> PastureBounds {
        match self.shape {
            Shape::Rings(rings) => rings.bounds(pasture, self.pasture_side_m),
            Shape::Rivers(fan) => fan.bounds(pasture, self.pasture_side_m),
            Shape::Rect { min, max } => {
                let (columns, rows) = self.columns_and_rows(max - min);
                let size = (max - min) / Vec2::new(columns as f32, rows as f32);
                let cell = Vec2::new((pasture % columns) as f32, (pasture / columns) as f32);
                PastureBounds {
                    centre: min + (cell + 0.5) * size,
                    axis: Vec2::X,
                    half_size_m: 0.5 * size,
                    side_m: self.pasture_side_m,
                    is_standard: false,
                }
            }
        }
    }

    /// The pasture at or near a point.
    pub(crate) fn pasture_near(&self, point: Vec2) -> u32 {
        match self.shape {
            Shape::Rings(rings) => rings.pasture_near((point - rings.apex) / self.pasture_side_m),
            Shape::Rivers(fan) => fan.pasture_near(point, self.pasture_side_m),
            Shape::Rect { min, max } => {
                let (columns, rows) = self.columns_and_rows(max - min);
                let share = (point - min) / (max - min);
                let column = ((share.x * columns as f32) as u32).min(columns - 1);
                let row = ((share.y * rows as f32) as u32).min(rows - 1);
                row * columns + column
            }
        }
    }

    /// The clearance from the territory's own walls.
    pub(crate) fn walls(&self, at: Vec2) -> Clearance {
        match self.shape {
            Shape::Rings(_) | Shape::Rivers(_) => Clearance::OPEN,
            Shape::Rect { min, max } => {
                let outside = Clearance::from_rect(at, min, max);
                Clearance {
                    distance_m: -outside.distance_m,
                    away: -outside.away,
                }
            }
        }
    }

    /// Columns and rows of pastures in a rectangle.
    fn columns_and_rows(&self, size_m: Vec2) -> (u32, u32) {
        let count = |side_m: f32| ((side_m / self.pasture_side_m + 0.3) as u32).clamp(1, 1 << 15);
        (count(size_m.x), count(size_m.y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pastures_are_found_again_from_their_centres_and_lie_within_reach() {
        let both = |half_angle_rad| {
            [Territory::fan, Territory::fan_with_rivers]
                .map(|fan| (fan(Vec2::ZERO, Vec2::NEG_Y, half_angle_rad), half_angle_rad))
        };
        for (territory, half_angle_rad) in [0.01, 0.2, 0.6, 1.5, 2.0, PI].into_iter().flat_map(both)
        {
            let halves = 1 + u32::from(territory.has_rivers());
            for pasture in (0..500).chain((500..30_000).step_by(97)) {
                let centre = territory.bounds(pasture).centre;
                assert_eq!(territory.pasture_near(centre), pasture, "{half_angle_rad}");
                assert!(
                    centre.length()
                        < territory.reach_m((pasture + 1) * halves * ANIMALS_PER_PASTURE)
                );
            }
        }
    }
}
