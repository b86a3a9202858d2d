//! The winding polar coordinates in which rivers and the pastures between them are laid out.
//!
//! Both are placed on plain arcs, and every arc is then bent by one smooth function. So rivers wind
//! and still cross nothing. Lengths are in pasture sides.

use glam::Vec2;

use crate::math::{at_least, unit_vector};

/// The arcs' centre lies this far behind the apex, so that the nearest are only gently curved.
pub(crate) const SETBACK: f32 = 3.0;
/// Arcs within this distance of the apex are not bent, which lets them lie close together.
pub(crate) const STRAIGHT_WITHIN: f32 = 3.0;
/// How far an arc strays, as a share of its distance beyond that. Seen from the apex, far rivers
/// then wind as much as near ones.
pub(crate) const AMPLITUDE: f32 = 0.13;
/// The bends' phase, for each radian along an arc and for each factor of e in distance.
const PHASE_PER_RAD: f32 = 7.0;
const PHASE_PER_LOG_DISTANCE: f32 = 1.3;

/// A place before the bending.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polar {
    pub(crate) radius: f32,
    pub(crate) angle_rad: f32,
}

impl Polar {
    /// Its offset from the apex after the bending, with x forward.
    pub(crate) fn to_offset(self) -> Vec2 {
        unit_vector(self.angle_rad) * (self.radius + self.bend()) - Vec2::X * SETBACK
    }

    /// The inverse of [`to_offset`](Self::to_offset), to about a thousandth of the bend.
    pub(crate) fn from_offset(offset: Vec2) -> Self {
        let from_centre = offset + Vec2::X * SETBACK;
        let (bent, angle_rad) = (
            from_centre.length(),
            libm::atan2f(from_centre.y, from_centre.x),
        );
        let radius = (0..6).fold(bent, |radius, _| bent - Self { radius, angle_rad }.bend());
        Self { radius, angle_rad }
    }

    fn bend(self) -> f32 {
        let distance = at_least(self.radius - SETBACK, STRAIGHT_WITHIN);
        let phase = PHASE_PER_RAD * self.angle_rad + PHASE_PER_LOG_DISTANCE * libm::logf(distance);
        AMPLITUDE * (distance - STRAIGHT_WITHIN) * libm::sinf(phase)
    }
}

/// The mean factor by which the bending lengthens an arc.
pub(crate) fn stretch(radius: f32) -> f32 {
    let slope =
        PHASE_PER_RAD * AMPLITUDE * at_least(radius - SETBACK - STRAIGHT_WITHIN, 0.0) / radius;
    (1.0 + 0.5 * slope * slope).sqrt()
}
