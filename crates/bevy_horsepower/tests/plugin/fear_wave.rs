//! A stampede that crosses the whole herd.

use bevy::prelude::*;
use bevy_horsepower::FearWave;
use bevy_horsepower::prelude::*;

use crate::common::*;

#[test]
fn a_wave_sends_the_furthest_animals_outwards_and_then_ends() {
    let (mut app, herd) = herd_entity(4000);
    let mut furthest = members(&mut app, herd);
    furthest.retain(|&animal| motion(&app, animal).position.length() > 130.0);
    assert!(furthest.len() > 500);
    let share_fleeing = |app: &App| {
        let flees = |motion: &Motion| {
            motion.gait >= Gait::Canter && motion.heading.dot(motion.position.normalize()) > 0.5
        };
        let motions = furthest.iter().map(|&animal| motion(app, animal));
        motions.filter(flees).count() as f32 / furthest.len() as f32
    };

    let wave = app.world_mut().spawn(FearWave::new(400.0)).id();
    step(&mut app, 60);
    assert!(share_fleeing(&app) < 0.1, "{}", share_fleeing(&app));
    step(&mut app, 180);
    assert!(share_fleeing(&app) > 0.7, "{}", share_fleeing(&app));
    step(&mut app, 30);
    assert!(app.world().get_entity(wave).is_err());
}
