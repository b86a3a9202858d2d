//! The horse, and animals that have been moving for a while.

use std::sync::LazyLock;

use glam::{Affine3A, Mat3, Vec2, Vec3Swizzles, vec3};
use horsepower_anim::{BakedModel, Model, Overrides, Playback, Role};
use horsepower_modifiers::{Attention, Springs};

pub const STEP_S: f32 = 1.0 / 30.0;

pub static HORSE: LazyLock<BakedModel> = LazyLock::new(|| {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/horse.glb");
    BakedModel::new(&Model::open(path).unwrap(), &Overrides::default()).unwrap()
});

pub fn playing(role: Role, phase: f32) -> Playback {
    Playback {
        clips: [HORSE.clip_for(role); 2],
        phases: [phase; 2],
        blend: 0.0,
    }
}

/// The frame that the plugin draws an animal in: on the plane through three points of the ground.
pub fn frame_on(ground: impl Fn(Vec2) -> f32, at: Vec2, heading: Vec2) -> Affine3A {
    let corners = [Vec2::new(-0.6, -0.3), Vec2::new(0.6, -0.3), Vec2::Y * 0.6];
    let [left, right, ahead] = corners.map(|corner| ground(at + corner));
    let slope = Vec2::new((right - left) / 1.2, (ahead - left.midpoint(right)) / 0.9);
    let along_ground = |offset: Vec2| vec3(offset.x, offset.dot(slope), offset.y);
    let (forward, side) = (along_ground(heading).normalize(), -heading.perp());
    let up = forward.cross(side.extend(0.0).xzy());
    Affine3A::from_mat3_translation(
        Mat3::from_cols(along_ground(side), up, forward),
        vec3(at.x, (left + right + ahead) / 3.0, at.y),
    )
}

/// The springs after three seconds of turning left, which end with the animal facing +Z.
pub fn after_turning(turn_rad_per_s: f32, speed_mps: f32, threat: Option<Vec2>) -> Springs {
    let heading =
        |steps_left: u8| Vec2::from_angle(turn_rad_per_s * STEP_S * f32::from(steps_left)).perp();
    let threat = Attention::strongest(Vec2::ZERO, threat.map(|threat| (threat, 100.0)));
    let mut springs = Springs::new(heading(90), speed_mps);
    for steps_left in (0..90).rev() {
        springs.update(heading(steps_left), speed_mps, threat, STEP_S);
    }
    springs
}
