//! Obstacles, and how seldom an animal asks about them.

use glam::Vec2;

use crate::math::{at_least, within};

/// How far the nearest obstacle is, and which way leads from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clearance {
    /// The distance to its edge, negative inside it. Far away, any lower bound will do.
    pub distance_m: f32,
    /// The unit vector along which that distance grows.
    pub away: Vec2,
}

impl Clearance {
    /// Nothing in sight.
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

/// What animals keep out of: trees, rocks, water, fences.
///
/// It may change between steps. An animal notices within about a second, and runs out of anything that
/// has appeared around it.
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

/// An animal's memory of the nearest obstacle, as a straight edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lookout {
    pub(crate) nearest: Clearance,
    /// How much further it can go before it has to ask again.
    pub(crate) good_for_m: f32,
}

impl Lookout {
    /// Obstacles beyond this are all the same to an animal.
    const HORIZON_M: f32 = 100.0;

    pub(crate) fn new(land: &impl Land, at: Vec2) -> Self {
        let mut nearest = Clearance::OPEN.nearer(land.clearance(at));
        nearest.distance_m = within(nearest.distance_m, -1e6, Self::HORIZON_M);
        if !nearest.away.is_finite() {
            nearest.away = Vec2::X;
        }
        Self {
            nearest,
            // Half the way leaves the other half to avoid the second nearest obstacle in.
            good_for_m: 0.5 * nearest.distance_m.abs(),
        }
    }

    /// No step reaches the nearest edge, and none is so long that it could cross another.
    #[inline]
    pub(crate) fn longest_stride_m(&self, heading: Vec2) -> f32 {
        /// An approach ends this far short, which leaves room to step away again.
        const SKIN_M: f32 = 0.1;
        let toward = within(-heading.dot(self.nearest.away), 0.0, 1.0);
        match self.nearest.distance_m {
            ..=0.0 => f32::MAX,
            distance_m if toward > 0.0 => {
                at_least(distance_m - SKIN_M, 0.0) * (0.95 - 0.6 * toward)
            }
            distance_m => 0.9 * distance_m,
        }
    }

    #[inline]
    pub(crate) fn moved(&mut self, heading: Vec2, distance_m: f32) {
        self.nearest.distance_m += heading.dot(self.nearest.away) * distance_m;
        self.good_for_m -= distance_m;
    }
}
