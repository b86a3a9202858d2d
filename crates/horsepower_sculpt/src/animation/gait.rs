//! Turns a gait's parameters into a pose at each phase of the stride.

use std::array::from_fn;

use super::leg_ik::{Angles, HoofContact, Leg, foreleg, hind_leg};
use super::pose::Pose;
use crate::math::{bump, cosine, pitch, roll, smoothstep, yaw};
use crate::skeleton::{BODY, EAR, FORELOCK, HEAD, LOIN, MANE, NECK, PELVIS, Side, TAIL};

/// A cosine about `mean`, highest at phase `peak`. The gait sets its frequency.
#[derive(Clone, Copy)]
pub struct Oscillation {
    pub mean: f64,
    pub amplitude: f64,
    pub peak: f64,
}

/// How one pair of legs moves.
pub struct LegMotion<const N: usize> {
    /// The phase at which the left and the right hoof land.
    pub touchdown: [f64; 2],
    /// The fraction of the stride that a hoof is on the ground.
    pub duty: f64,
    /// How far ahead of its rest position the left and the right hoof are at mid-stance.
    pub centre_m: [f64; 2],
    /// How far the fetlock sinks under the horse's weight.
    pub sink_degrees: f64,
    /// How far each joint folds in the air.
    pub fold_degrees: Angles<N>,
    /// When in the flight, from 0 to 1, each joint is folded most.
    pub fold_peak: [f64; N],
    /// How far each joint stretches in the air: a hind leg trails, and a foreleg reaches.
    pub stretch_degrees: Angles<N>,
    /// The part of the flight that the stretch takes.
    pub stretch_span: [f64; 2],
    /// Negative brings the hooves in towards the midline.
    pub splay_degrees: f64,
}

pub struct Gait {
    pub name: &'static str,
    pub speed_mps: f64,
    pub stride_seconds: f64,
    /// The body rises twice a stride in a symmetrical gait, and once in the others.
    pub cycles_per_stride: f64,
    pub height_m: Oscillation,
    pub pitch_degrees: Oscillation,
    /// Negative tucks the quarters under.
    pub pelvis_degrees: Oscillation,
    pub neck_degrees: Oscillation,
    pub head_degrees: Oscillation,
    /// How far the hips rock from side to side.
    pub sway_degrees: f64,
    /// How far the tail streams: 0 hangs, 1 is level.
    pub wind: f64,
    pub fore: LegMotion<6>,
    pub hind: LegMotion<5>,
}

/// The heel lifts over this last fraction of the stance, and by this much.
const BREAKOVER_FRACTION: f64 = 0.35;
const BREAKOVER_DEGREES: f64 = 48.0;
/// The least height of a hoof in mid-flight.
const CLEARANCE_M: f64 = 0.04;
/// How far behind the joint before it a joint of the tail or the mane moves, in cycles.
const HAIR_LAG: f64 = 0.14;

impl Gait {
    pub fn pose(&self, phase: f64) -> Pose {
        let mut pose = self.body(phase);
        self.secondary_motion(&mut pose, phase);
        for side in [Side::Left, Side::Right] {
            let (fore, hind) = (
                foreleg(side, self.fore.splay_degrees),
                hind_leg(side, self.hind.splay_degrees),
            );
            fore.apply(&mut pose, self.leg_angles(&fore, &self.fore, side, phase));
            hind.apply(&mut pose, self.leg_angles(&hind, &self.hind, side, phase));
        }
        pose
    }

    fn value(&self, oscillation: Oscillation, phase: f64) -> f64 {
        oscillation.mean
            + oscillation.amplitude
                * cosine(
                    phase * self.cycles_per_stride,
                    oscillation.peak * self.cycles_per_stride,
                )
    }

    fn body(&self, phase: f64) -> Pose {
        let mut pose = Pose::REST;
        pose.root_offset.y = self.value(self.height_m, phase);
        pose.rotate(BODY, pitch(self.value(self.pitch_degrees, phase)));
        pose.bend(
            [LOIN, PELVIS],
            [0.4, 0.6].map(|fraction| fraction * self.value(self.pelvis_degrees, phase)),
        );
        // The hip over the planted hind leg is the higher one.
        let sway_degrees = self.sway_degrees * cosine(phase, self.hind.duty / 2.0);
        pose.rotate(PELVIS, roll(sway_degrees));
        pose.rotate(NECK[1], yaw(0.6 * sway_degrees));
        pose.bend(
            NECK,
            [0.45, 0.35, 0.2, 0.0].map(|fraction| fraction * self.value(self.neck_degrees, phase)),
        );
        pose.bend(
            [NECK[3], HEAD],
            [0.4, 0.6].map(|fraction| fraction * self.value(self.head_degrees, phase)),
        );
        pose
    }

