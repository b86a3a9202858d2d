//! The clips, measured on the skinned mesh and between keys, as a viewer sees them.

use glam::{Vec3, Vec3Swizzles};
use gltf::animation::util::ReadOutputs;
use horsepower_sculpt::preview::{Horse, Vertex};

use crate::{COMMITTED, horse};

const STANDING: [&str; 3] = ["idle", "graze", "alert"];
const HOOVES: [&str; 4] = [
    "left_hind_hoof",
    "left_fore_hoof",
    "right_hind_hoof",
    "right_fore_hoof",
];
/// Each gait's speed, when each of [`HOOVES`] lands, and its duty factor.
const GAITS: [(&str, f32, [f32; 4], f32); 4] = [
    ("walk", 1.5, [0.0, 0.25, 0.5, 0.75], 0.62),
    ("trot", 3.6, [0.0, 0.5, 0.5, 0.0], 0.38),
    ("canter", 5.8, [0.0, 0.3, 0.3, 0.6], 0.36),
    ("gallop", 10.5, [0.0, 0.46, 0.1, 0.6], 0.23),
];

const SAMPLES: usize = 200;
/// Whatever is lower than this touches the ground.
const CONTACT_M: f32 = 0.008;

fn all_clips() -> impl Iterator<Item = &'static str> {
    STANDING.into_iter().chain(GAITS.map(|gait| gait.0))
}

fn frames(horse: &Horse, clip: &str) -> Vec<Vec<Vertex>> {
    (0..SAMPLES)
        .map(|i| horse.posed(clip, i as f32 / SAMPLES as f32).unwrap())
        .collect()
}

/// A clip's length in seconds, and its speed.
fn timing(clip: &str) -> (f32, f32) {
    let file = gltf::Gltf::from_slice(COMMITTED).unwrap();
    let animation = file.animations().find(|a| a.name() == Some(clip)).unwrap();
    let end = animation.samplers().next().unwrap().input().max().unwrap();
    let extras: serde_json::Value =
        serde_json::from_str(animation.extras().as_ref().unwrap().get()).unwrap();
    (
        end[0].as_f64().unwrap() as f32,
        extras["speed_mps"].as_f64().unwrap() as f32,
    )
}

/// One hoof's time on the ground.
struct Stance {
    touchdown: f32,
    duty: f32,
    /// The farthest that the toe strays over the ground from where it landed.
    slide_m: f32,
}

fn stance(horse: &Horse, frames: &[Vec<Vertex>], hoof: &str, stride_m: f32) -> Stance {
    let joint = horse.joint(hoof).unwrap();
    let rest = |v: usize| horse.vertices[v];
    let sole: Vec<_> = (0..horse.vertices.len())
        .filter(|&v| usize::from(rest(v).joints[0]) == joint && rest(v).position.y < CONTACT_M)
        .collect();
    let toe = *sole
        .iter()
        .max_by(|&&a, &&b| rest(a).position.z.total_cmp(&rest(b).position.z))
        .unwrap();
    let down = |i: usize| {
        sole.iter()
            .any(|&v| frames[i % SAMPLES][v].position.y < CONTACT_M)
    };

    let landings: Vec<_> = (1..=SAMPLES).filter(|&i| down(i) && !down(i - 1)).collect();
    assert!(
        landings.len() <= 1,
        "{hoof} lands at {landings:?} of {SAMPLES}"
    );
    let first = landings.first().copied().unwrap_or(0);
    let track: Vec<_> = (first..first + SAMPLES)
        .take_while(|&i| down(i))
        .map(|i| {
            (frames[i % SAMPLES][toe].position + Vec3::Z * stride_m * i as f32 / SAMPLES as f32)
                .xz()
        })
        .collect();
    Stance {
        touchdown: first as f32 / SAMPLES as f32,
        duty: track.len() as f32 / SAMPLES as f32,
        slide_m: track
            .iter()
            .map(|at| at.distance(track[0]))
            .fold(0.0, f32::max),
    }
}

fn stances(horse: &Horse, clip: &str) -> ([Stance; 4], f32) {
    let (seconds, speed_mps) = timing(clip);
    let (frames, stride_m) = (frames(horse, clip), seconds * speed_mps);
    (
        HOOVES.map(|hoof| stance(horse, &frames, hoof, stride_m)),
        stride_m,
    )
}

#[test]
fn the_clips_have_their_names_and_speeds() {
    let file = gltf::Gltf::from_slice(COMMITTED).unwrap();
    assert!(file.animations().filter_map(|a| a.name()).eq(all_clips()));
    assert_eq!(STANDING.map(|clip| timing(clip).1), [0.0; 3]);
    assert_eq!(GAITS.map(|gait| timing(gait.0).1), GAITS.map(|gait| gait.1));
}

