//! The player's best round, played again beside this one. Only its rider is shown.

use std::time::Duration;

use bevy::prelude::*;
use bevy_horsepower::{Animal, Coat, CoatColor, Movement, Tint};
use horsepower_game::{Game, Recording};

use super::records::Records;
use super::riders;
use super::round::{InRound, Round, as_shown};
use super::session::Session;

/// In linear RGB. It is brighter than white, so that the ghost seems to glow.
const TINT: Vec3 = Vec3::new(1.0, 2.2, 4.0);
const FIGURE_COLOR: Vec3 = Vec3::new(0.45, 0.95, 1.7);
/// It shrinks away between these distances from the player's horse, so that it never hides that.
const VANISHES_M: (f32, f32) = (2.0, 1.0);

#[derive(Component)]
pub struct Ghost {
    pub game: Game,
    pub time: Duration,
    inputs: Recording,
}

/// Gives the round a ghost, if there is one and the player has not set off.
pub fn spawn(world: &mut World) {
    let has_one = world.query::<&Ghost>().iter(world).next().is_some();
    let round = world.get_resource::<Round>();
    let Some(round) =
        round.filter(|round| round.game.ticks() == 0 && !round.config.autopilot && !has_one)
    else {
        return;
    };
    let level = *round.game.level();
    let Some((time, inputs)) = world.resource::<Records>().ghost(&level).cloned() else {
        return;
    };
    let game = Game::new(level);
    let looks = (
        Coat {
            color: CoatColor::Grey,
            variation: 0,
        },
        Tint(LinearRgba::from_vec3(TINT).into()),
    );
    let ghost = Ghost { game, time, inputs };
    let mount = world.spawn((ghost, Animal::new(0), looks, InRound)).id();
    let mut figure = horsepower_valley::rider();
    figure.colors.fill(FIGURE_COLOR);
    riders::spawn(world, figure, mount);
}

/// It gets the same time as the round, so the two stay tick for tick.
pub fn advance(
    ghost: Single<(&mut Ghost, &mut Movement)>,
    round: Res<Round>,
    session: Res<Session>,
    time: Res<Time<Real>>,
) {
    /// The crowd cannot draw an animal of no size.
    const SMALLEST: f32 = 0.01;
    let (ghost, mut movement) = ghost.into_inner();
    let Ghost { game, inputs, .. } = ghost.into_inner();
    if session.is_running() && round.journey.is_none() && !round.is_waiting() {
        game.advance(time.delta(), &*inputs);
    }
    movement.0 = as_shown(game.rider().motion, &session);
    let apart_m = movement
        .position
        .distance(round.game.rider().motion.position);
    movement.size *= f32::inverse_lerp(VANISHES_M.1, VANISHES_M.0, apart_m).clamp(SMALLEST, 1.0);
}

#[cfg(test)]
mod tests {
    use bevy::time::{TimePlugin, TimeUpdateStrategy};
    use bevy_horsepower::Terrain;
    use horsepower_game::{Autopilot, Level};

    use super::*;
    use crate::play::round::{self, AdvanceRound};
    use crate::play::round_config::RoundConfig;
    use crate::play::session::Screen;

    #[test]
    fn the_ghost_waits_and_pauses_with_the_player_and_finishes_as_it_did() {
        let level = Level::all()[0];
        let (mut best, mut pilot) = (Game::new(level), Autopilot::new(level));
        while best.outcome().is_none() {
            best.advance(Duration::from_millis(50), &mut pilot);
        }
        let mut app = App::new();
        app.add_plugins((TimePlugin, round::plugin))
            .init_resource::<Terrain>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                23,
            )))
            .add_systems(Update, advance.after(AdvanceRound));
        let round = Round::spawn(
            app.world_mut(),
            RoundConfig {
                level: 0,
                autopilot: false,
            },
        );
        let ghost = Ghost {
            game: Game::new(level),
            time: best.time(),
            inputs: best.recording().clone(),
        };
        let ghost = app
            .insert_resource(round)
            .world_mut()
            .spawn((ghost, Movement::default()))
            .id();

        let mut run = |screen, direction, frames| {
            app.insert_resource(Session::on(screen));
            app.world_mut()
                .resource_mut::<Round>()
                .input
                .riding
                .direction = direction;
            (0..frames).for_each(|_| app.update());
            let ghost = &app.world().get::<Ghost>(ghost).unwrap().game;
            (
                app.world().resource::<Round>().game.ticks(),
                ghost.ticks(),
                ghost.state_hash(),
            )
        };
        assert!(matches!(run(Screen::Riding, Vec2::ZERO, 10), (0, 0, _)));
        let riding = run(Screen::Riding, Vec2::Y, 100);
        assert_eq!((riding.0, riding.1), (138, 138));
        assert_eq!(run(Screen::Paused, Vec2::Y, 100), riding);
        assert_eq!(run(Screen::Riding, Vec2::ZERO, 1000).2, best.state_hash());
    }
}
