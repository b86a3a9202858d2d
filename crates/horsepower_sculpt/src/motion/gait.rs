//! How a gait's figures become a pose at each phase of the stride.

use std::array::from_fn;

use super::leg::{Angles, Footing, Leg, foreleg, hind_leg};
use super::pose::Pose;
use crate::math::{hump, pitch, ramp, roll, wave, yaw};
use crate::skeleton::{BODY, EAR, FORELOCK, HEAD, LOIN, MANE, NECK, PELVIS, Side, TAIL};

/// A value that swings about its mean, `beats` times a stride, and is highest at phase `peak`.
#[derive(Clone, Copy)]
pub struct Swing {
    pub mean: f64,
    pub amplitude: f64,
    pub peak: f64,
}

/// How one pair of legs moves.
pub struct Action<const N: usize> {
    /// The phase at which the left and the right hoof land.
    pub touchdown: [f64; 2],
    /// The share of the stride that a hoof is on the ground.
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
    pub beats: f64,
    pub height_m: Swing,
    pub pitch_degrees: Swing,
    /// Negative tucks the quarters under.
    pub pelvis_degrees: Swing,
    pub neck_degrees: Swing,
    pub head_degrees: Swing,
    /// How far the hips rock from side to side.
    pub sway_degrees: f64,
    /// How far the tail streams: 0 hangs, 1 is level.
    pub wind: f64,
    pub fore: Action<6>,
    pub hind: Action<5>,
}

/// The heel lifts over this last share of the stance, and by this much.
const BREAKOVER_SHARE: f64 = 0.35;
const BREAKOVER_DEGREES: f64 = 48.0;
/// The least height of a hoof in mid-flight.
const CLEARANCE_M: f64 = 0.04;
/// How far behind the joint before it a joint of the tail or the mane moves, in cycles.
const HAIR_LAG: f64 = 0.14;

impl Gait {
    pub fn pose(&self, phase: f64) -> Pose {
        let mut pose = self.body(phase);
        self.follow_through(&mut pose, phase);
        for side in [Side::Left, Side::Right] {
            let (fore, hind) = (
                foreleg(side, self.fore.splay_degrees),
                hind_leg(side, self.hind.splay_degrees),
            );
            fore.apply(&mut pose, self.step(&fore, &self.fore, side, phase));
            hind.apply(&mut pose, self.step(&hind, &self.hind, side, phase));
        }
        pose
    }

    fn value(&self, swing: Swing, phase: f64) -> f64 {
        swing.mean + swing.amplitude * wave(phase * self.beats, swing.peak * self.beats)
    }

    fn body(&self, phase: f64) -> Pose {
        let mut pose = Pose::REST;
        pose.shift.y = self.value(self.height_m, phase);
        pose.turn(BODY, pitch(self.value(self.pitch_degrees, phase)));
        pose.bend(
            [LOIN, PELVIS],
            [0.4, 0.6].map(|share| share * self.value(self.pelvis_degrees, phase)),
        );
        // The hip over the planted hind leg is the higher one.
        let sway_degrees = self.sway_degrees * wave(phase, self.hind.duty / 2.0);
        pose.turn(PELVIS, roll(sway_degrees));
        pose.turn(NECK[1], yaw(0.6 * sway_degrees));
        pose.bend(
            NECK,
            [0.45, 0.35, 0.2, 0.0].map(|share| share * self.value(self.neck_degrees, phase)),
        );
        pose.bend(
            [NECK[3], HEAD],
            [0.4, 0.6].map(|share| share * self.value(self.head_degrees, phase)),
        );
        pose
    }

    /// Sends the body's bounce down the tail and the mane as a travelling wave.
    fn follow_through(&self, pose: &mut Pose, phase: f64) {
        let bounce = |lag: f64| wave((phase - self.height_m.peak) * self.beats, lag);
        let lift_degrees = [30.0, 22.0, 18.0, 8.0, 4.0];
        for (i, joint) in TAIL.into_iter().enumerate() {
            let lag = HAIR_LAG * i as f64;
            pose.turn(
                joint,
                roll((4.5 - 2.0 * self.wind) * wave(phase, 0.2 + lag)),
            );
            pose.turn(
                joint,
                pitch(self.wind * lift_degrees[i] + (1.5 + 11.0 * self.wind) * bounce(0.15 + lag)),
            );
        }
        for (i, joint) in MANE.into_iter().rev().enumerate() {
            let lag = 1.5 * HAIR_LAG * i as f64;
            pose.turn(
                joint,
                pitch(self.wind * (18.0 + 14.0 * bounce(0.2 + lag)))
                    * yaw((2.0 + 10.0 * self.wind) * wave(phase, lag)),
            );
        }
        pose.turn(FORELOCK, pitch(-self.wind * (14.0 + 10.0 * bounce(0.2))));
        for side in [Side::Left, Side::Right] {
            let back = self.wind * self.wind;
            pose.turn(
                side.of(EAR),
                pitch(-25.0 * back + 3.0 * bounce(0.3)) * yaw(side.sign() * (10.0 + 35.0 * back)),
            );
        }
    }

    fn step<const N: usize>(
        &self,
        leg: &Leg<N>,
        action: &Action<N>,
        side: Side,
        phase: f64,
    ) -> Angles<N> {
        let touchdown = action.touchdown[side as usize];
        let stance_m = self.speed_mps * self.stride_seconds * action.duty;
        let planted = |progress: f64| {
            let breakover = ((progress - 1.0) / BREAKOVER_SHARE + 1.0).max(0.0);
            let footing = Footing {
                ahead_m: action.centre_m[side as usize] + stance_m * (0.5 - progress),
                heel_lift_degrees: BREAKOVER_DEGREES * breakover * breakover,
                fetlock_degrees: 14.0 + 12.0 * breakover
                    - (14.0 + action.sink_degrees) * hump(0.5, 0.1 + 0.8 * progress),
            };
            leg.plant(&self.body(touchdown + progress * action.duty), footing)
        };
        let since_touchdown = (phase - touchdown).rem_euclid(1.0);
        if since_touchdown <= action.duty {
            return planted(since_touchdown / action.duty);
        }

        // In the air the joints ease from lift-off to landing, and fold on the way. They carry on
        // at the stance's mean rate at both ends, so the leg trails, and then reaches and returns.
        let t = (since_touchdown - action.duty) / (1.0 - action.duty);
        let (lift_off, landing) = (planted(1.0), planted(0.0));
        let carry = (1.0 - action.duty) / action.duty * t * (1.0 - t) * (1.0 - 2.0 * t);
        let [start, end] = action.stretch_span;
        let stretch = hump(0.5, (t - start) / (end - start));
        let angles = from_fn(|i| {
            let sweep = lift_off[i] - landing[i];
            let carried = if i < N - 3 { sweep * carry } else { 0.0 };
            let folded = action.fold_degrees[i] * hump(action.fold_peak[i], t);
            lift_off[i] - sweep * ramp(0.0, 1.0, t)
                + carried
                + folded
                + action.stretch_degrees[i] * stretch
        });
        leg.keep_above(&self.body(phase), angles, CLEARANCE_M * 4.0 * t * (1.0 - t))
    }
}
