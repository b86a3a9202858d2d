//! Swings the mane and the tail.

use glam::{Vec2, Vec3, vec3};
use horsepower_anim::{BakedModel, Corrections, Posed};

use crate::math::small_rotation;
use crate::springs::Springs;

/// How far each joint turns for a push as strong as gravity.
const TAIL_RAD: f32 = 0.24;
const MANE_RAD: f32 = 0.7;
/// The way that the mane's hair lies from the crest.
const MANE_DIRECTION: Vec3 = vec3(0.0, 0.45, -0.89);
/// The quarters stop a tail from swinging further forward than this push takes it.
const MAX_FORWARD_PUSH: f32 = 0.12;

#[derive(Clone, Debug)]
pub(crate) struct Hair {
    /// From the root to the tip.
    tail: Vec<usize>,
    /// From the withers to the poll.
    mane: Vec<usize>,
}

impl Hair {
    pub fn find(model: &BakedModel) -> Self {
        let numbered = |name| {
            (1..)
                .map_while(|number| model.find_joint(&format!("{name}_{number}")))
                .collect()
        };
        Self {
            tail: numbered("tail"),
            mane: numbered("mane"),
        }
    }

    pub fn swing(
        &self,
        springs: &Springs,
        weight: f32,
        posed: &Posed,
        lane: usize,
        out: &mut Corrections,
    ) {
        let [root, tip] = (springs.hair).map(|swing| swing.offset.clamp_length_max(1.0) * weight);
        let mut swing = |joints: &[usize], direction: Vec3, gain_rad, max_forward: f32| {
            let step = (joints.len() as f32).recip();
            for (index, &joint) in joints.iter().enumerate() {
                let Vec2 { x, y } = root.lerp(tip, index as f32 * step);
                let axis = direction.cross(vec3(x, 0.0, y.min(max_forward)));
                out.set_rotation(lane, joint, small_rotation(axis * gain_rad));
            }
        };
        swing(&self.mane, MANE_DIRECTION, MANE_RAD, 1.0);

        // A tail hangs at rest and streams at a gallop, so its direction comes from the pose.
        let position = |&joint: &usize| posed.joint_position(lane, joint);
        let ends =
            (self.tail.first().and_then(position)).zip(self.tail.iter().rev().find_map(position));
        if let Some((dock, end)) = ends {
            let direction = (end - dock).normalize_or(vec3(0.0, -0.7, -0.7));
            swing(&self.tail, direction, TAIL_RAD, MAX_FORWARD_PUSH);
        }
    }
}