#[test]
fn hooves_fall_in_each_gaits_order() {
    let horse = horse();
    for (gait, _, touchdowns, duty) in GAITS {
        for ((hoof, stance), expected) in HOOVES.iter().zip(stances(&horse, gait).0).zip(touchdowns)
        {
            let late = (stance.touchdown - expected + 0.5).rem_euclid(1.0) - 0.5;
            assert!(
                late.abs() < 0.03,
                "{gait}: {hoof} lands at {}",
                stance.touchdown
            );
            assert!(
                (stance.duty - duty).abs() < 0.04,
                "{gait}: {hoof} is down for {}",
                stance.duty
            );
        }
    }
}

#[test]
fn planted_hooves_slide_under_five_percent_of_the_stride() {
    let horse = horse();
    for (gait, ..) in GAITS {
        let (stances, stride_m) = stances(&horse, gait);
        let slide_m = stances
            .iter()
            .map(|stance| stance.slide_m)
            .fold(0.0, f32::max);
        println!(
            "{gait}: {:.0} mm, {:.2}% of {stride_m:.2} m",
            slide_m * 1e3,
            slide_m / stride_m * 100.0
        );
        assert!(slide_m < 0.05 * stride_m, "{gait}: {slide_m} m");
    }
}

#[test]
fn a_standing_horse_keeps_its_hooves_still() {
    let horse = horse();
    for clip in STANDING {
        for (hoof, stance) in HOOVES.iter().zip(stances(&horse, clip).0) {
            assert_eq!(stance.duty, 1.0, "{clip}: {hoof} leaves the ground");
            assert!(
                stance.slide_m < 0.005,
                "{clip}: {hoof} slides {} m",
                stance.slide_m
            );
        }
    }
}

#[test]
fn nothing_sinks_into_the_ground() {
    let horse = horse();
    for clip in all_clips() {
        let lowest_m = frames(&horse, clip)
            .iter()
            .flatten()
            .map(|v| v.position.y)
            .fold(0.0, f32::min);
        assert!(lowest_m > -0.015, "{clip}: {lowest_m} m");
    }
}

#[test]
fn a_grazing_horse_reaches_the_grass() {
    for frame in frames(&horse(), "graze") {
        let muzzle_m = frame
            .iter()
            .map(|v| v.position)
            .filter(|p| p.z > 0.95)
            .map(|p| p.y)
            .fold(f32::MAX, f32::min);
        assert!((0.0..0.12).contains(&muzzle_m), "muzzle at {muzzle_m} m");
    }
}

#[test]
fn every_track_ends_on_its_first_key() {
    let file = gltf::Gltf::from_slice(COMMITTED).unwrap();
    for channel in file.animations().flat_map(|animation| animation.channels()) {
        match channel.reader(|_| file.blob.as_deref()).read_outputs() {
            Some(ReadOutputs::Translations(mut keys)) => assert_eq!(keys.next(), keys.last()),
            Some(ReadOutputs::Rotations(keys)) => {
                assert_eq!(keys.clone().into_f32().next(), keys.into_f32().last())
            }
            _ => panic!("a track that is neither rotation nor translation"),
        }
    }
}

/// Equal ends prove little, since a clip could jump just before its last key.
#[test]
fn no_clip_jerks_at_its_seam_or_elsewhere() {
    /// The change in a vertex's step from one key to the next, as a fraction of the longest step.
    const MAX_JERK: f32 = 0.7;
    const KEYS: usize = 40;
    let horse = horse();
    for clip in all_clips() {
        let keys: Vec<_> = (0..KEYS + 2)
            .map(|key| horse.posed(clip, key as f32 / KEYS as f32).unwrap())
            .collect();
        let steps: Vec<Vec<_>> = keys
            .windows(2)
            .map(|pair| {
                pair[0]
                    .iter()
                    .zip(&pair[1])
                    .map(|(a, b)| b.position - a.position)
                    .collect()
            })
            .collect();
        let longest_m = steps
            .iter()
            .flatten()
            .map(|step| step.length())
            .fold(0.0, f32::max);
        for (key, pair) in steps.windows(2).enumerate() {
            let jerk = pair[0]
                .iter()
                .zip(&pair[1])
                .map(|(a, b)| a.distance(*b))
                .fold(0.0, f32::max)
                / longest_m;
            assert!(jerk < MAX_JERK, "{clip}: {jerk} at key {}", key + 1);
        }
    }
}
