//! The window, and its size on displays of any density.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;
use bevy::window::{PresentMode, PrimaryWindow, RawHandleWrapper, WindowMode, WindowResolution};

/// After a move to a display of another density, the OS resizes the window within this long.
const RESCALE_TIME: Duration = Duration::from_secs(1);

#[derive(Component, Clone, Copy)]
pub enum WindowSize {
    /// This many pixels on any display.
    Physical(UVec2),
    /// The same size to the eye on any display.
    Logical(UVec2),
}

impl WindowSize {
    /// On a display of ordinary density, or with none.
    pub fn pixels(self) -> UVec2 {
        let (Self::Physical(size) | Self::Logical(size)) = self;
        size
    }
}

pub fn spawn(world: &mut World, size: WindowSize, resizable: bool) -> Entity {
    let mut resolution = WindowResolution::from(size.pixels());
    if let WindowSize::Physical(_) = size {
        // Only with an override does Bevy ask the OS for a size in physical pixels.
        resolution.set_scale_factor_override(Some(1.0));
    }
    let window = Window {
        title: "Horsepower".into(),
        name: Some("horsepower".into()),
        resolution,
        resizable,
        // It neither waits for the display nor tears. Where it is not offered, Bevy takes one that tears.
        present_mode: PresentMode::Mailbox,
        ..default()
    };
    world.spawn((window, size, PrimaryWindow)).id()
}

pub fn plugin(app: &mut App) {
    app.add_systems(First, (correct_first_size, keep_physical_size).chain());
}

/// Bevy multiplies a new window's size by the display's scale, even if it asked for physical pixels.
fn correct_first_size(
    window: Single<(&mut Window, &WindowSize), Added<RawHandleWrapper>>,
    device: Res<RenderDevice>,
) {
    let (mut window, &size) = window.into_inner();
    let is_too_large =
        window.physical_size().max_element() > device.limits().max_texture_dimension_2d;
    if matches!(size, WindowSize::Physical(_)) || is_too_large {
        let UVec2 { x, y } = size.pixels();
        window.resolution.set_physical_resolution(x, y);
    }
    // The overlay follows the display's own scale.
    window.resolution.set_scale_factor_override(None);
}

/// Undoes the OS's resizing after a change of scale. Any other resizing is the user's, and stays.
fn keep_physical_size(
    window: Single<(&mut Window, &WindowSize), With<RawHandleWrapper>>,
    mut keeper: Local<Option<SizeKeeper>>,
) {
    let (mut window, &WindowSize::Physical(_)) = window.into_inner() else {
        return;
    };
    let (size, scale) = (window.physical_size(), window.scale_factor());
    if window.mode != WindowMode::Windowed || size.min_element() == 0 {
        return;
    }
    let keeper = keeper.get_or_insert(SizeKeeper {
        size,
        scale,
        rescaled_at: None,
    });
    let wanted = keeper.wanted_size(size, scale, Instant::now());
    if wanted != size {
        window
            .resolution
            .set_physical_resolution(wanted.x, wanted.y);
    }
}

struct SizeKeeper {
    size: UVec2,
    scale: f32,
    rescaled_at: Option<Instant>,
}

impl SizeKeeper {
    fn wanted_size(&mut self, size: UVec2, scale: f32, now: Instant) -> UVec2 {
        if scale != self.scale {
            (self.scale, self.rescaled_at) = (scale, Some(now));
        }
        if self.rescaled_at.is_none_or(|at| now - at > RESCALE_TIME) {
            self.size = size;
        }
        self.size
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_to_a_denser_display_keeps_the_pixels_and_the_users_resizing_does_not() {
        let (small, large, began) = (uvec2(640, 360), uvec2(1280, 720), Instant::now());
        let mut keeper = SizeKeeper {
            size: small,
            scale: 1.0,
            rescaled_at: None,
        };
        let mut wanted =
            |size, scale, ms| keeper.wanted_size(size, scale, began + Duration::from_millis(ms));
        // X11 tells of the scale first, and of the size a moment later.
        assert_eq!(wanted(small, 2.0, 0), small);
        assert_eq!(wanted(large, 2.0, 30), small);
        assert_eq!(wanted(large, 2.0, 5_000), large);
        assert_eq!(wanted(small, 1.0, 9_000), large);
    }
}
