//! What each of the later levels adds, and the first level's lessons.

use std::time::Duration;

use glam::Vec2;
use horsepower_game::{
    Autopilot, Game, GateState, Input, Lesson, Level, Medal, Outcome, Pilot, Recording,
    StallionState,
};

use crate::rounds::play;

const TICK: Duration = Duration::from_nanos(16_666_667);

fn level(name: &str) -> Level {
    let found = Level::all().iter().find(|level| level.name == name);
    *found.unwrap()
}

/// Plays until `is_reached`, which must come before the end.
fn play_until(game: &mut Game, mut pilot: impl Pilot, is_reached: impl Fn(&Game) -> bool) {
    while !is_reached(game) {
        assert_eq!(game.outcome(), None);
        game.advance(TICK, &mut pilot);
    }
}

/// Rides as the autopilot does, and never sends the dog.
struct WithoutDog(Autopilot);

impl Pilot for WithoutDog {
    fn input(&mut self, game: &Game) -> Input {
        self.0.input(game)
    }
}

/// Stands still, and keeps the dog at work.
struct DogAlone;

impl Pilot for DogAlone {
    fn input(&mut self, _game: &Game) -> Input {
        Input::default()
    }

    fn dog_order(&mut self, game: &Game) -> Option<Vec2> {
        game.dog_target()
    }
}

#[test]
fn a_beginner_who_follows_the_lessons_wins_even_from_the_wrong_side() {
    let level = Level::all()[0];
    for detour in [&[][..], &[Vec2::new(-10.0, 30.0), Vec2::new(10.0, 10.0)]] {
        let mut game = Game::new(level);
        for &corner in detour {
            while game.rider().motion.position.distance(corner) > 2.0 {
                let input = Input::toward(game.rider().motion.position, corner, true);
                game.advance(TICK, input);
            }
        }
        let mut taught = Vec::new();
        while let Some((lesson, place)) = game.lesson() {
            taught.push(lesson);
            let rider = game.rider().motion.position;
            let input = Input::toward(rider, place, lesson == Lesson::GoRound);
            // A beginner looks three times a second.
            (0..20).for_each(|_| game.advance(TICK, input));
        }
        taught.dedup();
        assert_eq!(game.outcome(), Some(Outcome::Won), "{taught:?}");
        if detour.is_empty() {
            use Lesson::{Approach, Drive, Pen, Ride};
            assert_eq!(taught, [Ride, Approach, Drive, Pen]);
        } else {
            assert_eq!(taught[0], Lesson::GoRound);
        }
    }
}

#[test]
fn horses_cross_the_river_at_the_ford_and_slowly() {
    let level = level("The Ford");
    let ford = level.river().unwrap().ford();
    let (mut game, mut pilot) = (Game::new(level), Autopilot::new(level));
    let mut wading_mps = Vec::new();
    while game.outcome().is_none() {
        game.advance(TICK, &mut pilot);
        for motion in game.horses().map(|horse| horse.motion) {
            let Vec2 { x, y: z } = motion.position;
            if (z - ford.middle().y).abs() < 0.5 {
                assert!((ford.start.x..ford.end.x).contains(&x), "{x}");
                wading_mps.push(motion.speed_mps);
            }
        }
    }
    assert!(wading_mps.len() > level.horse_count());
    assert!(wading_mps.iter().all(|&speed_mps| speed_mps < 3.0));
}

#[test]
fn the_gate_shuts_behind_the_first_horses_and_lets_none_in_until_it_opens() {
    let level = level("The Swing Gate");
    let (mut game, mut pilot) = (Game::new(level), Autopilot::new(level));
    play_until(&mut game, &mut pilot, |game| game.gate() != GateState::Open);
    assert_eq!(game.penned(), 1);
    play_until(&mut game, &mut pilot, |game| {
        matches!(game.gate(), GateState::Shut(_))
    });
    let (penned, shut_at) = (game.penned(), game.time());
    play_until(&mut game, &mut pilot, |game| game.gate() == GateState::Open);
    assert_eq!(game.penned(), penned);
    assert_eq!(game.time(), shut_at + Duration::from_secs(25));
}

#[test]
fn the_stallion_warns_and_then_leads_horses_away_from_a_rider_who_lets_him() {
    let level = level("The Stallion");
    let is = |state| move |game: &Game| game.stallion() == Some((0, state));
    let mut game = Game::new(level);
    play_until(&mut game, Autopilot::new(level), is(StallionState::Warning));
    play_until(&mut game, Input::default(), is(StallionState::BreakingOut));
    play_until(&mut game, Input::default(), is(StallionState::Calm));
    let far_off = game
        .horses()
        .filter(|horse| horse.motion.position.distance(level.gate.middle()) > 45.0);
    assert!(far_off.count() >= 5);
}

#[test]
fn a_wolf_frightens_the_herd_unless_the_dog_drives_it_off() {
    let greatest_fear = |pilot: &mut dyn Pilot| {
        let mut game = Game::new(level("Wolf Country"));
        let is_hunting = |game: &Game| game.wolves().next().unwrap().is_busy;
        play_until(&mut game, Input::default(), is_hunting);
        let mut fear = 0.0;
        while is_hunting(&game) {
            game.advance(TICK, &mut *pilot);
            fear = game.horses().map(|horse| horse.fear).fold(fear, f32::max);
        }
        fear
    };
    assert!(greatest_fear(&mut Input::default()) > 0.6);
    assert_eq!(greatest_fear(&mut DogAlone), 0.0);
}

#[test]
fn the_dog_saves_time_and_its_orders_are_replayed() {
    let level = level("Good Dog");
    let alone = play(level, 60, WithoutDog(Autopilot::new(level)));
    let helped = play(level, 60, Autopilot::new(level));
    assert!(helped.time() < alone.time().mul_f32(0.8));

    let saved = serde_json::to_string(helped.recording()).unwrap();
    let recording: Recording = serde_json::from_str(&saved).unwrap();
    for fps in [7, 144] {
        let replay = play(level, fps, &recording);
        assert_eq!(replay.state_hash(), helped.state_hash(), "{fps} fps");
    }
}

#[test]
fn in_the_dark_a_gallop_is_heard_further_and_a_halt_less_far() {
    let zones_m = |wait: Duration| {
        let mut game = Game::new(level("Last Light"));
        play_until(&mut game, Input::default(), |game| game.time() >= wait);
        let (standing_m, until) = (game.flight_zone_m(), wait + Duration::from_secs(2));
        let gallop = Input {
            direction: Vec2::X,
            sprint: true,
        };
        play_until(&mut game, gallop, |game| game.time() >= until);
        (standing_m, game.flight_zone_m())
    };
    let (day, night) = (zones_m(Duration::ZERO), zones_m(Duration::from_secs(60)));
    assert!(night.0 < day.0 - 3.0, "{day:?} {night:?}");
    assert!(night.1 > day.1 + 3.0, "{day:?} {night:?}");
}

#[test]
fn each_medal_is_earned_up_to_its_time() {
    for level in Level::all() {
        let times = Medal::BEST_FIRST.map(|medal| level.medal_time(medal));
        assert_eq!(times.map(|time| level.medal_for(time)), Medal::BEST_FIRST);
        assert_eq!(level.medal_for(times[0] + TICK), Medal::Silver);
    }
}
