//! One round of the game, and the copies of its horses that the crowd draws.
//!
//! The game's state is no component, so no system of the crowd can reach it.

use bevy::prelude::*;
use bevy_horsepower::{
    Animal, Clips, Coat, CoatColor, CrowdSystems, FearSource, Movement, Playback, Terrain,
};
use horsepower_game::{Game, Input, Level, Pilot};

/// Marks an entity that is despawned when the round ends.
#[derive(Component, Clone, Default)]
pub struct InRound;

/// What steers the rider.
pub enum RiderControl {
    /// The player, who has not moved yet. The clock waits.
    Waiting,
    Player(Input),
    Script(Box<dyn Pilot + Send + Sync>),
}

#[derive(Resource)]
pub struct Round {
    pub game: Game,
    pub control: RiderControl,
    pub horses: Vec<Entity>,
    pub mount: Entity,
}

impl Round {
    pub fn begin(world: &mut World, level: Level, control: RiderControl) {
        use CoatColor::*;
        let game = Game::new(level);
        let coats = [Palomino, Chestnut, Grey, Bay, Pinto, Dun]
            .into_iter()
            .cycle();
        let horses = game
            .horses()
            .zip(coats)
            .zip(0..)
            .map(|((horse, color), variation)| {
                let clips = Clips(Playback {
                    phases: [f32::from(variation) * 0.382; 2],
                    ..default()
                });
                world
                    .spawn((
                        Animal::new(0),
                        Movement(horse.motion),
                        Coat { color, variation },
                        clips,
                        InRound,
                    ))
                    .id()
            });
        let horses = horses.collect();
        let unnoticed = FearSource {
            radius_m: 0.0,
            strength: 0.0,
        };
        let mount = world
            .spawn((
                Animal::new(0),
                Coat {
                    color: Black,
                    variation: 5,
                },
                unnoticed,
                InRound,
            ))
            .id();
        world.insert_resource(Self {
            game,
            control,
            horses,
            mount,
        });
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        advance
            .run_if(resource_exists::<Round>)
            .in_set(CrowdSystems::Steer),
    );
}

fn advance(
    mut round: ResMut<Round>,
    mut movements: Query<&mut Movement, With<InRound>>,
    mut source: Single<(&mut FearSource, &mut Transform), With<InRound>>,
    terrain: Res<Terrain>,
    time: Res<Time<Real>>,
) -> Result {
    let Round {
        game,
        control,
        horses,
        mount,
    } = &mut *round;
    match control {
        RiderControl::Waiting => {}
        RiderControl::Player(input) => game.advance(time.delta(), *input),
        RiderControl::Script(pilot) => game.advance(time.delta(), &mut **pilot),
    }
    for (&entity, horse) in horses
        .iter()
        .zip(game.horses())
        .chain([(&*mount, game.rider())])
    {
        movements.get_mut(entity)?.0 = horse.motion;
    }
    let [threat] = game.threats();
    *source.0 = FearSource {
        radius_m: threat.radius_m,
        strength: threat.strength,
    };
    source.1.translation = threat
        .position
        .extend(terrain.height(threat.position))
        .xzy();
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use bevy::time::TimeUpdateStrategy;
    use bevy_horsepower::{
        CrowdPlugin, CrowdPool, CrowdSettings, CrowdStats, Headcount, Pool, PoolSettings, Territory,
    };
    use horsepower_game::{Autopilot, Outcome, Recording};
    use horsepower_topology::Topology;

    use super::*;
    use crate::config::HerdModel;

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
        Round::begin(
            app.world_mut(),
            recording.level().unwrap(),
            RiderControl::Script(Box::new(recording)),
        );
        while app.world().resource::<Round>().game.outcome().is_none() {
            app.update();
        }
        assert_eq!(app.world().resource::<CrowdStats>().frame.count, ambient);
        let game = &app.world().resource::<Round>().game;
        (game.state_hash(), game.time())
    }

    #[test]
    fn a_round_is_the_same_beside_any_herd_on_any_threads_at_any_rate() {
        let level = Level::ALL[0];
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
