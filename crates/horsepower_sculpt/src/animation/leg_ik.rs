//! Inverse kinematics for one leg, in the side view.
//!
//! A leg has five or six joints but moves in only two ways: it swings and it folds.
//! Solving for those two amounts gives one answer, which varies smoothly.

use std::array::from_fn;

use glam::{DMat2, DVec2, DVec3, Vec3Swizzles};

use super::pose::Pose;
use crate::math::{pitch, roll};
use crate::skeleton::{FORELEG, HIND_LEG, JointId, Side, rest_position};

/// Each joint's pitch in degrees, from the top of the leg to the hoof.
pub type Angles<const N: usize> = [f64; N];

/// The toe and the heel relative to the hoof's joint.
const TOE: DVec3 = DVec3::new(0.0, -0.07, 0.092);
const HEEL: DVec3 = DVec3::new(0.0, -0.07, -0.045);

pub struct Leg<const N: usize> {
    joints: [JointId; N],
    /// What one degree of backward swing does to each joint.
    swing: Angles<N>,
    /// What one degree of folding does to each joint.
    fold: Angles<N>,
    /// How far the whole leg leans to the horse's left.
    lean_degrees: f64,
}

/// A foreleg, leaning outward by `splay_degrees`.
pub fn foreleg(side: Side, splay_degrees: f64) -> Leg<6> {
    Leg {
        joints: FORELEG.map(|joint| side.of(joint)),
        swing: [0.55, 0.15, 0.30, 0.0, 0.0, 0.0],
        fold: [-0.5, 1.5, -1.0, 0.0, 0.0, 0.0],
        lean_degrees: side.sign() * splay_degrees,
    }
}

/// A hind leg, leaning outward by `splay_degrees`.
pub fn hind_leg(side: Side, splay_degrees: f64) -> Leg<5> {
    Leg {
        joints: HIND_LEG.map(|joint| side.of(joint)),
        swing: [1.0, 0.0, 0.0, 0.0, 0.0],
        fold: [-0.85, 1.45, -1.4, 0.0, 0.0],
        lean_degrees: side.sign() * splay_degrees,
    }
}

/// Where and how a hoof meets the ground.
#[derive(Clone, Copy, Default)]
pub struct HoofContact {
    /// How far ahead of its rest position the toe is.
    pub ahead_m: f64,
    /// How far the hoof has rolled over its toe.
    pub heel_lift_degrees: f64,
    /// The fetlock's bend: negative under load.
    pub fetlock_degrees: f64,
}

impl<const N: usize> Leg<N> {
    pub fn apply(&self, pose: &mut Pose, angles: Angles<N>) {
        for (joint, angle) in self.joints.into_iter().zip(angles) {
            pose.rotations[joint] = pitch(angle);
        }
        // However the body rolls, the leg keeps its own lean, or the hoof would slide sideways.
        let (_, top) = pose.model_transform(self.joints[0]);
        let body_roll_degrees = libm::asin((top * DVec3::X).y).to_degrees();
        pose.rotate(self.joints[0], roll(self.lean_degrees - body_roll_degrees));
    }

    /// The angles that put this leg's hoof at `contact`, given the body's pose.
    pub fn plant(&self, body: &Pose, contact: HoofContact) -> Angles<N> {
        let toe = rest_position(self.joints[N - 1]) + TOE + DVec3::Z * contact.ahead_m;
        let mut start = [0.0; N];
        start[N - 2] = contact.fetlock_degrees;
        let mut angles = self.solve_ik(
            body,
            start,
            (toe - pitch(contact.heel_lift_degrees) * TOE).yz(),
        );
        let (_, hoof) = self.posed(body, angles).model_transform(self.joints[N - 1]);
        angles[N - 1] = contact.heel_lift_degrees - 2.0 * libm::atan2(hoof.x, hoof.w).to_degrees();
        angles
    }

    /// Folds the leg further if its hoof would be lower than `height_m`.
    pub fn keep_above(&self, body: &Pose, mut angles: Angles<N>, height_m: f64) -> Angles<N> {
        // Folding also tilts the hoof, so it takes a few rounds.
        for _ in 0..3 {
            let (origin, rotation) = self.posed(body, angles).model_transform(self.joints[N - 1]);
            let lowest = origin.y + (rotation * TOE).y.min((rotation * HEEL).y);
            if lowest < height_m {
                angles = self.solve_ik(body, angles, origin.yz() + DVec2::X * (height_m - lowest));
            }
        }
        angles
    }

    fn posed(&self, body: &Pose, angles: Angles<N>) -> Pose {
        let mut pose = body.clone();
        self.apply(&mut pose, angles);
        pose
    }

    /// Swings and folds from `start` until the hoof's joint is at `target`, which is `(y, z)`.
    fn solve_ik(&self, body: &Pose, start: Angles<N>, target: DVec2) -> Angles<N> {
        /// Keeps a nearly straight leg from flipping to the other bend.
        const DAMPING: f64 = 2e-6;
        const DIFFERENCE_STEP_DEGREES: f64 = 0.01;
        let angles = |amounts: DVec2| {
            from_fn(|i| start[i] + self.swing[i] * amounts.x + self.fold[i] * amounts.y)
        };
        let hoof = |amounts| {
            self.posed(body, angles(amounts))
                .model_transform(self.joints[N - 1])
                .0
                .yz()
        };
        let mut amounts = DVec2::ZERO;
        for _ in 0..40 {
            let at = hoof(amounts);
            let [swing, fold] = DVec2::AXES.map(|axis| {
                (hoof(amounts + axis * DIFFERENCE_STEP_DEGREES) - at) / DIFFERENCE_STEP_DEGREES
            });
            let slope = DMat2::from_cols(swing, fold);
            amounts += (slope.transpose() * slope + DMat2::IDENTITY * DAMPING).inverse()
                * (slope.transpose() * (target - at));
        }
        angles(amounts)
    }
}
