//! The overlay as a resource, and the message that reports what the user did in it.

use bevy::prelude::*;
use horsepower_overlay::{Action, Overlay};

/// The overlay, to which a game can add panels, buttons and keys. A panel gets the [`World`], less
/// this resource, [`CrowdTuning`](crate::CrowdTuning) and [`CrowdProfiler`](crate::CrowdProfiler), which its view holds.
#[derive(Resource, Reflect, Default, Deref, DerefMut)]
#[reflect(Resource, Default)]
pub struct CrowdOverlay(#[reflect(ignore)] Overlay<World>);

/// What the user did in the overlay. The plugin has already carried out all but the game's buttons,
/// the choice of quality and fullscreen.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct OverlayAction(pub(super) Action);
