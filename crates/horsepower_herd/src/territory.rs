//! The area that a herd lives in, and how it is divided into pastures.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;

use crate::{
    Clearance, band, fill_order,
    math::{spread_permutation, unit_vector, within},
    pasture::{BANDS_PER_PASTURE, PastureBounds},
};

/// A pasture's side: large enough for a trail whose bends a galloping horse can take.
const PASTURE_SIDE_M: f32 = 64.0;
const ANIMALS_PER_PASTURE: u32 = BANDS_PER_PASTURE * band::MEAN_SIZE;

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
    /// It reaches its full density at about 500,000 animals.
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
        match self.shape {
            Shape::Rings(rings) => {
                let last_id = count.saturating_sub(1);
                let ring = rings.ring_of(if self.grows_at_every_depth {
                    // Bands come in pairs, and an id may be in either.
                    fill_order::last_pasture((last_id / band::MEAN_SIZE) | 1)
                } else {
                    last_id / ANIMALS_PER_PASTURE
                });
                (rings.radius(ring) + 0.72) * self.pasture_side_m
            }
            Shape::Rect { min, max } => 0.5 * min.distance(max),
        }
    }

    pub(crate) fn pasture_side_m(&self) -> f32 {
        self.pasture_side_m
    }

    /// A band's pasture, and how many bands came to that pasture before it.
    pub(crate) fn assign_pasture(&self, band: u32) -> (u32, u32) {
        match self.shape {
            Shape::Rings(_) if self.grows_at_every_depth => fill_order::place_of(band),
            Shape::Rings(_) => (band / BANDS_PER_PASTURE, band % BANDS_PER_PASTURE),
            Shape::Rect { min, max } => {
                let (columns, rows) = self.columns_and_rows(max - min);
                let pastures = columns * rows;
                (
                    (spread_permutation(band, pastures) + pastures / 2) % pastures,
                    band / pastures,
                )
            }
        }
    }

    pub(crate) fn bounds(&self, pasture: u32) -> PastureBounds {
        match self.shape {
            Shape::Rings(rings) => rings.bounds(pasture, self.pasture_side_m),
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
            Shape::Rings(_) => Clearance::OPEN,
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

/// Concentric rings of pastures. Lengths are in pasture sides; ring 0 is a single pasture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
struct Rings {
    apex: Vec2,
    forward: Vec2,
    half_angle_rad: f32,
}

impl Rings {
    /// A wedge's first pasture lies in front of the apex, a wider shape's around it.
    fn radius(&self, ring: u32) -> f32 {
        ring as f32
            + if self.half_angle_rad > FRAC_PI_2 {
                0.0
            } else {
                0.55
            }
    }

    /// How many pastures lie inside a ring: the area there, but at least one for each ring.
    fn pastures_inside(&self, ring: u32) -> u32 {
        if ring == 0 {
            return 0;
        }
        let area = |ring| {
            let edge = f64::from(self.radius(ring)) - 0.5;
            f64::from(self.half_angle_rad) * edge * edge
        };
        ((area(ring) - area(1) + 1.5) as u32).max(ring)
    }

    fn ring_of(&self, pasture: u32) -> u32 {
        let mut ring = ((pasture as f32 / self.half_angle_rad).sqrt() as u32 + 2).min(pasture);
        while self.pastures_inside(ring) > pasture {
            ring -= 1;
        }
        ring
    }

    /// The pastures in a ring, and the angle between them.
    fn spacing(&self, ring: u32) -> (u32, f32) {
        /// A wedge widens rather than make pastures narrower than this.
        const NARROWEST: f32 = 0.97;
        let count = (self.pastures_inside(ring + 1) - self.pastures_inside(ring)).max(1);
        let fair_rad = 2.0 * self.half_angle_rad / count as f32;
        (count, fair_rad.max(NARROWEST / self.radius(ring).max(0.5)))
    }

    fn bounds(&self, pasture: u32, side_m: f32) -> PastureBounds {
        let ring = self.ring_of(pasture);
        let (count, step_rad) = self.spacing(ring);
        // A ring fills from its middle, to each side in turn.
        let order = pasture - self.pastures_inside(ring) + (1 - count % 2);
        let from_middle = order.div_ceil(2) as f32 - 0.5 * (1 - count % 2) as f32;
        let angle_rad = step_rad
            * if order % 2 == 1 {
                from_middle
            } else {
                -from_middle
            };
        let axis = self.forward.rotate(unit_vector(angle_rad));
        let radius = self.radius(ring);
        let width = if count > 1 {
            (step_rad * radius).min(1.2)
        } else {
            1.0
        };
        PastureBounds {
            centre: self.apex + axis * radius * side_m,
            axis,
            half_size_m: 0.5 * side_m * Vec2::new(1.0, width),
            side_m,
            is_standard: true,
        }
    }

    fn pasture_near(&self, offset: Vec2) -> u32 {
        /// Keeps the count of pastures within a `u32`.
        const LAST_RING: u32 = 30_000;
        let ring = ((offset.length() - self.radius(0) + 0.5) as u32).min(LAST_RING);
        let (count, step_rad) = self.spacing(ring);
        let angle_rad = libm::atan2f(self.forward.perp_dot(offset), self.forward.dot(offset));
        let even = 1 - count % 2;
        let from_middle = (angle_rad.abs() / step_rad + 0.5 * (1 + even) as f32) as u32;
        let order = (2 * from_middle).saturating_sub(u32::from(angle_rad > 0.0) + even);
        self.pastures_inside(ring) + order.min(count - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pastures_are_found_again_from_their_centres_and_lie_within_reach() {
        for half_angle_rad in [0.01, 0.2, 0.6, 1.5, 2.0, PI] {
            let territory = Territory::fan(Vec2::ZERO, Vec2::NEG_Y, half_angle_rad);
            for pasture in (0..500).chain((500..30_000).step_by(97)) {
                let centre = territory.bounds(pasture).centre;
                assert_eq!(territory.pasture_near(centre), pasture, "{half_angle_rad}");
                assert!(centre.length() < territory.reach_m((pasture + 1) * ANIMALS_PER_PASTURE));
            }
        }
    }
}
