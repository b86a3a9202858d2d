//! Draws the overlay, and carries out what the user did in it.

use bevy::prelude::*;
use bevy_egui::{EguiContext, PrimaryEguiContext};
use horsepower_overlay::Action;
use horsepower_profile::profile_scope;

use super::panels::{CrowdOverlay, OverlayAction};
use super::readings::OverlayReadings;
use super::trace::save_trace;
use crate::core::{CrowdProfiler, CrowdTuning};

pub(super) fn show(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
) {
    profile_scope!("overlay");
    let Ok(ctx) = contexts
        .single_mut(world)
        .map(|mut context| context.get_mut().clone())
    else {
        return;
    };
    let actions = world.resource_scope(|world, mut overlay: Mut<CrowdOverlay>| {
        world.resource_scope(|world, readings: Mut<OverlayReadings>| {
            world.resource_scope(|world, profiler: Mut<CrowdProfiler>| {
                world.resource_scope(|world, mut tuning: Mut<CrowdTuning>| {
                    overlay.show(
                        &ctx,
                        &readings,
                        &profiler,
                        tuning.bypass_change_detection(),
                        world,
                    )
                })
            })
        })
    });
    for action in actions {
        if action == Action::SaveTrace {
            save_trace(world);
        }
        world.write_message(OverlayAction(action));
    }
}
