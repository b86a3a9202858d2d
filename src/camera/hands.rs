//! The user's control of the camera, and the click that startles horses.

use std::f32::consts::{PI, TAU};

use bevy::ecs::system::SystemParam;
use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::input::EguiWantsInput;
use bevy_horsepower::{FearSource, Movement};

use super::{Director, Rig};
use crate::scene::Landscape;
use crate::steed::Steed;

const TURN_RAD_PER_PX: f32 = 0.005;
/// The ground that a pixel covers a metre away, in a window of ordinary size.
const PAN_PER_PX: f32 = 0.0014;
const ZOOM_PER_LINE: f32 = 0.88;
const PITCHES_RAD: (f32, f32) = (-0.15, 1.5);
const DISTANCES_M: (f32, f32) = (2.0, 6000.0);
/// The ground ends not far beyond this.
const ROAMING_M: f32 = 9000.0;

/// A press that moves further than this is a drag, not a click.
const CLICK_SLOP_PX: f32 = 4.0;
const STARTLE_S: f32 = 0.8;

/// The mouse, as far as it is not the overlay's.
#[derive(SystemParam)]
pub struct Pointer<'w, 's> {
    pub buttons: Res<'w, ButtonInput<MouseButton>>,
    window: Query<'w, 's, &'static Window, With<PrimaryWindow>>,
    camera: Query<'w, 's, (&'static Camera, &'static GlobalTransform), With<Rig>>,
    egui: Option<Res<'w, EguiWantsInput>>,
    landscape: Res<'w, Landscape>,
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

    fn position(&self) -> Option<Vec2> {
        self.window.single().ok()?.cursor_position()
    }

    /// The point of the ground under it.
    pub fn on_ground(&self) -> Option<Vec3> {
        let (camera, place) = self.camera.single().ok()?;
        self.landscape
            .hit(camera.viewport_to_world(place, self.position()?).ok()?)
    }
}

pub fn take_keys(
    mut director: ResMut<Director>,
    mut rig: Single<&mut Rig>,
    keys: Res<ButtonInput<KeyCode>>,
    pointer: Pointer,
    animals: Query<(Entity, &Movement)>,
    steed: Res<Steed>,
) {
    if pointer.is_typing() || *director == Director::Game {
        return;
    }
    if keys.just_pressed(KeyCode::KeyC) {
        *director = Director::Cinema;
    }
    if keys.just_pressed(KeyCode::KeyF) {
        let spot = pointer
            .on_ground()
            .filter(|_| !pointer.is_over_overlay())
            .unwrap_or(rig.focus)
            .xz();
        let distance = |movement: &Movement| movement.position.distance_squared(spot);
        if let Some((horse, _)) = animals
            .iter()
            .min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)))
        {
            *director = Director::Follow(horse);
            rig.distance_m = 7.0 * steed.scale;
            rig.pitch_rad = 0.2;
        }
    }
}

/// A press that began outside the overlay.
#[derive(Clone, Copy)]
pub struct Drag {
    last: Vec2,
    travel_px: f32,
}

/// A fright on the ground, which ends with its timer.
#[derive(Component)]
pub struct Startle(Timer);

pub fn take_pointer(
    mut commands: Commands,
    mut director: ResMut<Director>,
    mut rig: Single<&mut Rig>,
    mut drag: Local<Option<Drag>>,
    pointer: Pointer,
    scroll: Res<AccumulatedMouseScroll>,
) {
    let Some(position) = pointer.position() else {
        return;
    };
    let (buttons, in_game) = (&pointer.buttons, *director == Director::Game);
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
        let turner = if in_game {
            MouseButton::Right
        } else {
            MouseButton::Left
        };
        if moved && buttons.pressed(turner) {
            rig.yaw_rad = (rig.yaw_rad - step.x * TURN_RAD_PER_PX + PI).rem_euclid(TAU) - PI;
            rig.pitch_rad =
                (rig.pitch_rad + step.y * TURN_RAD_PER_PX).clamp(PITCHES_RAD.0, PITCHES_RAD.1);
        } else if moved
            && !in_game
            && buttons.any_pressed([MouseButton::Right, MouseButton::Middle])
        {
            pan(&mut rig, step, &pointer.landscape);
            *director = Director::Free;
        }
        if !moved && !in_game && buttons.just_released(MouseButton::Left) {
            commands.spawn_batch(pointer.on_ground().map(|spot| {
                let source = FearSource {
                    radius_m: 16.0,
                    strength: 1.0,
                };
                (
                    source,
                    Transform::from_translation(spot),
                    Startle(Timer::from_seconds(STARTLE_S, TimerMode::Once)),
                )
            }));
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
        rig.distance_m =
            (rig.distance_m * ZOOM_PER_LINE.powf(lines)).clamp(DISTANCES_M.0, DISTANCES_M.1);
        moved = true;
    }
    if moved && *director == Director::Cinema {
        *director = Director::Free;
    }
}

/// Drags the ground along with the pointer. The focus keeps its height above it.
fn pan(rig: &mut Rig, step_px: Vec2, landscape: &Landscape) {
    let from = rig.focus.xz();
    let shift = rig.over_ground(Vec2::new(-step_px.x, step_px.y)) * rig.distance_m * PAN_PER_PX;
    rig.focus +=
        landscape.point((from + shift).clamp_length_max(ROAMING_M)) - landscape.point(from);
}

pub fn startle(
    mut commands: Commands,
    mut startles: Query<(Entity, &mut Startle)>,
    time: Res<Time>,
) {
    for (entity, mut startle) in &mut startles {
        if startle.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
