//! Builds the demo's app.

use std::path::PathBuf;
use std::time::Duration;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPostUpdateSet};
use bevy_horsepower::{CrowdOverlay, CrowdOverlayPlugin, CrowdSettings};
use horsepower_records::DataDir;
use horsepower_settings::Tuning;

use super::{
    dropped_model, film, live_result, model_panel, pause, saved_settings, scores, wide_view,
};
use crate::config::{HerdModel, RunConfig};
use crate::graphics::{self, Purpose};
use crate::play::{self, GameStart};
use crate::run::RunMetadata;
use crate::scene::{self, Landscape};

/// Without a window, nobody is there to close it.
const OFFSCREEN_LENGTH: Duration = Duration::from_secs(10);

const INTRO: &str =
    "A faster CPU holds more horses. Drag this slider to use more or fewer threads.";

const KEYS: [(&str, &str); 8] = [
    ("Drag", "Orbit"),
    ("Right drag", "Pan"),
    ("Wheel", "Zoom"),
    ("Click", "Start a stampede there"),
    ("F", "Follow the horse under the pointer"),
    ("C", "Back to the cinematic camera"),
    ("F11", "Fullscreen"),
    ("Drop a file", "Use that glTF model, or add its clips"),
];

pub struct DemoOptions {
    /// The saved settings, without this run's flags.
    pub saved: Tuning,
    /// How long it runs, if it ends by itself.
    pub length: Option<Duration>,
    /// Where the game opens, if the run begins in it.
    pub game: Option<GameStart>,
    /// The folder for the frames of the README's animation.
    pub film: Option<PathBuf>,
}

pub fn build_app(config: &RunConfig, options: DemoOptions) -> anyhow::Result<App> {
    let mut app = graphics::build_app(config, Purpose::Watch)?;
    app.add_plugins(scene::plugin);
    if !config.view.no_overlay {
        app.add_plugins(CrowdOverlayPlugin);
        let mut overlay = app.world_mut().resource_mut::<CrowdOverlay>();
        overlay.add_panel(model_panel::ModelPanel::default());
        if options.saved.threads.is_none() {
            overlay.set_intro(INTRO);
        }
        for (keys, effect) in KEYS {
            overlay.add_key(keys, effect);
        }
    } else if options.game.is_some() || options.film.is_some() {
        app.add_plugins(EguiPlugin::default());
    }
    // Otherwise the renderer may get a new glyph a frame late, and draw a gap in its place.
    app.configure_sets(
        PostUpdate,
        EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems),
    );
    let default_length = config.view.offscreen.then_some(OFFSCREEN_LENGTH);
    saved_settings::add_to(&mut app, options.saved);
    live_result::add_to(&mut app, options.length.or(default_length))?;
    app.add_plugins((wide_view::plugin, pause::plugin));
    scores::add_to(&mut app, DataDir::locate().ok());
    app.world_mut()
        .resource_mut::<CrowdSettings>()
        .gallops_in_and_off = true;
    play::add_to(&mut app, options.game);
    if let (Some(folder), Some(horses)) = (options.film, config.tuning.fixed_count) {
        film::add_to(&mut app, folder, horses);
    }
    app.add_systems(
        PreUpdate,
        respawn_herd.run_if(resource_changed::<Landscape>.or_else(resource_changed::<HerdModel>)),
    )
    .add_systems(Update, dropped_model::import_dropped_files);
    Ok(app)
}

fn respawn_herd(world: &mut World) {
    let territory = world.resource::<Landscape>().territory();
    let seed = world.resource::<RunMetadata>().seed;
    let model = world.resource::<HerdModel>().clone();
    model.spawn_herd(world, territory, seed);
}
