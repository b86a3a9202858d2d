//! The marker over each horse that the player must pen.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use horsepower_game::Game;
use horsepower_valley::marker;

use super::props::movable;
use super::round::{InRound, Round};
use crate::scene::Landscape;
use crate::scene::camera::OrbitCamera;

/// Brighter than white, so that they glow on their shaded side too.
const LOOSE: Vec3 = Vec3::new(2.2, 0.5, 0.02);
const PENNED: Vec3 = Vec3::new(0.15, 1.6, 0.3);

const HEIGHT_M: f32 = 2.5;
/// From further than this, markers grow so that they stay in sight.
const FULL_SIZE_AT_M: f32 = 55.0;
/// Over more horses than this they are smaller, or they would hide the herd.
const MOST_AT_FULL_SIZE: f32 = 24.0;
/// A penned horse's marker turns green, and shrinks away in this time.
const FADE_S: f32 = 2.5;

#[derive(Component, Default)]
pub struct Marker {
    penned_s: f32,
}

#[derive(Resource)]
pub struct Markers {
    /// In the order of the horses.
    entities: Vec<Entity>,
    penned_mesh: Mesh3d,
}

pub fn spawn(world: &mut World, game: &Game) {
    let (loose, (penned_mesh, _)) = (
        movable(world, marker(LOOSE)),
        movable(world, marker(PENNED)),
    );
    let marker = || (loose.clone(), Marker::default(), NotShadowCaster, InRound);
    let entities = game.horses().map(|_| world.spawn(marker()).id()).collect();
    world.insert_resource(Markers {
        entities,
        penned_mesh,
    });
}

pub fn follow_horses(
    mut query: Query<(&mut Marker, &mut Mesh3d, &mut Transform, &mut Visibility)>,
    markers: Res<Markers>,
    round: Res<Round>,
    orbit: Single<&OrbitCamera>,
    landscape: Res<Landscape>,
    time: Res<Time>,
) -> Result {
    let crowding = (round.loose().count() as f32 / MOST_AT_FULL_SIZE).max(1.0);
    let scale = (orbit.distance_m / FULL_SIZE_AT_M).max(1.0) / crowding.sqrt().sqrt();
    for (&entity, horse) in markers.entities.iter().zip(round.game.horses()) {
        let (mut marker, mut mesh, mut transform, mut visibility) = query.get_mut(entity)?;
        if horse.penned {
            mesh.set_if_neq(markers.penned_mesh.clone());
            marker.penned_s += time.delta_secs();
        }
        if marker.penned_s >= FADE_S {
            visibility.set_if_neq(Visibility::Hidden);
            continue;
        }
        transform.translation =
            landscape.point(horse.motion.position) + Vec3::Y * HEIGHT_M * horse.motion.size;
        transform.scale = Vec3::splat(scale * (1.0 - (marker.penned_s / FADE_S).powi(4)));
        transform.rotate_y((1.0 + 8.0 * horse.fear) * time.delta_secs());
    }
    Ok(())
}
