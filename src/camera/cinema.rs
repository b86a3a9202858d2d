//! The default camera: a slow crane behind the nearest horses.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_horsepower::{Animal, Crowd, CrowdStats, Movement};

use super::Rig;
use crate::scene::Landscape;
use crate::steed::Steed;

/// The lowest ids live nearest the valley's mouth. Looking at no more keeps this off the profile.
const CAST: usize = 160;

/// A horse this much further up the valley has a third of the say in where the camera looks.
const FAVOUR_M: f32 = 5.0;

/// The rate at which the rig closes on where it should be.
const EASE_PER_S: f32 = 0.35;

/// The nearest horses sit this far below the middle of the picture.
const SUBJECT_BELOW_RAD: f32 = 0.23;

/// Swings slowly from 0 through ±1.
fn sway(time: &Time<Real>, period_s: f64) -> f32 {
    ((time.elapsed_secs_f64() / period_s).fract() as f32 * TAU).sin()
}

pub fn film(
    mut rig: Single<&mut Rig>,
    animals: Query<(&Animal, &Movement)>,
    crowd: Option<Res<Crowd>>,
    stats: Res<CrowdStats>,
    landscape: Res<Landscape>,
    steed: Res<Steed>,
    time: Res<Time<Real>>,
) {
    let scale = steed.scale;
    let ambient = animals.iter().filter(|(animal, _)| animal.id().is_some());
    let weighted = ambient.take(CAST).map(|(_, movement)| {
        let at = movement.position / scale;
        // Those who stray to the side or behind the mouth are not followed there.
        let weight = ((-at.y.abs() - 0.5 * at.x.abs()) / FAVOUR_M).exp();
        movement.position.extend(1.0) * weight
    });
    let sum: Vec3 = weighted.sum();
    let subject = if sum.z > 0.0 {
        sum.xy() / sum.z
    } else {
        Vec2::NEG_Y * 10.0
    };

    // A deeper herd needs a higher crane, or its front rank would hide it.
    let reach_m = crowd.map_or(0.0, |crowd| crowd.territory().reach_m(stats.frame.count)) / scale;
    let height_m = (3.4 + 0.12 * reach_m.sqrt() + 0.9 * sway(&time, 47.0)) * scale;
    let back_m = 6.0 * scale + 1.6 * height_m;
    let pitch_rad = height_m.atan2(back_m) - SUBJECT_BELOW_RAD;
    let wanted = Rig {
        focus: landscape.point(subject) + Vec3::Y * (height_m - back_m * pitch_rad.tan()),
        yaw_rad: 0.16 * sway(&time, 71.0),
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
    rig.focus = rig.focus.lerp(wanted.focus, share);
    rig.yaw_rad = rig.yaw_rad.lerp(wanted.yaw_rad, share);
    rig.pitch_rad = rig.pitch_rad.lerp(wanted.pitch_rad, share);
    rig.distance_m = rig.distance_m.lerp(wanted.distance_m, share);
}
