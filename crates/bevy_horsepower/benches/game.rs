//! What a game's use of the plugin adds to the crowd's time, on one thread with no renderer.
//!
//! `cargo bench --workspace --bench game`. Rivals take turns frame by frame.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/plugin/common.rs"]
mod common;

use bevy::prelude::*;
use bevy_horsepower::prelude::*;

const ANIMALS: u32 = 10_000;
const FRAMES: usize = 101;

fn crowd_of(species: usize, full_detail: bool) -> App {
    let (mut app, horse) = common::app(ANIMALS, 1);
    let crowd = (1..species).fold(Crowd::new(horse, common::open_land()), |crowd, _| {
        crowd.with_species(app.world_mut().add_asset(common::pony(2.0)), 1.0)
    });
    app.world_mut().resource_mut::<CrowdSettings>().full_detail = full_detail;
    app.insert_resource(crowd).update();
    app
}

fn compare(measure: &str, mut apps: [App; 2], target: &str) {
    let mut ratios = [(); FRAMES].map(|()| {
        let [with, without] = apps.each_mut().map(|app| {
            app.update();
            app.world().resource::<CrowdStats>().frame.crowd
        });
        with.div_duration_f64(without)
    });
    ratios.sort_by(f64::total_cmp);
    println!("{measure:<58}{:>8.2}x   {target}", ratios[FRAMES / 2]);
}

fn main() {
    compare(
        "Four species against one, skinned in full",
        [crowd_of(4, true), crowd_of(1, true)],
        "at most 1.15x",
    );
    let mut synced = crowd_of(1, false);
    for animal in common::entities(&mut synced) {
        common::insert(&mut synced, animal, SyncToTransform);
    }
    compare(
        "A Transform on each of 10,000, with nothing skinned",
        [synced, crowd_of(1, false)],
        "at most 1.25x",
    );
}
