//! Connects the crowd's resources to the egui panels of `horsepower_overlay`.

mod panels;
mod readings;
mod show;
mod trace;

use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

pub use self::panels::{CrowdOverlay, OverlayAction};
pub use self::trace::TraceFolder;
use crate::core::{CrowdProfiler, CrowdTuning};

/// Shows the crowd's count, each thread's time and live tuning. Add it after
/// [`CrowdPlugin`](crate::CrowdPlugin); it adds `EguiPlugin` if the app has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrowdOverlayPlugin;

impl Plugin for CrowdOverlayPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.init_resource::<CrowdOverlay>()
            .init_resource::<CrowdProfiler>()
            .init_resource::<readings::OverlayReadings>()
            .init_resource::<TraceFolder>()
            .register_type::<TraceFolder>()
            .register_type::<CrowdOverlay>()
            .add_message::<OverlayAction>()
            .add_systems(PostStartup, |world: &mut World| {
                world.init_resource::<CrowdTuning>();
            })
            .add_systems(
                EguiPrimaryContextPass,
                // The first sync shows the game's changes, and the second applies the user's.
                (
                    CrowdTuning::sync,
                    readings::update_readings,
                    show::show,
                    CrowdTuning::sync,
                )
                    .chain(),
            );
    }
}
