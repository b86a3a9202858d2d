//! Connects to the display.

use bevy::prelude::*;
use bevy::winit::{WinitPlugin, WinitSettings};

use super::panic::catch_message;
use super::unavailable::Unavailable;

/// A process gets one try at an event loop, so this cannot be probed beforehand.
pub fn open(app: &mut App) -> Result<(), Unavailable> {
    catch_message(|| app.add_plugins(WinitPlugin::default()))
        .map_err(|message| Unavailable::Display(without_source_position(&message).into()))?
        // An unfocused window would otherwise be throttled, and the herd with it.
        .insert_resource(WinitSettings::continuous());
    Ok(())
}

/// winit's `OsError` prints the line and path of winit's own source before the cause.
fn without_source_position(message: &str) -> &str {
    match message.split_once(", error: ") {
        Some((_, cause)) => cause.trim_end_matches(" })"),
        None => message,
    }
}
