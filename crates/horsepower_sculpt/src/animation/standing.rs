//! The clips in which the horse stays where it is. Each takes the phase of its loop, 0 to 1.

use glam::DVec3;

use super::leg_ik::{HoofContact, foreleg, hind_leg};
use super::pose::Pose;
use crate::math::{bump, cosine, pitch, roll, yaw};
use crate::skeleton::{BODY, CHEST, EAR, HEAD, JAW, NECK, Side, TAIL};

/// At ease: breathing, looking about, flicking an ear and swishing the tail.
pub fn idle(phase: f64) -> Pose {
    let mut pose = Pose::REST;
    pose.root_offset = DVec3::new(
        0.0,
        -0.006 + 0.003 * cosine(2.0 * phase, 0.0),
        0.01 * cosine(phase, 0.2),
    );
    pose.bend(
        NECK,
        [0.5, 0.35, 0.15, 0.0].map(|fraction| fraction * (10.0 + 2.5 * cosine(phase, 0.6))),
    );
    pose.rotate(HEAD, pitch(-6.0 + 2.0 * cosine(2.0 * phase, 0.3)));
    look(&mut pose, 12.0 * cosine(phase, 0.25));
    swivel_ear(&mut pose, Side::Left, 0.1 + 0.8 * pulse(0.1, 0.4, phase));
    swivel_ear(&mut pose, Side::Right, 0.1 + 0.9 * pulse(0.6, 0.3, phase));
    swish(&mut pose, phase, 0.45);
    stand(pose, [0.03, -0.04], [-0.03, 0.10])
}

/// Cropping grass, one foreleg ahead of the other.
pub fn graze(phase: f64) -> Pose {
    let mut pose = Pose::REST;
    pose.root_offset = DVec3::new(0.0, -0.03, 0.02 + 0.008 * cosine(phase, 0.0));
    pose.bend([BODY, CHEST], [3.0, 6.0]);
    pose.bend(NECK, [56.0, 31.0, 11.0, -12.0]);
    let tug = pulse(0.15, 0.15, phase) + pulse(0.65, 0.15, phase);
    pose.rotate(HEAD, pitch(-66.0 - 6.0 * tug));
    pose.rotate(NECK[0], yaw(4.0 * cosine(phase, 0.3)));
    pose.rotate(JAW, pitch(1.5 + 1.5 * cosine(6.0 * phase, 0.0)));
    swivel_ear(&mut pose, Side::Left, 0.45 + 0.5 * pulse(0.55, 0.3, phase));
    swivel_ear(&mut pose, Side::Right, 0.5 - 0.45 * pulse(0.05, 0.4, phase));
    swish(&mut pose, phase, 0.1);
    stand(pose, [0.20, -0.16], [-0.06, 0.12])
}

/// Head high, ears pricked and tail raised, scanning for the danger.
pub fn alert(phase: f64) -> Pose {
    let mut pose = Pose::REST;
    pose.root_offset = DVec3::new(0.0, -0.008 + 0.003 * cosine(3.0 * phase, 0.0), 0.015);
    pose.bend(NECK, [-9.0, -7.0, -2.0, 3.0]);
    pose.rotate(HEAD, pitch(3.0 + cosine(2.0 * phase, 0.1)));
    // The third harmonic makes the head pause at each side.
    look(
        &mut pose,
        16.0 * cosine(phase, 0.25) - 2.5 * cosine(3.0 * phase, 0.75),
    );
    swivel_ear(&mut pose, Side::Left, -0.2 + 0.3 * pulse(0.6, 0.25, phase));
    swivel_ear(&mut pose, Side::Right, -0.2 + 0.3 * pulse(0.1, 0.25, phase));
    pose.bend(TAIL, [28.0, -2.0, -10.0, -8.0, -4.0]);
    for (i, joint) in TAIL.into_iter().enumerate() {
        pose.rotate(joint, roll(2.0 * cosine(2.0 * phase, 0.12 * i as f64)));
    }
    stand(pose, [0.04, 0.0], [-0.12, 0.0])
}

/// Rises to 1 and falls again, once a loop.
fn pulse(start: f64, length: f64, phase: f64) -> f64 {
    bump(0.4, (phase - start).rem_euclid(1.0) / length)
}

fn look(pose: &mut Pose, left_degrees: f64) {
    for joint in [NECK[1], NECK[2], NECK[3], HEAD] {
        pose.rotate(joint, yaw(left_degrees / 4.0));
    }
}

/// `back` runs from 0, facing forward, to 1, listening behind.
fn swivel_ear(pose: &mut Pose, side: Side, back: f64) {
    pose.rotate(
        side.of(EAR),
        roll(-side.sign() * 14.0 * back) * pitch(-25.0 * back) * yaw(side.sign() * 65.0 * back),
    );
}

/// A gentle sway, with one swish that begins at phase `start`.
fn swish(pose: &mut Pose, phase: f64, start: f64) {
    for (i, joint) in TAIL.into_iter().enumerate() {
        let delayed = phase - 0.03 * i as f64;
        let strength = pulse(start, 0.55, delayed);
        pose.rotate(
            joint,
            roll((1.2 + 11.0 * strength) * cosine(3.0 * delayed, 0.0)),
        );
    }
    pose.bend(
        [TAIL[0], TAIL[1], TAIL[2]],
        [-14.0 + 8.0 * pulse(start, 0.55, phase), 4.0, 6.0],
    );
}

/// Plants the left and the right hooves the given distances ahead of their rest positions.
fn stand(mut pose: Pose, fore_m: [f64; 2], hind_m: [f64; 2]) -> Pose {
    for side in [Side::Left, Side::Right] {
        let contact = |ahead_m: [f64; 2]| HoofContact {
            ahead_m: ahead_m[side as usize],
            ..HoofContact::default()
        };
        let (fore, hind) = (foreleg(side, 0.0), hind_leg(side, 0.0));
        let (fore_angles, hind_angles) = (
            fore.plant(&pose, contact(fore_m)),
            hind.plant(&pose, contact(hind_m)),
        );
        fore.apply(&mut pose, fore_angles);
        hind.apply(&mut pose, hind_angles);
    }
    pose
}
