//! The plugin, which adds each folder's own plugin in turn.

use bevy::prelude::*;

use crate::{animation, behaviour, budget, core, population};

/// Runs the [`Crowd`](crate::Crowd), once there is one. Add it after `DefaultPlugins` or
/// `MinimalPlugins`.
///
/// It draws if the app has a renderer. It starts a [`CrowdPool`](crate::CrowdPool) that suits the
/// machine, unless the app already has one.
#[derive(Clone, Copy, Debug, Default)]
pub struct CrowdPlugin;

impl Plugin for CrowdPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(AssetPlugin::default());
        }
        app.add_plugins((
            core::plugin,
            population::plugin,
            behaviour::plugin,
            animation::plugin,
        ));
        #[cfg(feature = "render")]
        if app.get_sub_app(bevy::render::RenderApp).is_some() {
            app.add_plugins((crate::render::plugin, crate::arrivals::plugin));
        }
        app.add_plugins(budget::plugin);
    }
}
