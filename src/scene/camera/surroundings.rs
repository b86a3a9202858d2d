//! What the cinematic camera moves among, and how high it must be to clear that.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_horsepower::{Animal, Animals, Movement};

use super::orbit::HEADROOM_M;
use crate::config::HerdModel;
use crate::scene::landscape::Landscape;

/// An upright cylinder that holds a horse and the camera's near plane.
const HORSE_RADIUS_M: f32 = 2.0;
const HORSE_HEIGHT_M: f32 = 2.9;
/// The roof over a horse slopes to the ground within this, so that the camera rises without a jump.
const EAVES_M: f32 = 2.4;

#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    pub landscape: Res<'w, Landscape>,
    pub horses: Query<'w, 's, (Entity, &'static Animal, &'static Movement)>,
    animals: Animals<'w, 's>,
    model: Res<'w, HerdModel>,
}

impl Surroundings<'_, '_> {
    /// The model's length over a horse's.
    pub fn scale(&self) -> f32 {
        self.model.scale
    }

    /// The horses within a distance of a point of the ground.
    pub fn horses_near(
        &self,
        at: Vec2,
        radius_m: f32,
    ) -> impl Iterator<Item = (Entity, &Animal, &Movement)> {
        let near = self
            .animals
            .within(self.landscape.point(at), radius_m * self.scale());
        near.filter_map(|horse| self.horses.get(horse).ok())
    }

    /// The lowest that the eye may be at (x, z), to clear the land and its trees and rocks.
    pub fn over_scenery(&self, at: Vec2) -> f32 {
        self.landscape.clear_height(at) + HEADROOM_M
    }

    /// The same, to clear the horses too.
    pub fn over_everything(&self, at: Vec2) -> f32 {
        let roof = |(.., movement): (Entity, &Animal, &Movement)| {
            let size = movement.size * self.scale();
            let beyond_m = (movement.position.distance(at) / size - HORSE_RADIUS_M).max(0.0);
            self.landscape.height(movement.position)
                + size * HORSE_HEIGHT_M * (1.0 - beyond_m / EAVES_M)
        };
        let roofs = self
            .horses_near(at, 1.3 * (HORSE_RADIUS_M + EAVES_M))
            .map(roof);
        roofs.fold(self.over_scenery(at), f32::max)
    }
}

/// How far the camera is raised from its path, to pass over things.
#[derive(Default)]
pub struct Lift {
    height_m: f32,
    last_eye: Option<Vec3>,
}

impl Lift {
    /// Returns the eye, raised. It climbs before it reaches a tree, and comes down slowly.
    pub fn apply(&mut self, eye: Vec3, surroundings: &Surroundings, seconds: f32) -> Vec3 {
        const LOOK_AHEAD_S: [f32; 3] = [0.3, 0.6, 0.9];
        const RISE_PER_S: f32 = 3.0;
        const SINK_PER_S: f32 = 1.2;
        let last_eye = self.last_eye.replace(eye).unwrap_or(eye);
        let velocity = (eye - last_eye) / seconds.max(1e-3);
        let needed_m = (surroundings.over_everything(eye.xz()) - eye.y).max(0.0);
        let wanted_m = LOOK_AHEAD_S
            .map(|ahead_s| eye + velocity * ahead_s)
            .map(|ahead| surroundings.over_scenery(ahead.xz()) - ahead.y)
            .into_iter()
            .fold(needed_m, f32::max);
        let rate = if wanted_m > self.height_m {
            RISE_PER_S
        } else {
            SINK_PER_S
        };
        self.height_m.smooth_nudge(&wanted_m, rate, seconds);
        self.height_m = self.height_m.max(needed_m);
        eye + Vec3::Y * self.height_m
    }
}
