//! Bends the spine into a turn, and leans the body.

use glam::{Quat, Vec3, Vec3A};
use horsepower_anim::{BakedModel, Corrections, Posed};

use crate::math::{limit, small_rotation, small_yaw};
use crate::springs::Springs;

/// The angle between the hips and the shoulders, for each radian a second of turning, and its limit.
const BEND_S: f32 = 0.42;
const MAX_BEND_RAD: f32 = 0.42;
/// The shares of that angle that the chest, the loin and the pelvis take. The last two face back.
const SHARES: [f32; 3] = [0.4, -0.3, -0.3];
/// A horse leans less than a bicycle would, since it stands on more than a line.
const LEAN_SHARE: f32 = 0.6;
const MAX_LEAN_RAD: f32 = 0.22;

/// The chest, the loin and the pelvis.
#[derive(Clone, Debug)]
pub(crate) struct Spine([usize; 3]);

/// The two ends of the spine that legs hang from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Girdle {
    Shoulders,
    Hips,
}

/// What a bend has done to one animal.
pub(crate) struct Bend {
    /// Positive to the left.
    pub angle_rad: f32,
    /// About the line of the ground under the body.
    pub lean: Quat,
    /// The pivot and the rotation of each joint.
    joints: [(Vec3A, Quat); 3],
}

impl Spine {
    pub fn find(model: &BakedModel) -> Option<Self> {
        let [chest, loin, pelvis] = ["chest", "loin", "pelvis"].map(|name| model.find_joint(name));
        Some(Self([chest?, loin?, pelvis?]))
    }

    pub fn bend(
        &self,
        springs: &Springs,
        weight: f32,
        posed: &Posed,
        lane: usize,
        out: &mut Corrections,
    ) -> Bend {
        let angle_rad = weight * limit(BEND_S * springs.turn_rad_per_s, MAX_BEND_RAD);
        let lean_rad = weight * limit(LEAN_SHARE * springs.cornering(), MAX_LEAN_RAD);
        let joints = std::array::from_fn(|index| {
            let (joint, rotation) = (self.0[index], small_yaw(SHARES[index] * angle_rad));
            out.set_rotation(lane, joint, rotation);
            (posed.joint_position(lane, joint)).map_or((Vec3A::ZERO, Quat::IDENTITY), |pivot| {
                (pivot.into(), rotation.normalize())
            })
        });
        Bend {
            angle_rad,
            lean: small_rotation(Vec3::NEG_Z * lean_rad).normalize(),
            joints,
        }
    }
}

impl Bend {
    /// How far the bend has turned a girdle.
    pub fn yaw_rad(&self, girdle: Girdle) -> f32 {
        let [chest, loin, pelvis] = SHARES;
        match girdle {
            Girdle::Shoulders => self.angle_rad * chest,
            Girdle::Hips => self.angle_rad * (loin + pelvis),
        }
    }

    /// Where the bend takes a point of a leg. Its height does not change.
    pub fn carry(&self, girdle: Girdle, point: Vec3A) -> Vec3A {
        let turn = |point, (pivot, rotation): (Vec3A, Quat)| pivot + rotation * (point - pivot);
        let [chest, loin, pelvis] = self.joints;
        match girdle {
            Girdle::Shoulders => turn(point, chest),
            Girdle::Hips => turn(turn(point, pelvis), loin),
        }
    }
}
