//! The dog and the wolves on screen.

use std::f32::consts::TAU;

use bevy::prelude::*;
use horsepower_game::{CanineSnapshot, Game};
use horsepower_valley::Canine;

use super::props::{facing, movable};
use super::round::{InRound, Round};
use crate::scene::Landscape;

/// Larger than life, so that they can be told apart from the game's camera.
const DOG_SCALE: f32 = 1.25;
const WOLF_SCALE: f32 = 1.6;
const STRIDE_M: f32 = 3.0;
const SWING_RAD: f32 = 0.85;
const FULL_SWING_MPS: f32 = 5.0;
const BOUND_M: f32 = 0.1;
/// Where in the stride each leg is, in the order of [`Canine::HIPS`]: a gallop.
const LEG_PHASES: [f32; 4] = [0.0, 0.12, 0.55, 0.45];

#[derive(Component)]
pub struct Body {
    /// Its place in [`snapshots`].
    index: usize,
    legs: [Entity; 4],
    /// The share of a stride.
    phase: f32,
}

/// The dog, and then the wolves.
fn snapshots(game: &Game) -> impl Iterator<Item = CanineSnapshot> {
    game.dog().into_iter().chain(game.wolves())
}

pub fn spawn(world: &mut World, game: &Game) {
    let dog = game.dog().map(|_| (Canine::DOG, DOG_SCALE));
    let kinds = dog
        .into_iter()
        .chain(game.wolves().map(|_| (Canine::WOLF, WOLF_SCALE)));
    for (index, (kind, scale)) in kinds.enumerate() {
        let (mesh, leg) = (movable(world, kind.body()), movable(world, kind.leg()));
        let legs = Canine::HIPS.map(|hip| {
            world
                .spawn((leg.clone(), Transform::from_translation(hip)))
                .id()
        });
        let body = Body {
            index,
            legs,
            phase: 0.0,
        };
        let size = Transform::from_scale(Vec3::splat(scale));
        world.spawn((mesh, body, size, InRound)).add_children(&legs);
    }
}

pub fn animate(
    mut bodies: Query<(&mut Body, &mut Transform)>,
    mut legs: Query<&mut Transform, Without<Body>>,
    round: Res<Round>,
    landscape: Res<Landscape>,
) -> Result {
    for (mut body, mut transform) in &mut bodies {
        let Some(CanineSnapshot { motion, .. }) = snapshots(&round.game).nth(body.index) else {
            continue;
        };
        let moved_m = transform.translation.xz().distance(motion.position);
        body.phase = (body.phase + moved_m / STRIDE_M).fract();
        let effort = (motion.speed_mps / FULL_SWING_MPS).min(1.0);
        let wave = |offset: f32| effort * ((body.phase + offset) * TAU).sin();
        transform.translation =
            landscape.point(motion.position) + Vec3::Y * BOUND_M * wave(0.25).max(0.0);
        transform.rotation = facing(motion.heading);
        for (leg, offset) in body.legs.into_iter().zip(LEG_PHASES) {
            legs.get_mut(leg)?.rotation = Quat::from_rotation_x(SWING_RAD * wave(offset));
        }
    }
    Ok(())
}
