//! The timeline's button that saves a trace.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use bevy::prelude::*;

use super::panels::CrowdOverlay;
use crate::core::{CrowdProfiler, Handoff};

/// Where the overlay saves traces. It is made when first needed. The default is the working folder.
#[derive(Resource, Reflect, Clone, Debug, Default)]
#[reflect(Resource, Default)]
pub struct TraceFolder(pub PathBuf);

pub(super) fn save_trace(world: &World) {
    let trace = world.resource::<CrowdProfiler>().recent().clone();
    let TraceFolder(folder) = world.resource::<TraceFolder>().clone();
    let write = move || {
        let milliseconds = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_millis();
        let path = folder.join(format!("horsepower-trace-{milliseconds}.json"));
        let file = fs::create_dir_all(&folder).and_then(|()| File::create_new(&path));
        match file.and_then(|file| trace.write_chrome_json(file)) {
            Ok(()) => format!("Saved {}", path.display()),
            Err(error) => format!("Could not save {}: {error}", path.display()),
        }
    };
    let tell = |notice, world: &mut World| world.resource_mut::<CrowdOverlay>().notify(notice);
    world.resource::<Handoff>().run("save trace", write, tell);
}
