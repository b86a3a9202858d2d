//! One round of the game, and the copies of its horses that the crowd draws.
//!
//! The game's state is no component, so no system of the crowd can reach it.

use bevy::prelude::*;
use bevy_horsepower::{
    Altitude, Animal, Clips, Coat, CoatColor, CrowdSystems, FearSource, Gait, Motion, Movement,
    Playback, Terrain,
};
use horsepower_game::{Autopilot, Game, Input, Journey, Level, Pilot};

use super::round_config::RoundConfig;
use super::session::Session;

/// Marks an entity that is despawned when the round ends.
#[derive(Component, Clone, Default)]
pub struct InRound;

/// What the player asks for.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct PlayerInput {
    pub riding: Input,
    /// It waits for a tick, because a frame may have none.
    pub dog_order: Option<Vec2>,
}

impl Pilot for PlayerInput {
    fn input(&mut self, _game: &Game) -> Input {
        self.riding
    }

    fn dog_order(&mut self, _game: &Game) -> Option<Vec2> {
        self.dog_order.take()
    }
}

/// What steers the rider in the field.
pub enum RiderControl {
    /// The player, who has not moved yet. The clock waits.
    Waiting,
    Player,
    Script(Box<dyn Pilot + Send + Sync>),
}

#[derive(Resource)]
pub struct Round {
    pub config: RoundConfig,
    pub game: Game,
    /// The ride to the field, until the rider is there.
    pub journey: Option<Journey>,
    pub control: RiderControl,
    pub input: PlayerInput,
    pub mount: Entity,
    horses: Vec<Entity>,
    fear_sources: Vec<Entity>,
}

impl Round {
    /// Spawns its horses.
    pub fn spawn(world: &mut World, config: RoundConfig) -> Self {
        let level = Level::all()[config.level];
        let game = Game::new(level);
        let stallion = game.stallion().map(|(index, _)| index);
        let horses = game.horses().enumerate().map(|(index, horse)| {
            let clips = Clips(Playback {
                phases: [(index as f32 * 0.382).fract(); 2],
                ..default()
            });
            let coat = coat_of(index, stallion == Some(index));
            (Animal::new(0), Movement(horse.motion), coat, clips, InRound)
        });
        let horses = world.spawn_batch(horses).collect();
        let coat = Coat {
            color: CoatColor::Black,
            variation: 5,
        };
        let mount = (Animal::new(0), Movement(game.rider().motion), coat, InRound);
        let unnoticed = FearSource {
            radius_m: 0.0,
            strength: 0.0,
        };
        let fear_sources = Journey::to(&game).threats().map(|_| (unnoticed, InRound));
        Self {
            config,
            game,
            journey: None,
            control: if config.autopilot {
                RiderControl::Script(Box::new(Autopilot::new(level)))
            } else {
                RiderControl::Waiting
            },
            input: default(),
            mount: world.spawn(mount).id(),
            horses,
            fear_sources: world.spawn_batch(fear_sources).collect(),
        }
    }

    /// The rider's horse, in the field or on the way there.
    pub fn rider(&self) -> Motion {
        (self.journey.as_ref()).map_or(self.game.rider().motion, Journey::rider)
    }

    /// Where the marked horses are that are not yet penned.
    pub fn loose(&self) -> impl Iterator<Item = Vec2> {
        let loose = self.game.horses().filter(|horse| !horse.penned);
        loose.map(|horse| horse.motion.position)
    }

    /// Whether the rider is in the field, and the clock has not started.
    pub fn is_waiting(&self) -> bool {
        self.journey.is_none() && matches!(self.control, RiderControl::Waiting)
    }

    /// Whether the player has begun it, and not finished.
    pub fn is_at_stake(&self) -> bool {
        matches!(self.control, RiderControl::Player) && self.game.outcome().is_none()
    }
}

fn coat_of(index: usize, is_stallion: bool) -> Coat {
    use CoatColor::{Bay, Black, Chestnut, Dun, Grey, Palomino, Pinto};
    const COLORS: [CoatColor; 6] = [Palomino, Chestnut, Grey, Bay, Pinto, Dun];
    Coat {
        color: if is_stallion {
            Black
        } else {
            COLORS[index % COLORS.len()]
        },
        variation: index as u8,
    }
}

/// The systems that move the round on, in `Update`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct AdvanceRound;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (advance, copy_horses, copy_threats)
            .chain()
            .run_if(resource_exists::<Round>)
            .in_set(AdvanceRound)
            .in_set(CrowdSystems::Steer),
    );
}

fn advance(
    mut round: ResMut<Round>,
    session: Res<Session>,
    terrain: Res<Terrain>,
    time: Res<Time<Real>>,
) {
    if !session.is_running() {
        return;
    }
    let Round {
        game,
        journey,
        control,
        input,
        ..
    } = &mut *round;
    journey.take_if(|journey| journey.has_arrived());
    if let Some(journey) = journey {
        return journey.advance(time.delta(), input.riding.direction, &*terrain);
    }
    let is_acting = input.riding.direction != Vec2::ZERO || input.dog_order.is_some();
    if matches!(control, RiderControl::Waiting) && is_acting {
        *control = RiderControl::Player;
    }
    match control {
        RiderControl::Waiting => {}
        RiderControl::Player => game.advance(time.delta(), input),
        RiderControl::Script(pilot) => game.advance(time.delta(), &mut **pilot),
    }
}

