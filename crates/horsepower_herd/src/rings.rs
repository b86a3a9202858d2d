//! The layout of a fan or a disc.

use std::f32::consts::FRAC_PI_2;

use glam::Vec2;

use crate::{math::unit_vector, pasture::PastureBounds};

/// Concentric rings of pastures. Lengths are in pasture sides; ring 0 is a single pasture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub(crate) struct Rings {
    pub(crate) apex: Vec2,
    pub(crate) forward: Vec2,
    pub(crate) half_angle_rad: f32,
}

impl Rings {
    /// A wedge's first pasture lies in front of the apex, a wider shape's around it.
    pub(crate) fn radius(&self, ring: u32) -> f32 {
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

    pub(crate) fn ring_of(&self, pasture: u32) -> u32 {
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

    pub(crate) fn bounds(&self, pasture: u32, side_m: f32) -> PastureBounds {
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

    pub(crate) fn pasture_near(&self, offset: Vec2) -> u32 {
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
