//! The live demo: the valley with its controller, overlay and game.

mod dropping;
mod memory;
mod recent;

use std::time::Duration;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};
use bevy_horsepower::{CrowdOverlay, CrowdOverlayPlugin};

pub use self::memory::Memory;
use crate::cli::ViewFlags;
use crate::graphics::{self, Purpose, Unavailable};
use crate::play::{self, Start};
use crate::run::{Heading, Ingredients};
use crate::scene::Landscape;
use crate::steed::Steed;

/// Without a window, nobody is there to close it.
const OFFSCREEN_LENGTH: Duration = Duration::from_secs(10);

const KEYS: [(&str, &str); 7] = [
    ("Drag", "Orbit"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Click", "Startle the horses there"),
    ("F", "Follow the horse under the pointer"),
    ("C", "Back to the cinematic camera"),
    ("Drop a file", "Use that glTF model"),
];

pub fn app(
    ingredients: &Ingredients,
    view: &ViewFlags,
    memory: Memory,
    length: Option<Duration>,
    game: Option<Start>,
) -> Result<App, Unavailable> {
    let mut app = graphics::app(ingredients, view, Purpose::Watch, view.offscreen)?;
    if !view.no_overlay {
        app.add_plugins(CrowdOverlayPlugin);
        let mut overlay = app.world_mut().resource_mut::<CrowdOverlay>();
        overlay.set_visible(game.is_none());
        for (keys, effect) in KEYS {
            overlay.add_key(keys, effect);
        }
    } else if game.is_some() {
        app.add_plugins(EguiPlugin::default());
    }
    // Else the renderer may hear of a new glyph a frame late, and draw a gap in its place.
    app.configure_sets(
        PostUpdate,
        EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
    );
    memory.add_to(&mut app);
    recent::add_to(
        &mut app,
        length.or(view.offscreen.then_some(OFFSCREEN_LENGTH)),
    );
    play::add_to(&mut app, game);
    app.add_systems(
        PreUpdate,
        turn_out.run_if(resource_changed::<Landscape>.or_else(resource_changed::<Steed>)),
    )
    .add_systems(Update, dropping::take_dropped_files);
    Ok(app)
}

fn turn_out(world: &mut World) {
    let (territory, seed) = (
        world.resource::<Landscape>().territory(),
        world.resource::<Heading>().seed,
    );
    world
        .resource::<Steed>()
        .clone()
        .turn_out(world, territory, seed);
}

/// Tells the user in the overlay or, without one, in the terminal.
pub fn notify(world: &mut World, notice: String) {
    match world.get_resource_mut::<CrowdOverlay>() {
        Some(mut overlay) => overlay.notify(notice),
        None => crate::commands::say(notice),
    }
}
