//! The game's gallop to a field, through the valley and its herd.

use std::time::Duration;

use glam::Vec2;
use horsepower_game::{Game, Journey, Level};
use horsepower_herd::{Breed, Herd, Serial};
use horsepower_valley::Valley;

const FRAME: Duration = Duration::from_millis(33);

#[test]
fn the_rider_jumps_in_and_stops_at_the_start_however_the_player_steers() {
    for &level in Level::all() {
        let (game, valley) = (
            Game::new(level),
            Valley::with_field(level.reserved_half_size_m()),
        );
        for steering in [Vec2::ZERO, Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NAN] {
            let (mut journey, mut highest_m) = (Journey::to(&game), 0.0);
            for _ in 0..25 * 30 {
                journey.advance(FRAME, steering, &valley);
                highest_m = journey.jump_m().max(highest_m);
            }
            let case = format!("{}, {steering}", level.name);
            assert!(journey.has_arrived() && highest_m > 0.8, "{case}");
            let start = game.rider().motion.position;
            assert!(journey.rider().position.distance(start) < 0.01, "{case}");
            assert_eq!(journey.jump_m(), 0.0, "{case}");
        }
    }
}

/// The sum, over every frame of a journey, of the horses within 3 m of the rider.
fn close_passes(level: Level, threat_count: usize) -> usize {
    let valley = Valley::with_field(level.reserved_half_size_m());
    let mut herd = Herd::new(1, valley.territory(), [(Breed::HORSE, 1.0)]);
    let (mut agents, mut motions): (Vec<_>, Vec<_>) =
        (0..5000).map(|id| herd.spawn(id, &valley)).unzip();
    let (mut journey, mut passes) = (Journey::to(&Game::new(level)), 0);
    while !journey.has_arrived() {
        journey.advance(FRAME, Vec2::ZERO, &valley);
        let threats = &journey.threats()[..threat_count];
        herd.rebuild_grid(&Serial, [(&agents[..], &motions[..])], FRAME.as_secs_f32());
        herd.advance(&mut agents, &mut motions, &valley, threats);
        let rider = journey.rider().position;
        passes += (motions
            .iter()
            .filter(|horse| horse.position.distance(rider) < 3.0))
        .count();
    }
    passes
}

#[test]
fn the_herd_parts_before_the_rider() {
    let [unaware, parting] = [0, 4].map(|threat_count| {
        let levels = Level::all().iter().step_by(2);
        levels
            .map(|&level| close_passes(level, threat_count))
            .sum::<usize>()
    });
    assert!(
        unaware > 100 && 4 * parting < unaware,
        "{parting} against {unaware}"
    );
}
