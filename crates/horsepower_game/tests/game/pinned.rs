//! The game's results and recording format in version 0.1.0.
//!
//! Best times and recordings stay valid only while these hold. Like the herd, the game uses none of
//! the platform's trigonometry, so they are checked on every system.

use std::time::Duration;

use glam::vec2;
use horsepower_game::{Autopilot, Game, Input, Level, Recording};

use crate::rounds::play;

/// Six ticks on the second level: two for each of [`SAMPLE_INPUTS`].
const SAMPLE_RECORDING: &str = concat!(
    r#"{"level":"The Millpond","commands":["#,
    r#"[127,0,false],[127,0,false],[-64,127,true],[-64,127,true],[0,0,false],[0,0,false]]}"#
);
const SAMPLE_INPUTS: [(f32, f32, bool); 3] =
    [(1.0, 0.0, false), (-0.5, 1.0, true), (0.0, 0.0, false)];

#[test]
fn the_autopilot_finishes_each_level_in_the_same_time_and_state() {
    let results = Level::ALL.map(|level| {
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

#[test]
fn a_recording_is_written_in_the_same_format() {
    let mut game = Game::new(Level::ALL[1]);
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
