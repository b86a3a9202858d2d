//! The plugin, and the order of a frame.

use bevy::prelude::*;

use crate::cast::{Cast, recast};
use crate::roster::{Roster, populate};
use crate::{
    Crowd, CrowdPool, CrowdSettings, Headcount, Terrain, full_detail, handoff, model, pacing,
    profiler, steering, stride,
};

/// Runs the [`Crowd`], once there is one. Add it after `DefaultPlugins` or `MinimalPlugins`.
///
/// It draws if the app has a renderer. It starts a [`CrowdPool`] that suits the machine, unless the
/// app already has one.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrowdPlugin;

/// The crowd's part of a frame, in order. These systems stay on the main thread and hand their
/// work to the [`CrowdPool`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CrowdSystems {
    /// In `Update`: spawns and despawns animals to match the [`Headcount`].
    Populate,
    /// In `Update`: moves the herd. A game's own behaviour goes here.
    Steer,
    /// In `PostUpdate`: advances clips, then poses and skins what the cameras see.
    Animate,
    /// In `Last`: publishes [`CrowdStats`](crate::CrowdStats) and chooses the next frame's count.
    Measure,
}

impl Plugin for CrowdPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(AssetPlugin::default());
        }
        let has_cast = resource_exists::<Cast>;
        app.init_resource::<CrowdPool>()
            .init_resource::<CrowdSettings>()
            .init_resource::<Headcount>()
            .init_resource::<Terrain>()
            .init_resource::<Roster>()
            .init_resource::<full_detail::Workbenches>()
            .add_plugins((
                model::plugin,
                pacing::plugin,
                profiler::plugin,
                handoff::plugin,
            ))
            .configure_sets(
                Update,
                (CrowdSystems::Populate, CrowdSystems::Steer).chain(),
            )
            .add_systems(
                Update,
                (recast, populate).chain().in_set(CrowdSystems::Populate),
            )
            .add_systems(
                Update,
                steering::steer
                    .run_if(has_cast.and_then(Crowd::herds))
                    .in_set(CrowdSystems::Steer),
            )
            .add_systems(
                PostUpdate,
                (
                    stride::stride,
                    full_detail::animate_in_full.run_if(CrowdSettings::wants_full_detail),
                )
                    .chain()
                    .run_if(has_cast)
                    .in_set(CrowdSystems::Animate),
            );
        #[cfg(feature = "render")]
        if app.get_sub_app(bevy::render::RenderApp).is_some() {
            app.add_plugins(crate::render::plugin);
        }
    }
}
