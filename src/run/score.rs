//! The two benchmarks. Both run the demo's own systems.

use std::time::Duration;

use anyhow::Result;
use bevy::prelude::{App, MinimalPlugins, PluginGroup, Vec2};
use bevy::time::TimeUpdateStrategy;
use bevy_horsepower::{CrowdSettings, Territory};
use horsepower_records::Workload;

use super::meter::add_meter;
use super::{Conclusion, Ingredients, Plan, conclude, share_threads};
use crate::camera::Director;
use crate::cli::ViewFlags;
use crate::graphics::{self, Purpose, Unavailable};
use crate::scene::Landscape;

/// Raise these when the horse, the valley or the work for each horse changes.
const CPU: Workload = Workload::Cpu(1);
const SCENE: Workload = Workload::Scene(1);

/// The herd's time step, whatever the target, so that every run simulates the same thing.
const STEP: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// Every horse in full, on flat open land, with nothing drawn.
pub fn cpu(ingredients: &Ingredients, plan: Plan) -> Result<Conclusion> {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins.set(share_threads()));
    ingredients.add_to(&mut app);
    app.world_mut().resource_mut::<CrowdSettings>().full_detail = true;
    measure(app, ingredients, Territory::disc(Vec2::ZERO), CPU, plan)
}

/// The valley from a fixed camera, in a window if there is a display.
pub fn scene(ingredients: &Ingredients, view: &ViewFlags, plan: Plan) -> Result<Conclusion> {
    let open = |offscreen| graphics::app(ingredients, view, Purpose::Score, offscreen);
    let mut app = open(view.offscreen).or_else(|why| match why {
        Unavailable::Display => open(true),
        Unavailable::Adapter => Err(why),
    })?;
    app.insert_resource(Director::Tripod);
    let territory = app.world().resource::<Landscape>().territory();
    measure(app, ingredients, territory, SCENE, plan)
}

fn measure(
    mut app: App,
    ingredients: &Ingredients,
    territory: Territory,
    workload: Workload,
    plan: Plan,
) -> Result<Conclusion> {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    app.world_mut().resource_mut::<CrowdSettings>().gradual = false;
    ingredients
        .steed
        .turn_out(app.world_mut(), territory, ingredients.seed);
    add_meter(&mut app, workload, plan);
    conclude(app)
}
