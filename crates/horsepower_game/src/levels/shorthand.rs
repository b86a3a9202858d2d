//! Short forms that keep a level's data readable.

use glam::{Vec2, vec2};

use crate::shapes::{Obstacle, ObstacleKind, Rect, Segment};

pub(super) const fn obstacle(kind: ObstacleKind, x: f32, z: f32, radius_m: f32) -> Obstacle {
    Obstacle {
        kind,
        centre: vec2(x, z),
        radius_m,
    }
}

pub(super) const fn rect(min: Vec2, max: Vec2) -> Rect {
    Rect { min, max }
}

pub(super) const fn segment(start: Vec2, end: Vec2) -> Segment {
    Segment { start, end }
}

/// Converts integer pairs to points, which keeps fences short and readable.
pub(super) const fn polyline<const N: usize>(pairs: [(i8, i8); N]) -> [Vec2; N] {
    let mut corners = [Vec2::ZERO; N];
    let mut index = 0;
    while index < N {
        corners[index] = vec2(pairs[index].0 as f32, pairs[index].1 as f32);
        index += 1;
    }
    corners
}
