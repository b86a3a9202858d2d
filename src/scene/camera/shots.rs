//! Where the camera stands for each kind of shot.

use bevy::prelude::*;
use bevy_horsepower::{CullMargin, Motion};
use horsepower_valley::APEX;

use super::orbit::OrbitCamera;
use crate::config::HerdModel;
use crate::scene::landscape::Landscape;

/// The whole herd, however large, with the nearest horses just above the bottom of the picture.
/// `scale` is the model's.
pub fn wide(landscape: &Landscape, scale: f32) -> OrbitCamera {
    const BEHIND_APEX_M: f32 = 25.0;
    const HEIGHT_M: f32 = 8.0;
    /// Up, for some sky over the peaks.
    const PITCH_RAD: f32 = -0.025;
    const FOCUS_M: f32 = 60.0;
    let ground = landscape.point(APEX + Vec2::Y * BEHIND_APEX_M * scale);
    OrbitCamera::from_eye(
        ground + Vec3::Y * HEIGHT_M * scale,
        0.0,
        PITCH_RAD,
        FOCUS_M * scale,
    )
}

/// The whole bowl, from high over its near side.
pub fn overview(landscape: &Landscape, scale: f32) -> OrbitCamera {
    const FROM_APEX_M: Vec2 = Vec2::new(0.0, 75.0);
    const HEIGHT_M: f32 = 52.0;
    const FOCUS_M: f32 = 200.0;
    let eye = landscape.point(APEX + FROM_APEX_M * scale) + Vec3::Y * HEIGHT_M * scale;
    OrbitCamera::from_eye(eye, 0.0, -0.02, FOCUS_M * scale)
}

/// Where the camera stands to one horse. Lengths are for a model of a horse's size.
#[derive(Clone, Copy)]
pub struct Framing {
    distance_m: f32,
    height_m: f32,
    focus_height_m: f32,
    /// From the horse's heading to the camera, as the shot begins and as it ends.
    bearings_rad: [f32; 2],
}

impl Framing {
    /// Level with a runner's chest. It starts behind the shoulder and draws ahead.
    pub const GALLOP: Self = Self {
        distance_m: 9.0,
        height_m: 1.25,
        focus_height_m: 1.75,
        bearings_rad: [1.75, 0.95],
    };
    /// From a foal's side, with its mother behind it. It comes slowly round to their faces.
    pub const FOAL: Self = Self {
        distance_m: 6.0,
        height_m: 1.15,
        focus_height_m: 1.15,
        bearings_rad: [1.6, 0.9],
    };

    /// The view of a horse from one `side`, which is 1 or -1, at a `share` of the shot's time.
    pub fn view(
        self,
        landscape: &Landscape,
        scale: f32,
        subject: Stance,
        side: f32,
        share: f32,
    ) -> OrbitCamera {
        let [first, last] = self.bearings_rad;
        let way = Vec2::from_angle(side * first.lerp(last, share)).rotate(subject.heading);
        let eye = landscape.point(subject.position + way * self.distance_m * scale);
        OrbitCamera::between(
            eye + Vec3::Y * self.height_m * scale,
            landscape.point(subject.position) + Vec3::Y * self.focus_height_m * scale,
        )
    }
}

/// A horse's place and heading as the camera follows them, without their jitter.
#[derive(Clone, Copy)]
pub struct Stance {
    pub position: Vec2,
    pub heading: Vec2,
    velocity: Vec2,
}

impl Stance {
    pub fn of(motion: &Motion) -> Self {
        Self {
            position: motion.position,
            heading: motion.heading,
            velocity: motion.heading * motion.speed_mps,
        }
    }

    /// Where it will be if it keeps on.
    pub fn after(self, seconds: f32) -> Self {
        Self {
            position: self.position + self.velocity * seconds,
            ..self
        }
    }

    /// It keeps pace with the horse, so that a runner stays in the middle of the picture.
    pub fn follow(&mut self, motion: &Motion, seconds: f32) {
        const FOLLOW_PER_S: f32 = 2.0;
        const TURN_PER_S: f32 = 0.5;
        let wanted = Self::of(motion);
        *self = self.after(seconds);
        self.position
            .smooth_nudge(&wanted.position, FOLLOW_PER_S, seconds);
        self.velocity
            .smooth_nudge(&wanted.velocity, FOLLOW_PER_S, seconds);
        let turn_rad = self.heading.angle_to(wanted.heading) * (TURN_PER_S * seconds).min(1.0);
        self.heading = Vec2::from_angle(turn_rad).rotate(self.heading);
    }
}

/// The nearest river runs out of the wide view at both sides, and a score must draw every horse.
pub fn keep_whole_herd(
    mut commands: Commands,
    camera: Single<Entity, With<OrbitCamera>>,
    model: Res<HerdModel>,
) {
    const MARGIN_M: f32 = 60.0;
    (commands.entity(*camera)).insert(CullMargin(MARGIN_M * model.scale));
}

pub fn stand_still(
    mut orbit: Single<&mut OrbitCamera>,
    landscape: Res<Landscape>,
    model: Res<HerdModel>,
) {
    **orbit = wide(&landscape, model.scale);
}
