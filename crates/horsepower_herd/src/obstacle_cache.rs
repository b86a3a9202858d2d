//! Each animal's cached obstacle query, which lets it skip [`Land::clearance`] in most steps.

use glam::Vec2;

use crate::{
    Clearance, Land,
    math::{at_least, within},
};

/// The nearest obstacle at the last query, treated as a straight edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ObstacleCache {
    pub(crate) nearest: Clearance,
    /// How much further the animal can move before it must query again.
    pub(crate) valid_for_m: f32,
}

impl ObstacleCache {
    /// Greater distances are clamped to this.
    const MAX_DISTANCE_M: f32 = 100.0;

    pub(crate) fn new(land: &impl Land, at: Vec2) -> Self {
        let mut nearest = Clearance::OPEN.nearer(land.clearance(at));
        nearest.distance_m = within(nearest.distance_m, -1e6, Self::MAX_DISTANCE_M);
        if !nearest.away.is_finite() {
            nearest.away = Vec2::X;
        }
        Self {
            nearest,
            // Querying again after half the distance leaves room to avoid the second nearest
            // obstacle.
            valid_for_m: 0.5 * nearest.distance_m.abs(),
        }
    }

    /// The longest move that neither reaches the nearest edge nor could cross another.
    #[inline]
    pub(crate) fn max_travel_m(&self, heading: Vec2) -> f32 {
        /// An approach ends this far short, which leaves room to step away again.
        const MARGIN_M: f32 = 0.1;
        let toward = within(-heading.dot(self.nearest.away), 0.0, 1.0);
        match self.nearest.distance_m {
            ..=0.0 => f32::MAX,
            distance_m if toward > 0.0 => {
                at_least(distance_m - MARGIN_M, 0.0) * (0.95 - 0.6 * toward)
            }
            distance_m => 0.9 * distance_m,
        }
    }

    #[inline]
    pub(crate) fn record_travel(&mut self, heading: Vec2, distance_m: f32) {
        self.nearest.distance_m += heading.dot(self.nearest.away) * distance_m;
        self.valid_for_m -= distance_m;
    }
}
