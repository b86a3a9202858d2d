//! The egui overlay, over a Bevy world.

mod readings;
mod tuning;

use std::fs::File;
use std::time::SystemTime;

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPlugin, EguiPrimaryContextPass, PrimaryEguiContext};
use horsepower_overlay::{Action, Overlay};
use horsepower_profile::profile_scope;

use self::readings::Gauges;
pub use self::tuning::CrowdTuning;
use crate::{CrowdProfiler, Handoff};

/// Shows the crowd's count, each thread's time and live tuning. Add it after
/// [`CrowdPlugin`](crate::CrowdPlugin); it adds `EguiPlugin` if the app has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrowdOverlayPlugin;

/// The overlay, to which a game can add panels, buttons and keys. A panel gets the [`World`], less
/// this resource, [`CrowdTuning`] and [`CrowdProfiler`], which its view holds.
#[derive(Resource, Default, Deref, DerefMut)]
pub struct CrowdOverlay(Overlay<World>);

/// What the user did in the overlay. The plugin has already carried out all but the game's buttons
/// and the choice of quality.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct OverlayAction(Action);

impl Plugin for CrowdOverlayPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        app.init_resource::<CrowdOverlay>()
            .init_resource::<CrowdProfiler>()
            .init_resource::<Gauges>()
            .add_message::<OverlayAction>()
            .add_systems(PostStartup, |world: &mut World| {
                world.init_resource::<CrowdTuning>();
            })
            .add_systems(
                EguiPrimaryContextPass,
                (readings::read_gauges, show).chain(),
            );
    }
}

fn show(world: &mut World, contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>) {
    profile_scope!("overlay");
    let Ok(ctx) = contexts
        .single_mut(world)
        .map(|mut context| context.get_mut().clone())
    else {
        return;
    };
    let actions = world.resource_scope(|world, mut overlay: Mut<CrowdOverlay>| {
        world.resource_scope(|world, gauges: Mut<Gauges>| {
            world.resource_scope(|world, profiler: Mut<CrowdProfiler>| {
                world.resource_scope(|world, mut tuning: Mut<CrowdTuning>| {
                    overlay.show(
                        &ctx,
                        &gauges,
                        &profiler,
                        tuning.bypass_change_detection(),
                        world,
                    )
                })
            })
        })
    });
    for action in actions {
        match action {
            Action::Retune => CrowdTuning::enact(world),
            Action::SaveTrace => save_trace(world),
            _ => {}
        }
        world.write_message(OverlayAction(action));
    }
}

fn save_trace(world: &World) {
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
