//! A river, which can be crossed only at its ford.

use glam::Vec2;
use horsepower_herd::{Clearance, Land};

use crate::shapes::Segment;

/// A river across a field. As a [`Land`], its deep water is the obstacle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct River {
    /// The middle of the deep water, above the ford and below it.
    pub(crate) reaches: [&'static [Vec2]; 2],
}

impl River {
    /// From the middle of the stream to each bank.
    pub const HALF_WIDTH_M: f32 = 3.5;

    /// The middle of the stream, from one end to the other.
    pub fn course(&self) -> impl Iterator<Item = Vec2> + use<> {
        self.reaches.into_iter().flatten().copied()
    }

    /// The shallow stretch of that course.
    pub fn ford(&self) -> Segment {
        let [above, below] = self.reaches;
        Segment {
            start: above[above.len() - 1],
            end: below[0],
        }
    }

    /// The clearance from the ford's water.
    pub(crate) fn ford_clearance(&self, at: Vec2) -> Clearance {
        let Segment { start, end } = self.ford();
        Clearance::from_segment(at, start, end, Self::HALF_WIDTH_M)
    }

    /// The direction across the ford that leads to the side on which `goal` lies.
    pub(crate) fn crossing_toward(&self, goal: Vec2) -> Vec2 {
        let ford = self.ford();
        let across = (ford.end - ford.start).perp().normalize();
        across * across.dot(goal - ford.middle()).signum()
    }

    /// Where the ford comes out on the side of `goal`; `None` if `at` is already on that side.
    pub(crate) fn far_bank(&self, at: Vec2, goal: Vec2) -> Option<Vec2> {
        let (middle, across) = (self.ford().middle(), self.crossing_toward(goal));
        (across.dot(at - middle) < 0.0).then(|| middle + across * Self::HALF_WIDTH_M)
    }
}

impl Land for River {
    fn clearance(&self, at: Vec2) -> Clearance {
        let pieces = self.reaches.iter().flat_map(|reach| reach.array_windows());
        pieces
            .map(|&[start, end]| Clearance::from_segment(at, start, end, Self::HALF_WIDTH_M))
            .fold(Clearance::OPEN, Clearance::nearer)
    }
}
