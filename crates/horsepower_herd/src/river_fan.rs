//! A fan-shaped territory that rivers of running animals cross.

use glam::Vec2;

use crate::{
    belt::{Belt, Rows},
    math::{at_most, within},
    meander::{AMPLITUDE, Polar, SETBACK},
    pasture::PastureBounds,
};

/// Lengths are in pasture sides, except where a method is given the side.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub(crate) struct RiverFan {
    apex: Vec2,
    forward: Vec2,
    half_angle_rad: f32,
}

impl RiverFan {
    pub(crate) fn new(apex: Vec2, direction: Vec2, half_angle_rad: f32) -> Self {
        Self {
            apex,
            forward: direction.normalize_or(Vec2::Y),
            // A narrower fan has no room for the turns, and a wider one would meet its own arcs.
            half_angle_rad: within(half_angle_rad, 0.4, 1.2),
        }
    }

    pub(crate) fn to_world(self, at: Polar, side_m: f32) -> Vec2 {
        self.apex + self.forward.rotate(at.to_offset()) * side_m
    }

    pub(crate) fn to_polar(self, point: Vec2, side_m: f32) -> Polar {
        let offset = (point - self.apex) / side_m;
        Polar::from_offset(Vec2::new(
            self.forward.dot(offset),
            self.forward.perp_dot(offset),
        ))
    }

    /// The belt whose river holds a cell.
    pub(crate) fn belt_of(&self, cell: u32) -> Belt {
        (Belt::all(self.half_angle_rad).find(|belt| cell < belt.end_cell()))
            .expect("the belts have no end")
    }

    fn first_rows(&self, is_wanted: impl FnMut(&Rows) -> bool) -> Rows {
        let mut all = Belt::all(self.half_angle_rad).flat_map(|belt| belt.rows);
        all.find(is_wanted).expect("the belts have no end")
    }

    pub(crate) fn bounds(&self, pasture: u32, side_m: f32) -> PastureBounds {
        let centre = self
            .first_rows(|rows| pasture < rows.end())
            .centre_of(pasture);
        let [left, right] = [0.5, -0.5].map(|sides| {
            let angle_rad = centre.angle_rad + sides / centre.radius;
            self.to_world(
                Polar {
                    angle_rad,
                    ..centre
                },
                side_m,
            )
        });
        PastureBounds {
            centre: self.to_world(centre, side_m),
            axis: (right - left).perp().normalize_or(self.forward),
            half_size_m: Vec2::splat(0.5 * side_m),
            side_m,
            is_standard: true,
        }
    }

    pub(crate) fn pasture_near(&self, point: Vec2, side_m: f32) -> u32 {
        /// Keeps the count of pastures within a `u32`.
        const LAST_RADIUS: f32 = 30_000.0;
        let at = self.to_polar(point, side_m);
        let radius = at_most(at.radius, LAST_RADIUS);
        self.first_rows(|rows| radius < rows.far_radius())
            .pasture_near(at)
    }

    /// No pasture or cell up to this one lies further from the apex.
    pub(crate) fn reach(&self, last: u32) -> f32 {
        let of_pastures = self.first_rows(|rows| last < rows.end()).far_radius();
        let of_rivers = self.belt_of(last).rows[1].far_radius();
        (of_pastures.max(of_rivers) - SETBACK) * (1.0 + AMPLITUDE) + self.half_angle_rad
    }
}
