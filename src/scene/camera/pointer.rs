//! Where the mouse points.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::input::EguiWantsInput;

use super::orbit::OrbitCamera;
use crate::scene::landscape::Landscape;

/// The mouse, and whether the overlay has it.
#[derive(SystemParam)]
pub struct Pointer<'w, 's> {
    pub buttons: Res<'w, ButtonInput<MouseButton>>,
    window: Query<'w, 's, &'static Window, With<PrimaryWindow>>,
    camera: Query<'w, 's, (&'static Camera, &'static GlobalTransform), With<OrbitCamera>>,
    egui: Option<Res<'w, EguiWantsInput>>,
    pub landscape: Res<'w, Landscape>,
}

impl Pointer<'_, '_> {
    pub fn is_over_overlay(&self) -> bool {
        self.egui
            .as_ref()
            .is_some_and(|egui| egui.wants_any_pointer_input())
    }

    /// Whether keys are being typed into the overlay.
    pub fn is_typing(&self) -> bool {
        self.egui
            .as_ref()
            .is_some_and(|egui| egui.wants_keyboard_input())
    }

    pub fn position(&self) -> Option<Vec2> {
        self.window.single().ok()?.cursor_position()
    }

    /// The point of the ground under it.
    pub fn on_ground(&self) -> Option<Vec3> {
        let (camera, place) = self.camera.single().ok()?;
        self.landscape
            .hit(camera.viewport_to_world(place, self.position()?).ok()?)
    }
}
