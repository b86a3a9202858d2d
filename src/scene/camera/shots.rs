//! Where the camera stands for each kind of shot.

use bevy::prelude::*;
use horsepower_valley::APEX;

use super::orbit::OrbitCamera;
use crate::config::HerdModel;
use crate::scene::landscape::Landscape;

/// The whole herd, however large, with the nearest horses just above the bottom of the picture.
/// `scale` is the model's.
pub fn wide(landscape: &Landscape, scale: f32) -> OrbitCamera {
    const BEHIND_APEX_M: f32 = 21.0;
    const HEIGHT_M: f32 = 8.5;
    const FOCUS_M: f32 = 60.0;
    let ground = landscape.point(APEX + Vec2::Y * BEHIND_APEX_M * scale);
    OrbitCamera::from_eye(
        ground + Vec3::Y * HEIGHT_M * scale,
        0.0,
        0.0,
        FOCUS_M * scale,
    )
}

/// The horses about `subject`, from the height of a rider, with the herd rising behind them.
pub fn close(landscape: &Landscape, scale: f32, subject: Vec2, yaw_rad: f32) -> OrbitCamera {
    const DISTANCE_M: f32 = 13.0;
    const HEIGHT_M: f32 = 2.7;
    const PITCH_RAD: f32 = 0.03;
    let ground = landscape.point(subject + Vec2::from_angle(-yaw_rad).perp() * DISTANCE_M * scale);
    OrbitCamera::from_eye(
        ground + Vec3::Y * HEIGHT_M * scale,
        yaw_rad,
        PITCH_RAD,
        DISTANCE_M * scale,
    )
}

pub fn stand_still(
    mut orbit: Single<&mut OrbitCamera>,
    landscape: Res<Landscape>,
    model: Res<HerdModel>,
) {
    **orbit = wide(&landscape, model.scale);
}
