//! What the game's moving meshes have in common.

use bevy::prelude::*;

use crate::scene::{Materials, to_bevy};

/// The components of a mesh that its transform places.
pub fn movable(
    world: &mut World,
    mesh: horsepower_valley::Mesh,
) -> (Mesh3d, impl Bundle + Clone + use<>) {
    let material = world.resource::<Materials>().movable.clone();
    (Mesh3d(world.add_asset(to_bevy(mesh))), material)
}

/// Turns +Z to a heading on the ground.
pub fn facing(heading: Vec2) -> Quat {
    Quat::from_rotation_y(heading.x.atan2(heading.y))
}
