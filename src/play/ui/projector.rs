//! Where places in the field are on screen.

use bevy::prelude::{Camera, Mat4, Transform, Vec2, Vec3, Vec4};
use bevy_egui::egui::{self, Pos2, Rect};

use crate::scene::Landscape;

pub struct Projector {
    pub clip_from_world: Mat4,
    pub landscape: Landscape,
    pub screen: Rect,
    /// The part of the screen that no card covers.
    pub field: Rect,
}

impl Projector {
    pub fn new(
        camera: &Camera,
        eye: &Transform,
        landscape: Landscape,
        screen: Rect,
        field: Rect,
    ) -> Self {
        Self {
            clip_from_world: camera.clip_from_view() * eye.to_matrix().inverse(),
            landscape,
            screen,
            field,
        }
    }

    /// The point `height_m` above a place; `None` if it is behind the camera.
    pub fn project(&self, at: Vec2, height_m: f32) -> Option<Pos2> {
        let clip = self.clip(at, height_m);
        (clip.w > 0.0).then(|| self.screen.center() + self.in_points(clip) / clip.w)
    }

    /// The same, if it can be seen.
    pub fn visible(&self, at: Vec2, height_m: f32) -> Option<Pos2> {
        self.project(at, height_m)
            .filter(|&point| self.field.contains(point))
    }

    /// The unit vector on screen from the middle of the field towards a place.
    pub fn bearing(&self, at: Vec2) -> egui::Vec2 {
        let way = match self.project(at, 0.0) {
            Some(point) => point - self.field.center(),
            // Dividing by a negative `w` would turn it round.
            None => self.in_points(self.clip(at, 0.0)),
        };
        if way.length() > 0.0 {
            way.normalized()
        } else {
            egui::Vec2::DOWN
        }
    }

    fn clip(&self, at: Vec2, height_m: f32) -> Vec4 {
        self.clip_from_world * (self.landscape.point(at) + Vec3::Y * height_m).extend(1.0)
    }

    fn in_points(&self, clip: Vec4) -> egui::Vec2 {
        egui::vec2(clip.x, -clip.y) * self.screen.size() / 2.0
    }
}
