//! The game's results and its recording format. The first five levels' are those of version 0.1.0.
//!
//! Best times and recordings stay valid only while these hold. Like the herd, the game uses none of
//! the platform's trigonometry, so they are checked on every system.

use std::time::Duration;

use glam::vec2;
use horsepower_game::{Autopilot, Game, Input, Level, Recording};

use crate::rounds::{Charging, play};

/// Six ticks on the second level: two for each of [`SAMPLE_INPUTS`].
const SAMPLE_RECORDING: &str = concat!(
    r#"{"level":"The Millpond","commands":["#,
    r#"[127,0,false],[127,0,false],[-64,127,true],[-64,127,true],[0,0,false],[0,0,false]]}"#
);
const SAMPLE_INPUTS: [(f32, f32, bool); 3] =
    [(1.0, 0.0, false), (-0.5, 1.0, true), (0.0, 0.0, false)];

fn released_levels() -> [Level; 5] {
    *Level::all().first_chunk().unwrap()
}

#[test]
fn the_autopilot_finishes_each_level_in_the_same_time_and_state() {
    let results = released_levels().map(|level| {
        let game = play(level, 60, Autopilot::new(level));
        (game.time().as_millis(), game.state_hash())
    });
    assert_eq!(
        results,
        [
            (19_666, 0x05d9_c7ce_3722_1fb8),
            (35_183, 0x6314_bb64_f1cd_f6a0),
            (67_350, 0x3026_770b_bd23_cefb),
            (79_333, 0xd897_291d_c5a9_7061),
            (93_050, 0xe333_df98_d23e_20b9)
        ]
    );
}

/// A stored ghost is only inputs, so it would lose its way if a level's rules changed.
#[test]
fn the_autopilot_finishes_each_later_level_in_the_same_time_and_state() {
    let results: Vec<_> = (Level::all()[5..].iter())
        .map(|&level| play(level, 60, Autopilot::new(level)))
        .map(|game| (game.time().as_millis(), game.state_hash()))
        .collect();
    assert_eq!(
        results,
        [
            (53_533, 0x41f2_b190_a272_7821),
            (116_983, 0xdf70_a6cf_ae86_5964),
            (54_783, 0x07a0_e3b0_957c_5b50),
            (67_350, 0x6ab4_2796_5a6f_8df7),
            (69_000, 0xa202_c45e_0d39_ef53),
            (71_783, 0xaf07_e772_d466_e1f2),
            (138_650, 0x60c0_7f7a_3575_bc8d)
        ]
    );
}

/// This rider scatters the bands and presses them against fences, which the autopilot never does.
#[test]
fn a_reckless_round_ends_in_the_same_state() {
    let results = released_levels().map(|level| {
        let game = play(level, 60, Charging);
        (game.penned(), game.state_hash())
    });
    assert_eq!(
        results,
        [
            (0, 0x37f7_e99c_e240_054a),
            (0, 0xcfcd_6d36_cbb0_1c7f),
            (1, 0xd477_cad9_4c9f_8736),
            (0, 0xab34_a25f_1be3_0f28),
            (3, 0x7b13_0368_7654_db9f)
        ]
    );
}

#[test]
fn a_recording_is_written_in_the_same_format() {
    let mut game = Game::new(Level::all()[1]);
    for (x, z, sprint) in SAMPLE_INPUTS {
        let direction = vec2(x, z);
        game.advance(Duration::from_millis(34), Input { direction, sprint });
    }
    assert_eq!(
        serde_json::to_string(game.recording()).unwrap(),
        SAMPLE_RECORDING
    );
}

#[test]
fn a_stored_recording_replays_to_the_same_state() {
    let recording: Recording = serde_json::from_str(SAMPLE_RECORDING).unwrap();
    let mut game = Game::new(recording.level().unwrap());
    game.advance(Duration::from_millis(100), &recording);
    assert_eq!(game.recording(), &recording);
    assert_eq!(game.state_hash(), 0xc934_7434_b694_156a);
}