fn copy_horses(
    mut commands: Commands,
    mut movements: Query<(&mut Movement, Has<Altitude>), With<InRound>>,
    round: Res<Round>,
    session: Res<Session>,
) -> Result {
    let motions = round.game.horses().map(|horse| horse.motion);
    for (&entity, motion) in round
        .horses
        .iter()
        .zip(motions)
        .chain([(&round.mount, round.rider())])
    {
        movements.get_mut(entity)?.0.0 = as_shown(motion, &session);
    }
    let height_m = round.journey.as_ref().map_or(0.0, Journey::jump_m);
    if height_m > 0.0 {
        commands.entity(round.mount).insert(Altitude {
            height_m,
            ..default()
        });
    } else if movements.get(round.mount)?.1 {
        commands.entity(round.mount).remove::<Altitude>();
    }
    Ok(())
}

/// In a pause a horse stands, or it would run on the spot.
pub fn as_shown(motion: Motion, session: &Session) -> Motion {
    if session.is_running() || motion.speed_mps == 0.0 {
        return motion;
    }
    Motion {
        speed_mps: 0.0,
        gait: Gait::Idle,
        ..motion
    }
}

fn copy_threats(
    mut sources: Query<(&mut FearSource, &mut Transform), With<InRound>>,
    round: Res<Round>,
    terrain: Res<Terrain>,
) -> Result {
    let on_the_way = round.journey.as_ref().map(Journey::threats);
    let in_field = round.game.threats();
    let threats = on_the_way.as_ref().map_or(&in_field[..], |threats| threats);
    for (index, &entity) in round.fear_sources.iter().enumerate() {
        let (mut source, mut transform) = sources.get_mut(entity)?;
        source.radius_m = 0.0;
        if let Some(threat) = threats.get(index) {
            (source.radius_m, source.strength) = (threat.radius_m, threat.strength);
            transform.translation = threat
                .position
                .extend(terrain.height(threat.position))
                .xzy();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::time::TimeUpdateStrategy;
    use bevy_horsepower::{
        CrowdPlugin, CrowdPool, CrowdSettings, CrowdStats, Headcount, Pool, PoolSettings, Territory,
    };
    use horsepower_game::{Outcome, Recording};
    use horsepower_topology::Topology;

    use super::*;
    use crate::config::HerdModel;
    use crate::play::session::Screen;

    /// The ambient herd is spawned on the field itself, where it would show any influence.
    fn replay(
        recording: &'static Recording,
        ambient: u32,
        threads: usize,
        fps: u32,
    ) -> (u64, Duration) {
        let pool = Pool::new(Topology::detect(), PoolSettings::with_threads(threads)).unwrap();
        let mut app = App::new();
        app.insert_resource(CrowdPool::from(pool))
            .add_plugins((MinimalPlugins, TransformPlugin, CrowdPlugin, plugin))
            .insert_resource(Headcount::Fixed(ambient))
            .insert_resource(TimeUpdateStrategy::ManualDuration(
                Duration::from_secs(1) / fps,
            ));
        app.world_mut().resource_mut::<CrowdSettings>().gradual = false;
        HerdModel::load(None, default()).unwrap().spawn_herd(
            app.world_mut(),
            Territory::disc(Vec2::ZERO),
            1,
        );
        let config = RoundConfig {
            level: 0,
            autopilot: false,
        };
        let mut round = Round::spawn(app.world_mut(), config);
        round.control = RiderControl::Script(Box::new(recording));
        app.insert_resource(round)
            .insert_resource(Session::on(Screen::Riding));
        while app.world().resource::<Round>().game.outcome().is_none() {
            app.update();
        }
        assert_eq!(app.world().resource::<CrowdStats>().frame.count, ambient);
        let game = &app.world().resource::<Round>().game;
        (game.state_hash(), game.time())
    }

    #[test]
    fn a_round_is_the_same_beside_any_herd_on_any_threads_at_any_rate() {
        let level = Level::all()[0];
        let (mut game, mut pilot) = (Game::new(level), Autopilot::new(level));
        while game.outcome().is_none() {
            game.advance(Duration::from_millis(50), &mut pilot);
        }
        assert_eq!(game.outcome(), Some(Outcome::Won));
        let recording = Box::leak(Box::new(game.recording().clone()));

        // These cover every pair of values of the three parameters.
        for (ambient, threads, fps) in [(0, 1, 30), (0, 4, 144), (20_000, 1, 144), (20_000, 4, 30)]
        {
            let replayed = replay(recording, ambient, threads, fps);
            assert_eq!(
                replayed,
                (game.state_hash(), game.time()),
                "{ambient} horses, {threads} threads, {fps} fps"
            );
        }
    }
}
