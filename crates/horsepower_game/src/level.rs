//! The layout of a level, and the obstacle queries on it.

use std::time::Duration;

use glam::Vec2;
use horsepower_herd::{Clearance, Land};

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

    fn clearance(&self, at: Vec2) -> Clearance {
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

/// A fenced field with a pen, and the horses to be driven into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Its title, which no other level has.
    pub name: &'static str,
    /// Half the size of the rectangle about the origin that holds all of it: at most 45 by 32 m.
    pub half_size_m: Vec2,
    /// The ground inside the pen.
    pub pen: Rect,
    /// The opening in the pen's fence.
    pub gate: Segment,
    /// Ponds, rocks and trees.
    pub obstacles: &'static [Obstacle],
    /// When the game is lost.
    pub time_limit: Duration,
    /// Each fence, as a polyline. The first goes round the field and the pen.
    pub(crate) fence_lines: &'static [&'static [Vec2]],
    /// Where each band grazes, and its size.
    pub(crate) bands: &'static [(Vec2, usize)],
    pub(crate) rider_start: Vec2,
    /// From 0, for a band that moves as one, to 1, for horses that scatter.
    pub(crate) wildness: f32,
}

impl Level {
    /// Every piece of fence, the pen's included.
    pub fn fences(&self) -> impl Iterator<Item = Segment> + use<> {
        let pieces = self
            .fence_lines
            .iter()
            .flat_map(|line| line.array_windows());
        pieces.map(|&[start, end]| Segment { start, end })
    }

    /// How many marked horses there are.
    pub fn horse_count(&self) -> usize {
        self.bands.iter().map(|&(_, size)| size).sum()
    }

    /// The unit vector that leads through the gate into the pen.
    pub fn into_pen(&self) -> Vec2 {
        let across = (self.gate.end - self.gate.start).perp().normalize();
        across * across.dot(self.pen.centre() - self.gate.start).signum()
    }

    /// The clearance from the fences alone.
    pub(crate) fn fence_clearance(&self, at: Vec2) -> Clearance {
        let clearances = self.fences().map(|fence| fence.clearance(at));
        clearances.fold(Clearance::OPEN, Clearance::nearer)
    }
}

impl Land for Level {
    fn clearance(&self, at: Vec2) -> Clearance {
        self.obstacles
            .iter()
            .map(|obstacle| Clearance::from_circle(at, obstacle.centre, obstacle.radius_m))
            .fold(self.fence_clearance(at), Clearance::nearer)
    }
}

/// A level with its gate as one more fence, for the rider and for penned horses.
pub(crate) struct WithGateShut<'a>(pub(crate) &'a Level);

impl Land for WithGateShut<'_> {
    fn clearance(&self, at: Vec2) -> Clearance {
        self.0.clearance(at).nearer(self.0.gate.clearance(at))
    }
}
