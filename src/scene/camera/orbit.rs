//! A camera that orbits a point, and what moves it.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use bevy_horsepower::{FearSource, Movement};

use crate::config::HerdModel;
use crate::scene::landscape::Landscape;

/// Past the sky.
const FAR_M: f32 = 60_000.0;
const NEAR_M: f32 = 0.3;

/// The eye keeps this far above the ground, a lake or a mountain.
pub const HEADROOM_M: f32 = 0.8;

/// What moves the camera.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CameraMode {
    /// The director, who shows the whole herd and now and then a composed shot.
    #[default]
    Cinematic,
    /// The user.
    Free,
    /// The user, about a horse.
    Follow(Entity),
    /// The game; the user may still turn and zoom.
    Game,
    /// Nothing: it stands at the wide view, from which the scene score sees every horse.
    Fixed,
}

/// Where the camera is, in terms of what it looks at.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OrbitCamera {
    pub focus: Vec3,
    /// At 0 it looks up the valley, toward -Z.
    pub yaw_rad: f32,
    /// Positive when it looks down.
    pub pitch_rad: f32,
    pub distance_m: f32,
}

impl OrbitCamera {
    /// The view from `eye`, with its focus `distance_m` ahead.
    pub fn from_eye(eye: Vec3, yaw_rad: f32, pitch_rad: f32, distance_m: f32) -> Self {
        let mut orbit = Self {
            focus: eye,
            yaw_rad,
            pitch_rad,
            distance_m,
        };
        orbit.focus -= orbit.rotation() * Vec3::Z * distance_m;
        orbit
    }

    /// The view from `eye` toward `focus`.
    pub fn between(eye: Vec3, focus: Vec3) -> Self {
        let back = eye - focus;
        Self {
            focus,
            yaw_rad: back.x.atan2(back.z),
            pitch_rad: back.y.atan2(back.xz().length()),
            distance_m: back.length(),
        }
    }

    pub fn eye(&self) -> Vec3 {
        self.focus + self.rotation() * Vec3::Z * self.distance_m
    }

    /// The eye moves in a straight line, and turns the shorter way.
    pub fn lerp(&self, other: &Self, share: f32) -> Self {
        let turn_rad = (other.yaw_rad - self.yaw_rad + PI).rem_euclid(TAU) - PI;
        Self::from_eye(
            self.eye().lerp(other.eye(), share),
            self.yaw_rad + turn_rad * share,
            self.pitch_rad.lerp(other.pitch_rad, share),
            self.distance_m.lerp(other.distance_m, share),
        )
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw_rad, -self.pitch_rad, 0.0)
    }

    /// The ground direction that is to the right and up on screen by `(x, y)`.
    pub fn over_ground(&self, on_screen: Vec2) -> Vec2 {
        Vec2::from_angle(-self.yaw_rad).rotate(Vec2::new(on_screen.x, -on_screen.y))
    }
}

pub fn attach(mut commands: Commands, camera: Single<Entity, With<Camera3d>>) {
    let lens = PerspectiveProjection {
        near: NEAR_M,
        far: FAR_M,
        near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -NEAR_M),
        ..default()
    };
    // Horses shy from a camera that is low and near.
    commands.entity(*camera).insert((
        Projection::Perspective(lens),
        OrbitCamera::default(),
        FearSource {
            radius_m: 0.0,
            strength: 0.6,
        },
    ));
}

pub fn follow_horse(
    mut mode: ResMut<CameraMode>,
    mut orbit: Single<&mut OrbitCamera>,
    animals: Query<&Movement>,
    landscape: Res<Landscape>,
    model: Res<HerdModel>,
    time: Res<Time<Real>>,
) {
    /// About the middle of a horse's chest.
    const FOCUS_HEIGHT_M: f32 = 1.3;
    const CATCH_UP_PER_S: f32 = 6.0;
    if let CameraMode::Follow(horse) = *mode {
        let Ok(movement) = animals.get(horse) else {
            *mode = CameraMode::Free;
            return;
        };
        let focus = landscape.point(movement.position) + Vec3::Y * FOCUS_HEIGHT_M * model.scale;
        orbit
            .focus
            .smooth_nudge(&focus, CATCH_UP_PER_S, time.delta_secs());
    }
}

pub fn update_transform(
    camera: Single<(&OrbitCamera, &mut Transform, &mut FearSource)>,
    landscape: Res<Landscape>,
    mode: Res<CameraMode>,
    model: Res<HerdModel>,
) {
    const FEAR_RADIUS_M: f32 = 5.5;
    let (orbit, mut transform, mut fear) = camera.into_inner();
    let mut eye = orbit.eye();
    eye.y = eye.y.max(landscape.surface_height(eye.xz()) + HEADROOM_M);
    *transform = Transform::from_translation(eye).looking_at(orbit.focus, Vec3::Y);
    // A horse that is followed or filmed must not fear the camera, or it would never stop fleeing.
    let frightens = *mode == CameraMode::Free;
    fear.radius_m = if frightens {
        FEAR_RADIUS_M * model.scale
    } else {
        0.0
    };
}
