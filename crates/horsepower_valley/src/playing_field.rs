//! The rectangle that the game reserves in the valley.

use glam::Vec2;
use horsepower_herd::Clearance;

/// A rectangle about the origin that is kept free of trees, rocks and ambient animals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlayingField {
    pub(crate) half_size: Vec2,
}

impl PlayingField {
    pub(crate) fn clearance(self, at: Vec2) -> Clearance {
        let beyond = at.abs() - self.half_size;
        let outside = beyond.max(Vec2::ZERO);
        let nearest_side = if beyond.x > beyond.y {
            Vec2::X
        } else {
            Vec2::Y
        };
        Clearance {
            distance_m: outside.length() + beyond.max_element().min(0.0),
            away: outside.normalize_or(nearest_side) * at.signum(),
        }
    }
}
