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
    let mut calm = furthest.clone();
    let mut share_fled_after = |app: &mut App, frames| {
        for _ in 0..frames {
            step(app, 1);
            calm.retain(|&animal| {
                let motion = motion(app, animal);
                motion.gait < Gait::Canter || motion.heading.dot(motion.position.normalize()) < 0.5
            });
        }
        1.0 - calm.len() as f32 / furthest.len() as f32
    };

    let wave = app.world_mut().spawn(FearWave::new(400.0)).id();
    let before = share_fled_after(&mut app, 60);
    assert!(before < 0.1, "{before}");
    let after = share_fled_after(&mut app, 210);
    assert!(after > 0.9, "{after}");
    assert!(app.world().get_entity(wave).is_err());
}