    /// Sends the body's bounce down the tail and the mane as a travelling wave.
    fn secondary_motion(&self, pose: &mut Pose, phase: f64) {
        let bounce = |lag: f64| cosine((phase - self.height_m.peak) * self.cycles_per_stride, lag);
        let lift_degrees = [30.0, 22.0, 18.0, 8.0, 4.0];
        for (i, joint) in TAIL.into_iter().enumerate() {
            let lag = HAIR_LAG * i as f64;
            pose.rotate(
                joint,
                roll((4.5 - 2.0 * self.wind) * cosine(phase, 0.2 + lag)),
            );
            pose.rotate(
                joint,
                pitch(self.wind * lift_degrees[i] + (1.5 + 11.0 * self.wind) * bounce(0.15 + lag)),
            );
        }
        for (i, joint) in MANE.into_iter().rev().enumerate() {
            let lag = 1.5 * HAIR_LAG * i as f64;
            pose.rotate(
                joint,
                pitch(self.wind * (18.0 + 14.0 * bounce(0.2 + lag)))
                    * yaw((2.0 + 10.0 * self.wind) * cosine(phase, lag)),
            );
        }
        pose.rotate(FORELOCK, pitch(-self.wind * (14.0 + 10.0 * bounce(0.2))));
        for side in [Side::Left, Side::Right] {
            let back = self.wind * self.wind;
            pose.rotate(
                side.of(EAR),
                pitch(-25.0 * back + 3.0 * bounce(0.3)) * yaw(side.sign() * (10.0 + 35.0 * back)),
            );
        }
    }

    fn leg_angles<const N: usize>(
        &self,
        leg: &Leg<N>,
        motion: &LegMotion<N>,
        side: Side,
        phase: f64,
    ) -> Angles<N> {
        let touchdown = motion.touchdown[side as usize];
        let stance_m = self.speed_mps * self.stride_seconds * motion.duty;
        let planted = |progress: f64| {
            let breakover = ((progress - 1.0) / BREAKOVER_FRACTION + 1.0).max(0.0);
            let contact = HoofContact {
                ahead_m: motion.centre_m[side as usize] + stance_m * (0.5 - progress),
                heel_lift_degrees: BREAKOVER_DEGREES * breakover * breakover,
                fetlock_degrees: 14.0 + 12.0 * breakover
                    - (14.0 + motion.sink_degrees) * bump(0.5, 0.1 + 0.8 * progress),
            };
            leg.plant(&self.body(touchdown + progress * motion.duty), contact)
        };
        let since_touchdown = (phase - touchdown).rem_euclid(1.0);
        if since_touchdown <= motion.duty {
            return planted(since_touchdown / motion.duty);
        }

        // In the air the joints ease from lift-off to landing, and fold on the way. At both ends
        // they keep the stance's mean rate, so the leg trails first and overreaches last.
        let t = (since_touchdown - motion.duty) / (1.0 - motion.duty);
        let (lift_off, landing) = (planted(1.0), planted(0.0));
        let carry = (1.0 - motion.duty) / motion.duty * t * (1.0 - t) * (1.0 - 2.0 * t);
        let [start, end] = motion.stretch_span;
        let stretch = bump(0.5, (t - start) / (end - start));
        let angles = from_fn(|i| {
            let sweep = lift_off[i] - landing[i];
            let carried = if i < N - 3 { sweep * carry } else { 0.0 };
            let folded = motion.fold_degrees[i] * bump(motion.fold_peak[i], t);
            lift_off[i] - sweep * smoothstep(0.0, 1.0, t)
                + carried
                + folded
                + motion.stretch_degrees[i] * stretch
        });
        leg.keep_above(&self.body(phase), angles, CLEARANCE_M * 4.0 * t * (1.0 - t))
    }
}
