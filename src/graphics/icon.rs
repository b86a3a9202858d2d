//! The window's icon on Windows and X11. macOS and Wayland take it from the bundle or the `.desktop` file.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::RawHandleWrapper;
use bevy::winit::WINIT_WINDOWS;
use winit::window::Icon;

pub fn plugin(app: &mut App) {
    app.add_systems(First, set_icon);
}

fn set_icon(_main_thread: NonSendMarker, window: Single<Entity, Added<RawHandleWrapper>>) {
    WINIT_WINDOWS.with_borrow(|windows| {
        if let Some(window) = windows.get_window(*window) {
            window.set_window_icon(icon(window.scale_factor()));
        }
    });
}

/// For the title bar. `build.rs` embeds a drawing for each size, and the taskbar finds its own.
#[cfg(windows)]
fn icon(scale: f64) -> Option<Icon> {
    use winit::dpi::LogicalSize;
    use winit::platform::windows::IconExtWindows;
    Icon::from_resource(1, Some(LogicalSize::new(16, 16).to_physical(scale))).ok()
}

#[cfg(not(windows))]
fn icon(_scale: f64) -> Option<Icon> {
    let png = include_bytes!("../../assets/icon.png");
    let pixels = image::load_from_memory(png).ok()?.into_rgba8();
    let (width, height) = pixels.dimensions();
    Icon::from_rgba(pixels.into_raw(), width, height).ok()
}
