//! The examples and the guide's program of each release, unchanged. They must always compile.

#![expect(dead_code, reason = "each program's `main` is private to it")]
#![expect(deprecated, reason = "they use the names of their release")]

#[path = "../released/457e471/programs/guide.rs"]
mod guide;
#[path = "../released/457e471/programs/handoff.rs"]
mod handoff;
#[path = "../released/457e471/programs/minimal.rs"]
mod minimal;
#[path = "../released/457e471/programs/own_behaviour.rs"]
mod own_behaviour;
#[path = "../released/457e471/programs/two_species.rs"]
mod two_species;

/// `cargo-semver-checks` cannot see through these re-exports.
#[test]
fn the_settings_types_keep_their_released_paths() {
    use horsepower_overlay::{Quality, Skinning, Tuning, UnknownChoice};
    let tuning = bevy_horsepower::CrowdTuning::from(Tuning::default());
    assert_eq!(
        (tuning.quality, tuning.skinning),
        (Quality::Auto, Skinning::Cpu)
    );
    let refused: UnknownChoice = "ultra".parse::<Quality>().unwrap_err();
    assert!(refused.to_string().contains("auto, low, medium, high"));
    match bevy_horsepower::CrowdSettings::default().skinning {
        bevy_horsepower::Skinning::Cpu => {}
        bevy_horsepower::Skinning::Gpu => panic!("the default has changed"),
    }
}

#[test]
fn the_released_system_sets_keep_their_numbers() {
    use bevy_horsepower::CrowdSystems::{Animate, Measure, Populate, Steer};
    let numbers = [Populate, Steer, Animate, Measure].map(|set| set as isize);
    assert_eq!(numbers, [0, 1, 2, 3]);
}
