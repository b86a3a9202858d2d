//! What each benchmark runs.

use std::time::Duration;

use anyhow::Result;
use bevy::prelude::{App, MinimalPlugins, PluginGroup, Vec2};
use bevy::time::TimeUpdateStrategy;
use bevy_horsepower::{CrowdSettings, Territory};

use super::plan::Plan;
use super::progress::Progress;
use super::{fast_forward, runner};
use crate::config::RunConfig;
use crate::graphics::{self, Purpose};
use crate::run::workload_names::{CPU, SCENE};
use crate::run::{add_crowd, task_pool_plugin};
use crate::scene::camera::CameraMode;
use crate::scene::{self, Landscape, ScoreHour};

/// The herd's time step, whatever the target, so that every run simulates the same thing.
const STEP: Duration = Duration::from_nanos(1_000_000_000 / 30);

/// Every horse in full, on flat open land, with nothing drawn.
pub fn cpu_app(config: &RunConfig, plan: Plan, progress: &impl Progress) -> Result<App> {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins.set(task_pool_plugin()));
    add_crowd(&mut app, config)?;
    app.world_mut().resource_mut::<CrowdSettings>().full_detail = true;
    add_herd(&mut app, config, Territory::disc(Vec2::ZERO));
    fast_forward::add_to(&mut app, STEP);
    runner::add_to(&mut app, CPU, plan, progress);
    Ok(app)
}

/// The valley from a fixed camera, in a window if there is a display.
pub fn scene_app(config: &RunConfig, plan: Plan, progress: &impl Progress) -> Result<App> {
    let mut app = graphics::build_app(config, Purpose::Score)?;
    app.add_plugins(scene::plugin)
        .insert_resource(CameraMode::Fixed)
        .insert_resource(ScoreHour);
    let territory = app.world().resource::<Landscape>().territory();
    add_herd(&mut app, config, territory);
    runner::add_to(&mut app, SCENE, plan, progress);
    Ok(app)
}

fn add_herd(app: &mut App, config: &RunConfig, territory: Territory) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(STEP));
    let world = app.world_mut();
    world.resource_mut::<CrowdSettings>().gradual = false;
    config.model.spawn_herd(world, territory, config.seed);
}

#[cfg(test)]
mod tests {
    use bevy::prelude::{AssetServer, Assets, Handle, Res, Shader, Time, Update, World};

    use super::*;
    use crate::bench::TerminalProgress;
    use crate::run::run_app;

    #[test]
    fn a_search_measures_a_herd_that_has_aged_and_a_fixed_count_does_not() {
        let config = RunConfig::from_args("--threads 1", Default::default());
        let long_steps = |plan| {
            let mut app = cpu_app(&config, plan, &TerminalProgress::default()).unwrap();
            let (sender, steps) = std::sync::mpsc::channel();
            app.add_systems(Update, move |time: Res<Time>| _ = sender.send(time.delta()));
            run_app(app, |output| output).unwrap();
            steps.try_iter().filter(|&step| step > STEP).count()
        };
        assert!((1..=160).contains(&long_steps(Plan::search(30.0, true))));
        assert_eq!(
            long_steps(Plan::Fixed {
                horses: 10,
                frames: 60
            }),
            0
        );
    }

    #[test]
    #[ignore = "needs an adapter"]
    fn a_shader_that_fails_is_an_error_and_not_a_score() {
        let config = RunConfig::from_args("--offscreen --size 64x64", Default::default());
        let plan = Plan::Fixed {
            horses: 10,
            frames: 2,
        };
        let mut app = scene_app(&config, plan, &TerminalProgress::default()).unwrap();
        let path = "embedded://bevy_horsepower/render/shaders/body.wgsl";
        let body: Handle<Shader> = app.world().resource::<AssetServer>().load(path);
        app.add_systems(Update, move |world: &mut World| {
            let mut shaders = world.resource_mut::<Assets<Shader>>();
            if shaders.get(&body).is_some_and(|old| old.path != "broken") {
                let broken = Shader::from_wgsl("this is not WGSL", "broken");
                shaders.insert(&body, broken).unwrap();
            }
        });
        let error = run_app(app, |output| output.err()).expect("there is no score");
        assert!(error.to_string().contains("failed to compile"), "{error}");
    }
}
