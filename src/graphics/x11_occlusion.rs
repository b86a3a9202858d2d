//! Reports an unmapped X11 window as occluded.
//!
//! X11 unmaps a window that is minimised or on another workspace. Nothing of it is then shown, so
//! its frames are too fast. winit has no event for that, so this listens on a connection of its own.

use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RawHandleWrapper, WindowOccluded};
use wgpu::rwh::RawWindowHandle;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt, EventMask, MapState};
use x11rb::rust_connection::RustConnection;

#[derive(Component)]
struct MapEvents(RustConnection);

pub fn plugin(app: &mut App) {
    app.add_systems(First, (subscribe, forward).chain());
}

fn subscribe(
    mut commands: Commands,
    window: Single<(Entity, &RawHandleWrapper), (With<PrimaryWindow>, Added<RawHandleWrapper>)>,
    mut occlusions: MessageWriter<WindowOccluded>,
) {
    let (window, handle) = *window;
    let RawWindowHandle::Xlib(handle) = handle.get_window_handle() else {
        return;
    };
    match connect(handle.window as u32) {
        Ok((connection, occluded)) => {
            commands.entity(window).insert(MapEvents(connection));
            occlusions.write(WindowOccluded { window, occluded });
        }
        Err(error) => warn!("a minimised window will not be noticed: {error}"),
    }
}

/// Also says whether the window is unmapped now.
fn connect(window: u32) -> anyhow::Result<(RustConnection, bool)> {
    let (connection, _screen) = RustConnection::connect(None)?;
    let events = ChangeWindowAttributesAux::new().event_mask(EventMask::STRUCTURE_NOTIFY);
    connection.change_window_attributes(window, &events)?;
    let state = connection.get_window_attributes(window)?.reply()?.map_state;
    Ok((connection, state == MapState::UNMAPPED))
}

fn forward(window: Single<(Entity, &MapEvents)>, mut occlusions: MessageWriter<WindowOccluded>) {
    let (window, MapEvents(connection)) = *window;
    while let Ok(Some(event)) = connection.poll_for_event() {
        let occluded = match event {
            Event::UnmapNotify(_) => true,
            Event::MapNotify(_) => false,
            _ => continue,
        };
        occlusions.write(WindowOccluded { window, occluded });
    }
}
