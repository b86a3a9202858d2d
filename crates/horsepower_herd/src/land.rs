//! Obstacles, described by the signed distance to the nearest one.

use glam::Vec2;

use crate::math::within;

/// The distance to the nearest obstacle, and the direction away from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearance {
    /// The distance to its edge, negative inside it. Far away, any lower bound will do.
    pub distance_m: f32,
    /// The unit vector along which that distance grows.
    pub away: Vec2,
}

impl Clearance {
    /// No obstacle.
    pub const OPEN: Self = Self {
        distance_m: f32::MAX,
        away: Vec2::X,
    };

    /// The clearance of `at` from a disc: a tree, rock or pond.
    pub fn from_circle(at: Vec2, centre: Vec2, radius_m: f32) -> Self {
        let (away, distance_m) = (at - centre).normalize_and_length();
        Self {
            distance_m: distance_m - radius_m,
            away,
        }
    }

    /// The clearance of `at` from a thick line: a fence or wall.
    pub fn from_segment(at: Vec2, start: Vec2, end: Vec2, radius_m: f32) -> Self {
        let span = end - start;
        let along = within((at - start).dot(span) / span.length_squared(), 0.0, 1.0);
        Self::from_circle(at, start + span * along, radius_m)
    }

    /// The clearance of `at` from a solid rectangle.
    pub fn from_rect(at: Vec2, min: Vec2, max: Vec2) -> Self {
        let offset = at - 0.5 * (min + max);
        let beyond = offset.abs() - 0.5 * (max - min);
        let (away, distance_m) = if beyond.min_element() > 0.0 {
            beyond.normalize_and_length()
        } else if beyond.x > beyond.y {
            (Vec2::X, beyond.x)
        } else {
            (Vec2::Y, beyond.y)
        };
        Self {
            distance_m,
            away: away * offset.signum(),
        }
    }

    /// Whichever of the two is nearer.
    #[must_use]
    pub fn nearer(self, other: Self) -> Self {
        if other.distance_m < self.distance_m {
            other
        } else {
            self
        }
    }
}

/// The obstacles that animals keep out of: trees, rocks, water, fences.
///
/// It may change between steps. An animal notices within about a second, and runs out of anything
/// that has appeared around it.
pub trait Land: Sync {
    /// The nearest obstacle to a point.
    fn clearance(&self, at: Vec2) -> Clearance;
}

/// Land with nothing on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct OpenLand;

impl Land for OpenLand {
    fn clearance(&self, _at: Vec2) -> Clearance {
        Clearance::OPEN
    }
}
