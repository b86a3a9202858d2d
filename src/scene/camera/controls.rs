//! The keys and the mouse that move the camera.

use std::f32::consts::{PI, TAU};

use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use bevy_horsepower::Movement;

use super::orbit::{CameraMode, OrbitCamera};
use super::pointer::Pointer;
use super::startle;
use crate::config::HerdModel;
use crate::scene::landscape::Landscape;

const TURN_RAD_PER_PX: f32 = 0.005;
/// The ground that a pixel covers a metre away, in a window of ordinary size.
const PAN_PER_PX: f32 = 0.0014;
const ZOOM_PER_LINE: f32 = 0.88;
const PITCHES_RAD: (f32, f32) = (-0.15, 1.5);
const DISTANCES_M: (f32, f32) = (2.0, 6000.0);
/// The ground ends not far beyond this.
const MAX_PAN_M: f32 = 9000.0;

/// A press that moves further than this is a drag, not a click.
const CLICK_SLOP_PX: f32 = 4.0;

pub fn read_keys(
    mut mode: ResMut<CameraMode>,
    mut orbit: Single<&mut OrbitCamera>,
    keys: Res<ButtonInput<KeyCode>>,
    pointer: Pointer,
    animals: Query<(Entity, &Movement)>,
    model: Res<HerdModel>,
) {
    if pointer.is_typing() || *mode == CameraMode::Game {
        return;
    }
    if keys.just_pressed(KeyCode::KeyC) {
        *mode = CameraMode::Cinematic;
    }
    if keys.just_pressed(KeyCode::KeyF) {
        let spot = pointer
            .on_ground()
            .filter(|_| !pointer.is_over_overlay())
            .unwrap_or(orbit.focus)
            .xz();
        let distance = |movement: &Movement| movement.position.distance_squared(spot);
        if let Some((horse, _)) = animals
            .iter()
            .min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))
        {
            *mode = CameraMode::Follow(horse);
            orbit.distance_m = 7.0 * model.scale;
            orbit.pitch_rad = 0.2;
        }
    }
}

/// A press that began outside the overlay.
#[derive(Clone, Copy)]
pub struct Drag {
    last: Vec2,
    travel_px: f32,
}

pub fn read_pointer(
    mut commands: Commands,
    mut mode: ResMut<CameraMode>,
    mut orbit: Single<&mut OrbitCamera>,
    mut drag: Local<Option<Drag>>,
    pointer: Pointer,
    scroll: Res<AccumulatedMouseScroll>,
) {
    let Some(position) = pointer.position() else {
        return;
    };
    let (buttons, in_game) = (&pointer.buttons, *mode == CameraMode::Game);
    if buttons.get_just_pressed().len() > 0 && !pointer.is_over_overlay() {
        *drag = Some(Drag {
            last: position,
            travel_px: 0.0,
        });
    }
    let mut moved = false;
    if let Some(Drag { last, travel_px }) = &mut *drag {
        let step = position - std::mem::replace(last, position);
        *travel_px += step.length();
        moved = *travel_px > CLICK_SLOP_PX;
        // In the game the left button rides.
        let orbit_button = if in_game {
            MouseButton::Right
        } else {
            MouseButton::Left
        };
        if moved && buttons.pressed(orbit_button) {
            orbit.yaw_rad = (orbit.yaw_rad - step.x * TURN_RAD_PER_PX + PI).rem_euclid(TAU) - PI;
            orbit.pitch_rad =
                (orbit.pitch_rad + step.y * TURN_RAD_PER_PX).clamp(PITCHES_RAD.0, PITCHES_RAD.1);
        } else if moved
            && !in_game
            && buttons.any_pressed([MouseButton::Right, MouseButton::Middle])
        {
            pan(&mut orbit, step, &pointer.landscape);
            *mode = CameraMode::Free;
        }
        if !moved && !in_game && buttons.just_released(MouseButton::Left) {
            commands.spawn_batch(pointer.on_ground().map(startle::at));
        }
    }
    drag.take_if(|_| buttons.get_pressed().len() == 0);

    if scroll.delta.y != 0.0 && !pointer.is_over_overlay() {
        let lines = match scroll.unit {
            MouseScrollUnit::Line => scroll.delta.y,
            MouseScrollUnit::Pixel => {
                scroll.delta.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR
            }
        };
        orbit.distance_m =
            (orbit.distance_m * ZOOM_PER_LINE.powf(lines)).clamp(DISTANCES_M.0, DISTANCES_M.1);
        moved = true;
    }
    if moved && *mode == CameraMode::Cinematic {
        *mode = CameraMode::Free;
    }
}

/// Drags the ground along with the pointer. The focus keeps its height above it.
fn pan(orbit: &mut OrbitCamera, step_px: Vec2, landscape: &Landscape) {
    let from = orbit.focus.xz();
    let shift = orbit.over_ground(Vec2::new(-step_px.x, step_px.y)) * orbit.distance_m * PAN_PER_PX;
    orbit.focus +=
        landscape.point((from + shift).clamp_length_max(MAX_PAN_M)) - landscape.point(from);
}
