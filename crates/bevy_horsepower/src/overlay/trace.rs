//! The timeline's button that saves a trace.

use std::fs::File;
use std::time::SystemTime;

use bevy::prelude::*;

use super::panels::CrowdOverlay;
use crate::core::{CrowdProfiler, Handoff};

pub(super) fn save_trace(world: &World) {
    let trace = world.resource::<CrowdProfiler>().recent().clone();
    let write = move || {
        let milliseconds = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis();
        let name = format!("horsepower-trace-{milliseconds}.json");
        match File::create_new(&name).and_then(|file| trace.write_chrome_json(file)) {
            Ok(()) => format!("Saved {name} in the working folder"),
            Err(error) => format!("Could not save {name}: {error}"),
        }
    };
    let tell = |notice, world: &mut World| world.resource_mut::<CrowdOverlay>().notify(notice);
    world.resource::<Handoff>().run("save trace", write, tell);
}
