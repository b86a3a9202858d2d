//! Short messages to the user.

use bevy::prelude::*;
use bevy_horsepower::CrowdOverlay;

use crate::terminal::say;

/// Tells the user in the overlay or, without one, in the terminal.
pub fn notify(world: &mut World, notice: String) {
    match world.get_resource_mut::<CrowdOverlay>() {
        Some(mut overlay) => overlay.notify(notice),
        None => say(notice),
    }
}
