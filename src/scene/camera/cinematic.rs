//! The default camera: it drifts slowly behind the nearest horses.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_horsepower::{Animal, Crowd, CrowdStats, Movement};
use rand::RngExt;
use rand::rngs::SmallRng;

use super::orbit::OrbitCamera;
use crate::config::HerdModel;
use crate::scene::landscape::Landscape;

/// The lowest ids live nearest the valley's mouth. The camera looks at only this many, to stay cheap.
const SUBJECTS: usize = 160;

/// A horse this much further up the valley has a third of the weight in where the camera looks.
const FALLOFF_M: f32 = 5.0;

/// The rate at which the camera eases towards its shot.
const EASE_PER_S: f32 = 0.35;

/// The nearest horses sit this far below the middle of the picture.
const SUBJECT_BELOW_RAD: f32 = 0.23;

/// A slow swing between -1 and 1.
struct Sway {
    period_s: f64,
    phase: f64,
}

impl Sway {
    fn at(&self, time: &Time<Real>) -> f32 {
        let turns = time.elapsed_secs_f64() / self.period_s + self.phase;
        (turns.fract() as f32 * TAU).sin()
    }
}

/// The camera's path, which differs from run to run. No score depends on it.
pub struct Shot {
    height: Sway,
    yaw: Sway,
}

impl Default for Shot {
    fn default() -> Self {
        let mut rng: SmallRng = rand::make_rng();
        let [height, yaw] = [40.0..55.0, 60.0..80.0].map(|periods_s| Sway {
            period_s: rng.random_range(periods_s),
            phase: rng.random(),
        });
        Self { height, yaw }
    }
}

pub fn move_rig(
    mut orbit: Single<&mut OrbitCamera>,
    animals: Query<(&Animal, &Movement)>,
    crowd: Option<Res<Crowd>>,
    stats: Res<CrowdStats>,
    landscape: Res<Landscape>,
    model: Res<HerdModel>,
    time: Res<Time<Real>>,
    shot: Local<Shot>,
) {
    let scale = model.scale;
    let ambient = animals.iter().filter(|(animal, _)| animal.id().is_some());
    let weighted = ambient.take(SUBJECTS).map(|(_, movement)| {
        let at = movement.position / scale;
        // Those who stray to the side or behind the mouth are not followed there.
        let weight = ((-at.y.abs() - 0.5 * at.x.abs()) / FALLOFF_M).exp();
        movement.position.extend(1.0) * weight
    });
    let sum: Vec3 = weighted.sum();
    let subject = if sum.z > 0.0 {
        sum.xy() / sum.z
    } else {
        Vec2::NEG_Y * 10.0
    };

    // A deeper herd needs a higher camera, or its front row would hide it.
    let reach_m = crowd.map_or(0.0, |crowd| crowd.territory().reach_m(stats.frame.count)) / scale;
    let height_m = (3.4 + 0.12 * reach_m.sqrt() + 0.9 * shot.height.at(&time)) * scale;
    let back_m = 6.0 * scale + 1.6 * height_m;
    let pitch_rad = height_m.atan2(back_m) - SUBJECT_BELOW_RAD;
    let wanted = OrbitCamera {
        focus: landscape.point(subject) + Vec3::Y * (height_m - back_m * pitch_rad.tan()),
        yaw_rad: 0.16 * shot.yaw.at(&time),
        pitch_rad,
        distance_m: back_m / pitch_rad.cos(),
    };

    // The opening shot is a cut, which lasts until the first horses are there.
    let is_opening = time.elapsed_secs() < 1.5;
    let share = if is_opening {
        1.0
    } else {
        1.0 - (-EASE_PER_S * time.delta_secs()).exp()
    };
    orbit.focus = orbit.focus.lerp(wanted.focus, share);
    orbit.yaw_rad = orbit.yaw_rad.lerp(wanted.yaw_rad, share);
    orbit.pitch_rad = orbit.pitch_rad.lerp(wanted.pitch_rad, share);
    orbit.distance_m = orbit.distance_m.lerp(wanted.distance_m, share);
}
