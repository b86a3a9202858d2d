//! Reads the display's refresh rate, and whether the window is hidden, for the controller.

use std::time::Duration;

use bevy::prelude::*;
use bevy::window::{Monitor, OnMonitor, PrimaryWindow, WindowOccluded};

use crate::core::FrameTimings;

pub(super) fn read_display(
    mut timings: ResMut<FrameTimings>,
    window: Single<(Entity, &Window, Option<&OnMonitor>), With<PrimaryWindow>>,
    monitors: Query<&Monitor>,
    mut occlusions: MessageReader<WindowOccluded>,
    mut occluded: Local<bool>,
) {
    let (entity, window, monitor) = *window;
    if let Some(latest) = occlusions
        .read()
        .filter(|occlusion| occlusion.window == entity)
        .last()
    {
        *occluded = latest.occluded;
    }
    // Windows reports a minimised window as one of no size.
    timings.hidden = *occluded || window.physical_size().min_element() == 0;
    let millihertz = monitor.and_then(|on| monitors.get(on.0).ok()?.refresh_rate_millihertz);
    timings.refresh =
        millihertz.and_then(|millihertz| Duration::from_secs(1000).checked_div(millihertz));
}
