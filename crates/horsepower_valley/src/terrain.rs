//! The height of the ground, and the lakes in it.

use glam::{FloatExt, Vec2, Vec3};
use horsepower_herd::Clearance;

use crate::noise::{smoothstep, value_noise};

/// Half the angle of the valley's floor, in radians. It fits a 16:9 view with hills at both sides.
pub const HALF_ANGLE: f32 = 0.48;

/// Half the width of the floor at the origin: room for the camera and the playing field.
const FLOOR_HALF_WIDTH_M: f32 = 62.0;

pub(crate) struct Lake {
    pub(crate) centre: Vec2,
    pub(crate) radius_m: f32,
}

/// The lakes grow with distance, so that a herd of any size has one in view.
pub(crate) const LAKES: [Lake; 3] = [
    Lake {
        centre: Vec2::new(-44.0, -92.0),
        radius_m: 21.0,
    },
    Lake {
        centre: Vec2::new(150.0, -470.0),
        radius_m: 70.0,
    },
    Lake {
        centre: Vec2::new(-380.0, -1350.0),
        radius_m: 150.0,
    },
];

impl Lake {
    /// How far bays and headlands stray from a circle, as a share of the radius.
    pub(crate) const WOBBLE: f32 = 0.28;

    pub(crate) fn level_m(&self) -> f32 {
        floor_height(self.centre) - self.radius_m * 0.06
    }

    /// The distance from the shore, negative in the water. Far away it is a cheap lower bound.
    pub(crate) fn shore_distance_m(&self, at: Vec2) -> f32 {
        let beyond = at.distance(self.centre) - self.radius_m;
        let bulge = if beyond > 2.0 * self.radius_m {
            1.0
        } else {
            value_noise(at, self.radius_m, 11)
        };
        beyond - bulge * Self::WOBBLE * self.radius_m
    }

    pub(crate) fn clearance(&self, at: Vec2) -> Clearance {
        Clearance {
            distance_m: self.shore_distance_m(at),
            away: (at - self.centre).normalize_or(Vec2::X),
        }
    }

    /// Lowers `ground_m` into this lake's basin.
    fn carve(&self, at: Vec2, ground_m: f32) -> f32 {
        let shore_m = self.shore_distance_m(at);
        let basin_m = 1.5 * self.radius_m;
        if shore_m >= basin_m {
            return ground_m;
        }
        (self.level_m() + 0.1 * shore_m).lerp(ground_m, smoothstep(0.0, basin_m, shore_m))
    }
}

/// How far up the valley's side a point is; negative on the floor.
pub(crate) fn hillside_m(at: Vec2) -> f32 {
    let aside = at.x.abs() * HALF_ANGLE.cos() + at.y * HALF_ANGLE.sin();
    aside - FLOOR_HALF_WIDTH_M
}

/// The floor without its hills: it climbs to a crest about three kilometres up the valley.
fn floor_height(at: Vec2) -> f32 {
    let depth_m = (-at.y).max(0.0);
    let rise_m = 0.085 * depth_m * depth_m / (depth_m + 350.0);
    rise_m / (1.0 + rise_m / 900.0)
}

pub(crate) fn height(at: Vec2) -> f32 {
    // Large hills begin further out, where they cannot hide the herd from the camera.
    let distance_m = at.length();
    let mut ground_m = floor_height(at)
        + 1.3 * value_noise(at, 62.0, 1)
        + 5.0 * value_noise(at, 210.0, 2) * smoothstep(40.0, 420.0, distance_m)
        + 24.0 * value_noise(at, 760.0, 3) * smoothstep(400.0, 2200.0, distance_m);
    let hillside_m = hillside_m(at);
    if hillside_m > 0.0 {
        let slope_m = 0.34 * hillside_m * hillside_m / (hillside_m + 70.0);
        let ridges = 1.0 + 0.3 * value_noise(at, 170.0, 4) + 0.35 * value_noise(at, 520.0, 5);
        ground_m += ridges * slope_m / (1.0 + slope_m / 260.0);
    }
    LAKES
        .iter()
        .fold(ground_m, |ground_m, lake| lake.carve(at, ground_m))
}

/// The point of the ground above or below `at`.
pub(crate) fn on_ground(at: Vec2) -> Vec3 {
    Vec3::new(at.x, height(at), at.y)
}

/// The ground's normal, averaged over `span_m`.
pub(crate) fn normal(at: Vec2, span_m: f32) -> Vec3 {
    let fall = |way: Vec2| height(at - way * span_m / 2.0) - height(at + way * span_m / 2.0);
    Vec3::new(fall(Vec2::X), span_m, fall(Vec2::Y)).normalize()
}

/// The distance from the nearest shore, negative in the water.
pub(crate) fn shore_distance_m(at: Vec2) -> f32 {
    LAKES
        .iter()
        .map(|lake| lake.shore_distance_m(at))
        .fold(f32::INFINITY, f32::min)
}
