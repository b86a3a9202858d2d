//! Adds the crowd's plugin to an app, as a [`RunConfig`] describes it.

use anyhow::{Result, anyhow};
use bevy::prelude::{App, First, IntoScheduleConfigs, Last, Res, ResMut, World, run_once};
use bevy_horsepower::{
    CrowdPlugin, CrowdPool, CrowdSettings, CrowdStats, CrowdSystems, CrowdTuning, Pool,
};
use horsepower_topology::{Urgency, place_current_thread};

use super::end::{self, RunEnd};
use super::result::{RunMetadata, SimulatedFrame};
use crate::config::RunConfig;

/// The herd itself is for the caller to spawn. It fails if the pool's threads cannot start.
pub fn add_crowd(app: &mut App, config: &RunConfig) -> Result<()> {
    let pool_settings = config.tuning.pool_settings(&config.topology);
    let pool = Pool::new(config.topology.clone(), pool_settings)?;
    let tuning = CrowdTuning::from(config.tuning.clone());
    let mut settings = CrowdSettings::default();
    tuning.configure(&mut settings);
    app.insert_resource(CrowdPool::from(pool))
        .insert_resource(settings)
        .insert_resource(tuning.headcount())
        .insert_resource(tuning)
        .insert_resource(config.model.clone())
        .insert_resource(RunMetadata {
            seed: config.seed,
            label: config.label.clone(),
            conditions: horsepower_conditions::detect(&config.cpus()),
            cpus: config.cpus(),
        })
        .init_resource::<SimulatedFrame>()
        .add_plugins(CrowdPlugin)
        .add_systems(First, place_main_thread);
    if let Some(cpus) = config.main_thread_cpus.clone() {
        // The pool places the thread once. If the OS refuses this, the thread stays there.
        let narrow = move |_: &mut World| _ = place_current_thread(&cpus, Urgency::Frame);
        app.add_systems(First, narrow.run_if(run_once).after(place_main_thread));
    }
    end::add_to(app, config.captures_trace);
    if let Some(horses) = config.required_horses {
        let check = move |end: ResMut<RunEnd>, stats: Res<CrowdStats>| {
            require_memory(horses, end.into_inner(), &stats);
        };
        let check = check.run_if(RunEnd::is_running);
        app.add_systems(Last, check.after(CrowdSystems::Measure));
    }
    Ok(())
}

/// An exclusive system always runs on its schedule's own thread.
fn place_main_thread(world: &mut World) {
    world.resource::<CrowdPool>().place_main_thread();
}

fn require_memory(horses: u32, end: &mut RunEnd, stats: &CrowdStats) {
    if let Some(most) = stats.memory_cap.filter(|&most| most < horses) {
        end.fail(anyhow!(
            "there is not enough memory for {horses} horses: about {most} fit"
        ));
    }
}
