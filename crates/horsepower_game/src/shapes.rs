//! The shapes that a level is made of.

use glam::Vec2;
use horsepower_herd::Clearance;

/// Half the thickness of a fence.
const RAIL_RADIUS_M: f32 = 0.2;

/// A straight piece of fence, or a gate's opening.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// One end.
    pub start: Vec2,
    /// The other end.
    pub end: Vec2,
}

impl Segment {
    /// The point halfway along.
    pub fn middle(&self) -> Vec2 {
        self.start.midpoint(self.end)
    }

    pub(crate) fn clearance(&self, at: Vec2) -> Clearance {
        Clearance::from_segment(at, self.start, self.end, RAIL_RADIUS_M)
    }
}

/// A rectangle along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the least x and z.
    pub min: Vec2,
    /// The opposite corner.
    pub max: Vec2,
}

impl Rect {
    /// The middle.
    pub fn centre(&self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// Whether a point is inside it or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}

/// What an obstacle looks like. Every kind blocks movement in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObstacleKind {
    /// Water.
    Pond,
    /// A boulder.
    Rock,
    /// A tree, whose radius is that of the ground around its trunk.
    Tree,
}

/// A disc that neither horses nor the rider can enter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obstacle {
    /// What it looks like.
    pub kind: ObstacleKind,
    /// Its middle.
    pub centre: Vec2,
    /// Its radius.
    pub radius_m: f32,
}

impl Obstacle {
    pub(crate) fn clearance(&self, at: Vec2) -> Clearance {
        Clearance::from_circle(at, self.centre, self.radius_m)
    }
}
