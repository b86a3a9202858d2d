//! Whole rounds, played by scripts.

use std::time::Duration;

use glam::Vec2;
use horsepower_game::{Autopilot, Game, Input, Level, Medal, Outcome, Pilot, Recording, Segment};
use horsepower_herd::Land;

fn positions(game: &Game) -> Vec<Vec2> {
    let horses = game.horses().chain([game.rider()]);
    horses.map(|horse| horse.motion.position).collect()
}

fn intersect(a: Segment, b: Segment) -> bool {
    let straddles = |line: Segment, other: Segment| {
        let side = |point: Vec2| (line.end - line.start).perp_dot(point - line.start);
        side(other.start) * side(other.end) < 0.0
    };
    straddles(a, b) && straddles(b, a)
}

/// Plays a level to its end, and checks in every frame that each horse is where it may be.
pub fn play(level: Level, fps: u32, mut pilot: impl Pilot) -> Game {
    let mut game = Game::new(level);
    while game.outcome().is_none() {
        let (penned, before) = (game.penned(), positions(&game));
        game.advance(Duration::from_secs(1) / fps, &mut pilot);
        assert!(game.penned() >= penned);
        for (start, end) in before.into_iter().zip(positions(&game)) {
            let crosses = |fence| intersect(fence, Segment { start, end });
            assert!(
                !level.fences().any(crosses),
                "{}: {start} to {end} crosses a fence",
                level.name
            );
        }
        for horse in game.horses().chain([game.rider()]) {
            let at = horse.motion.position;
            assert!(
                at.abs().cmplt(level.half_size_m).all(),
                "{}: {at} is outside",
                level.name
            );
            assert!(
                level.clearance(at).distance_m > 0.0,
                "{}: {at} is in an obstacle",
                level.name
            );
            assert!(
                !horse.penned || level.pen.contains(at),
                "{}: {at} has left the pen",
                level.name
            );
        }
    }
    game
}

/// A player who acts on what they saw a third of a second ago, with eight directions on keys.
struct Clumsy(Autopilot, [Input; 20]);

impl Clumsy {
    fn new(level: Level) -> Self {
        Self(Autopilot::new(level), [Input::default(); 20])
    }
}

impl Pilot for Clumsy {
    fn input(&mut self, game: &Game) -> Input {
        let wanted = self.0.input(game);
        let keys = (wanted.direction.normalize_or_zero() * 1.3).round();
        std::mem::replace(
            &mut self.1[game.ticks() as usize % 20],
            Input {
                direction: keys,
                ..wanted
            },
        )
    }

    fn dog_order(&mut self, game: &Game) -> Option<Vec2> {
        let remembers = game.ticks().is_multiple_of(5 * Game::TICKS_PER_S);
        self.0.dog_order(game).filter(|_| remembers)
    }
}

/// A player who gallops straight at one horse after another.
pub struct Charging;

impl Pilot for Charging {
    fn input(&mut self, game: &Game) -> Input {
        let target = game
            .horses()
            .nth((game.ticks() / 400) as usize % game.level().horse_count());
        let direction = target.map_or(Vec2::ZERO, |horse| {
            horse.motion.position - game.rider().motion.position
        });
        Input {
            direction,
            sprint: true,
        }
    }
}

#[test]
fn a_scripted_player_wins_gold_on_every_level() {
    for &level in Level::all() {
        let game = play(level, 60, Autopilot::new(level));
        assert_eq!(
            (game.outcome(), game.penned(), level.medal_for(game.time())),
            (Some(Outcome::Won), level.horse_count(), Medal::Gold),
            "{}",
            level.name
        );
    }
}

#[test]
fn a_clumsy_one_wins_too() {
    for &level in Level::all() {
        let game = play(level, 60, Clumsy::new(level));
        assert_eq!(game.outcome(), Some(Outcome::Won), "{}", level.name);
    }
}

#[test]
fn a_player_who_does_nothing_pens_nothing() {
    for &level in Level::all() {
        let game = play(level, 30, Input::default());
        assert_eq!(
            (game.outcome(), game.penned(), game.time()),
            (Some(Outcome::TimeUp), 0, level.time_limit)
        );
    }
}

#[test]
fn a_reckless_player_gets_nobody_through_a_fence() {
    for &level in Level::all() {
        let game = play(level, 60, Charging);
        assert!(!level.pen.contains(game.rider().motion.position));
    }
}

#[test]
fn a_saved_recording_replays_alike_at_any_frame_rate() {
    let level = Level::all()[2];
    let game = play(level, 60, Autopilot::new(level));
    let saved = serde_json::to_string(game.recording()).unwrap();
    let recording: Recording = serde_json::from_str(&saved).unwrap();
    for fps in [7, 30, 144] {
        let replay = play(recording.level().unwrap(), fps, &recording);
        assert_eq!(
            (replay.state_hash(), replay.time()),
            (game.state_hash(), game.time()),
            "{fps} fps"
        );
    }
}

#[test]
fn a_stall_costs_the_player_a_quarter_of_a_second_at_most() {
    let mut game = Game::new(Level::all()[0]);
    game.advance(Duration::from_secs(10), Input::default());
    assert_eq!(game.time(), Duration::from_millis(250));
}
