//! The camera: a rig that looks at a point, and whoever moves it.

mod cinema;
mod hands;

use bevy::prelude::*;
use bevy_horsepower::{CrowdSystems, FearSource, Movement};

pub use self::hands::Pointer;
use crate::scene::Landscape;
use crate::steed::Steed;

/// Past the sky.
const FAR_M: f32 = 60_000.0;
const NEAR_M: f32 = 0.3;

/// The eye keeps this far above the ground.
const HEADROOM_M: f32 = 0.8;

/// The systems that place the camera, in `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct MoveCamera;

/// Who moves the camera.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Director {
    /// It drifts behind the nearest horses, with the whole herd beyond them.
    #[default]
    Cinema,
    /// The user.
    Free,
    /// The user, about a horse.
    Follow(Entity),
    /// The game; the user may still turn and zoom.
    Game,
    /// Nobody: it stands where the scene score sees every horse.
    Tripod,
}

/// Where the camera is, in terms of what it looks at.
#[derive(Component, Clone, Copy, Debug)]
pub struct Rig {
    pub focus: Vec3,
    /// At 0 it looks up the valley, toward -Z.
    pub yaw_rad: f32,
    /// Positive when it looks down.
    pub pitch_rad: f32,
    pub distance_m: f32,
}

impl Rig {
    /// Far enough back for the near corners of the herd, and high enough for its rim.
    const TRIPOD: Self = Self {
        focus: Vec3::new(0.0, 12.0, -20.0),
        yaw_rad: 0.0,
        pitch_rad: 0.09,
        distance_m: 85.0,
    };

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw_rad, -self.pitch_rad, 0.0)
    }

    /// The ground direction that is to the right and up on screen by `(x, y)`.
    pub fn over_ground(&self, on_screen: Vec2) -> Vec2 {
        Vec2::from_angle(-self.yaw_rad).rotate(Vec2::new(on_screen.x, -on_screen.y))
    }
}

pub fn body() -> impl Bundle {
    let lens = PerspectiveProjection {
        near: NEAR_M,
        far: FAR_M,
        near_clip_plane: Vec4::new(0.0, 0.0, -1.0, -NEAR_M),
        ..default()
    };
    // Horses shy from a camera that is low and near.
    (
        Camera3d::default(),
        Projection::Perspective(lens),
        Rig::TRIPOD,
        FearSource {
            radius_m: 0.0,
            strength: 0.6,
        },
    )
}

pub fn plugin(app: &mut App) {
    let is = |director| resource_equals::<Director>(director);
    app.init_resource::<Director>()
        .configure_sets(Update, MoveCamera.after(CrowdSystems::Steer))
        .add_systems(
            Update,
            (
                (hands::take_keys, hands::take_pointer, hands::startle)
                    .run_if(not(is(Director::Tripod))),
                cinema::film.run_if(is(Director::Cinema)),
                follow,
                place,
            )
                .chain()
                .in_set(MoveCamera),
        );
}

fn follow(
    mut director: ResMut<Director>,
    mut rig: Single<&mut Rig>,
    animals: Query<&Movement>,
    landscape: Res<Landscape>,
    steed: Res<Steed>,
    time: Res<Time<Real>>,
) {
    /// About the middle of a horse's chest.
    const FOCUS_HEIGHT_M: f32 = 1.3;
    const CATCH_UP_PER_S: f32 = 6.0;
    if let Director::Follow(horse) = *director {
        let Ok(movement) = animals.get(horse) else {
            *director = Director::Free;
            return;
        };
        let focus = landscape.point(movement.position) + Vec3::Y * FOCUS_HEIGHT_M * steed.scale;
        rig.focus
            .smooth_nudge(&focus, CATCH_UP_PER_S, time.delta_secs());
    }
}

fn place(
    camera: Single<(&Rig, &mut Transform, &mut FearSource)>,
    landscape: Res<Landscape>,
    director: Res<Director>,
    steed: Res<Steed>,
) {
    const PERSONAL_SPACE_M: f32 = 5.5;
    let (rig, mut transform, mut presence) = camera.into_inner();
    let mut eye = rig.focus + rig.rotation() * Vec3::Z * rig.distance_m;
    eye.y = eye.y.max(landscape.height(eye.xz()) + HEADROOM_M);
    *transform = Transform::from_translation(eye).looking_at(rig.focus, Vec3::Y);
    // A followed horse would run for ever.
    let is_felt = matches!(*director, Director::Cinema | Director::Free);
    presence.radius_m = if is_felt {
        PERSONAL_SPACE_M * steed.scale
    } else {
        0.0
    };
}
