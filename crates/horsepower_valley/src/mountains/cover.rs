//! What covers a mountainside: meadow, forest, turf, scree, rock or snow.

use glam::{Vec2, Vec3};

use crate::ground_color::{FAR_MEADOW, WOODLAND};
use crate::noise::{gradient_noise, smoothstep};

const TURF: Vec3 = Vec3::new(0.15, 0.15, 0.055);
const SCREE: Vec3 = Vec3::new(0.23, 0.22, 0.205);
const DARK_ROCK: Vec3 = Vec3::new(0.065, 0.06, 0.07);
const PALE_ROCK: Vec3 = Vec3::new(0.16, 0.145, 0.135);

/// Heights above the bowl.
const TREE_LINE_M: f32 = 430.0;
const SNOW_LINE_M: f32 = 760.0;

/// A place on a mountain.
pub(super) struct Site {
    pub(super) at: Vec2,
    /// Above the bowl.
    pub(super) height_m: f32,
    pub(super) slope: f32,
    /// From -1 in a gully to 1 on a rib.
    pub(super) exposure: f32,
}

impl Site {
    /// The colour without snow, and a number that is over a half where snow lies.
    pub(super) fn cover(&self) -> (Vec3, f32) {
        let Self {
            at,
            height_m,
            slope,
            exposure,
        } = *self;
        let (broad, fine) = (
            gradient_noise(at / 700.0, 320),
            gradient_noise(at / 55.0, 321),
        );
        let level_m = height_m + 110.0 * broad + 45.0 * fine;

        let wooded = smoothstep(0.0, 50.0, level_m - 30.0 * exposure - 20.0);
        let above_trees = smoothstep(-30.0, 30.0, level_m + 60.0 * exposure - TREE_LINE_M);
        let stony = smoothstep(0.0, 150.0, level_m - 120.0 * exposure - TREE_LINE_M - 70.0);
        // Scree gathers in the gullies, under ribs that are too steep to hold it.
        let bare = smoothstep(
            0.75,
            1.0,
            slope + 0.4 * exposure + 0.15 * fine + height_m / 6000.0,
        ) * smoothstep(200.0, 420.0, level_m);
        let strata = gradient_noise(Vec2::new(at.x / 2500.0, level_m / 60.0), 322);
        let color = FAR_MEADOW
            .lerp(WOODLAND * (0.6 + 0.35 * fine), wooded)
            .lerp(TURF, above_trees)
            .lerp(SCREE * (1.0 + 0.12 * fine), stony)
            .lerp(DARK_ROCK.lerp(PALE_ROCK, 0.5 + 0.45 * strata), bare);

        let snow = (level_m - SNOW_LINE_M).min(330.0) / 900.0
            - 0.3 * exposure
            - 0.55 * (slope - 0.8).max(0.0);
        (
            color * (1.0 + 0.2 * exposure),
            0.5 + snow.min((level_m - TREE_LINE_M - 150.0) / 600.0),
        )
    }
}
