//! Opens the game, moves between its screens and rounds, and leaves it.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{CrowdOverlay, Handoff};
use horsepower_game::{Journey, Level, Outcome};

use super::camera::Framing;
use super::records::Records;
use super::round::{InRound, Round};
use super::round_config::{GameStart, RoundConfig};
use super::session::{Choice, Screen, Session};
use super::{canines, field, ghost, markers, riders};
use crate::scene::Landscape;
use crate::scene::camera::CameraMode;

/// The autopilot shows its result for this long, and then rides on.
const AUTOPILOT_REST: Duration = Duration::from_secs(6);

pub fn open(world: &mut World, start: GameStart) {
    set_overlay_visible(world, false);
    world.insert_resource(CameraMode::Game);
    match start {
        GameStart::LevelMenu => show_levels(world, 0),
        GameStart::Round(config) => begin(world, config),
    }
    Records::load(world.resource(), |world| {
        ghost::spawn(world);
        let first_unwon = world.resource::<Records>().first_unwon();
        let session = world.get_resource_mut::<Session>();
        if let Some(mut untouched) =
            session.filter(|session| **session == Session::on(Screen::Levels))
        {
            untouched.selected = first_unwon;
        }
    });
}

pub fn on_choice(choice: On<Choice>, mut commands: Commands) {
    let choice = *choice;
    commands.queue(move |world: &mut World| carry_out(world, choice));
}

fn carry_out(world: &mut World, choice: Choice) {
    let round = world.get_resource::<Round>();
    let is_on_the_way = round.is_some_and(|round| round.journey.is_some());
    match (choice, round.map(|round| round.config)) {
        (Choice::Play(config), _) => ride_to(world, config),
        (Choice::NextLevel, Some(config)) => ride_to(world, config.next()),
        (Choice::Restart, Some(config)) => begin(world, config),
        (Choice::Proceed, Some(config)) if is_on_the_way => begin(world, config),
        (Choice::Proceed, Some(config)) if config.autopilot => {
            begin(
                world,
                RoundConfig {
                    autopilot: false,
                    ..config
                },
            );
        }
        (Choice::Resume, Some(_)) => world.insert_resource(Session::on(Screen::Riding)),
        (Choice::Levels, Some(config)) => show_levels(world, config.level),
        (Choice::ToggleKeys, _) => {
            if let Some(mut session) = world.get_resource_mut::<Session>() {
                session.shows_keys = !session.shows_keys;
            }
        }
        (Choice::Leave, _) => leave(world),
        _ => {}
    }
}

/// Shows the result of a round that has just ended, and keeps the player's win.
pub fn show_results(
    mut session: ResMut<Session>,
    mut records: ResMut<Records>,
    round: Res<Round>,
    handoff: Res<Handoff>,
) {
    let Some(outcome) = round
        .game
        .outcome()
        .filter(|_| session.screen == Screen::Riding)
    else {
        return;
    };
    let is_won = outcome == Outcome::Won;
    if is_won && !round.config.autopilot {
        records.add_win(&round.game, &handoff);
    }
    let offers_next = is_won && round.config.level + 1 < Level::all().len();
    *session = Session::on(Screen::Results { offers_next });
}

pub fn ride_on_by_autopilot(
    mut commands: Commands,
    mut rested: Local<Duration>,
    round: Res<Round>,
    session: Res<Session>,
    time: Res<Time<Real>>,
) {
    let is_resting =
        round.config.autopilot && round.game.outcome().is_some() && !session.shows_keys;
    *rested = if is_resting {
        *rested + time.delta()
    } else {
        Duration::ZERO
    };
    if *rested > AUTOPILOT_REST {
        commands.trigger(Choice::NextLevel);
    }
}

fn ride_to(world: &mut World, config: RoundConfig) {
    begin(world, config);
    let mut round = world.resource_mut::<Round>();
    round.journey = Some(Journey::to(&round.game));
}

fn begin(world: &mut World, config: RoundConfig) {
    clear(world);
    let round = Round::spawn(world, config);
    field::spawn(world, round.game.level());
    riders::spawn(world, horsepower_valley::rider(), round.mount);
    markers::spawn(world, &round.game);
    canines::spawn(world, &round.game);
    world.insert_resource(round);
    world.insert_resource(Session::on(Screen::Riding));
    ghost::spawn(world);
}

fn show_levels(world: &mut World, selected: usize) {
    clear_field(world);
    world.insert_resource(Session {
        selected,
        ..Session::on(Screen::Levels)
    });
}

fn leave(world: &mut World) {
    clear_field(world);
    world.remove_resource::<Session>();
    world.insert_resource(CameraMode::Cinematic);
    set_overlay_visible(world, true);
}

fn clear(world: &mut World) {
    let mut query = world.query_filtered::<Entity, With<InRound>>();
    for entity in query.iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    world.remove_resource::<Round>();
    world.insert_resource(Framing(None));
}

/// Gives the valley back to the herd.
fn clear_field(world: &mut World) {
    if world.contains_resource::<Round>() {
        world.insert_resource(Landscape::default());
    }
    clear(world);
}

fn set_overlay_visible(world: &mut World, is_visible: bool) {
    if let Some(mut overlay) = world.get_resource_mut::<CrowdOverlay>() {
        overlay.set_visible(is_visible);
    }
}
