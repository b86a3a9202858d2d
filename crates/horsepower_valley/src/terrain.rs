//! The height of the ground, and the lakes in it.

use glam::{FloatExt, Vec2, Vec3};
use horsepower_herd::Clearance;

use crate::noise::{smoothstep, value_noise};

/// The tip of the wedge that the herd lives in, as (x, z). It is a little way up the bowl's side.
pub const APEX: Vec2 = Vec2::new(0.0, 125.0);

/// Half the angle of that wedge, in radians. It fits a 16:9 view with hills at both sides.
pub const HALF_ANGLE: f32 = 0.6;
// Written out, because the herd's obstacles depend on them and systems' sines differ.
const HALF_ANGLE_COS: f32 = 0.825_335_6;
const HALF_ANGLE_SIN: f32 = 0.564_642_5;

/// The hills begin this far outside the wedge.
const FLOOR_MARGIN_M: f32 = 24.0;

/// The bowl's slope tends to this, and has three quarters of it at [`BOWL_RADIUS_M`]. From above
/// the apex, each doubling of distance then takes a like share of the picture's height.
pub(crate) const BOWL_SLOPE: f32 = 0.28;
const BOWL_RADIUS_M: f32 = 640.0;

pub(crate) struct Lake {
    pub(crate) centre: Vec2,
    pub(crate) radius_m: f32,
}

/// They lie at the bottom of the bowl, because water above the eye cannot be seen.
pub(crate) const LAKES: [Lake; 2] = [
    Lake {
        centre: Vec2::new(-92.0, -58.0),
        radius_m: 27.0,
    },
    Lake {
        centre: Vec2::new(96.0, -74.0),
        radius_m: 17.0,
    },
];

impl Lake {
    /// How far bays and headlands stray from a circle, as a share of the radius.
    pub(crate) const WOBBLE: f32 = 0.28;

    pub(crate) fn level_m(&self) -> f32 {
        floor_height(self.centre) - self.radius_m * 0.04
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

/// How far up the hills beside the wedge a point is; negative on the floor between them.
pub(crate) fn hillside_m(at: Vec2) -> f32 {
    let at = at - APEX;
    at.x.abs() * HALF_ANGLE_COS + at.y * HALF_ANGLE_SIN - FLOOR_MARGIN_M
}

/// The bowl without its hills.
pub(crate) fn floor_height(at: Vec2) -> f32 {
    let radius_m = at.length();
    BOWL_SLOPE * radius_m * radius_m / (radius_m + BOWL_RADIUS_M)
}

pub(crate) fn height(at: Vec2) -> f32 {
    // Each size of hill has its own ring. Nearer, it would hide the herd. Farther, the ground's mesh
    // would be too coarse for it, and would bury hooves.
    let distance_m = at.distance(APEX);
    let hills = |height_m: f32, size_m: f32, layer| {
        let sizes = distance_m / size_m;
        let share = smoothstep(0.3, 2.5, sizes) * smoothstep(9.0, 3.0, sizes);
        if share > 0.0 {
            share * height_m * value_noise(at, size_m, layer)
        } else {
            0.0
        }
    };
    let mut ground_m =
        floor_height(at) + hills(1.1, 62.0, 1) + hills(5.0, 210.0, 2) + hills(20.0, 760.0, 3);
    let hillside_m = hillside_m(at);
    if hillside_m > 0.0 {
        let slope_m = 0.34 * hillside_m * hillside_m / (hillside_m + 70.0);
        let ridges = 1.0 + 0.3 * value_noise(at, 170.0, 4) + 0.35 * value_noise(at, 520.0, 5);
        // Near the apex they stay low, or their shadow would cover the nearest horses.
        let share = smoothstep(150.0, 900.0, distance_m);
        ground_m += share * ridges * slope_m / (1.0 + slope_m / 260.0);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_written_sine_and_cosine_are_those_of_the_half_angle() {
        let (sin, cos) = f64::from(HALF_ANGLE).sin_cos();
        assert_eq!((HALF_ANGLE_SIN, HALF_ANGLE_COS), (sin as f32, cos as f32));
    }
}
