//! Decides whether an animal is in view, and at which level of detail.

use bevy::prelude::*;
use horsepower_anim::{BakedModel, Bounds};

use super::draw_state::DrawState;
use super::lod::LodTolerance;
use super::views::Views;
use crate::core::{Animal, Movement, Terrain};

/// A low sun throws a shadow this many heights, so an animal out of view may cast one into it.
const SHADOW_LENGTH: f32 = 3.0;

/// What culling needs to know of a species.
pub(super) struct CullBounds {
    first_bin: usize,
    lod_errors_m: Vec<f32>,
    height_m: f32,
    radius_m: f32,
}

impl CullBounds {
    /// The species has two bins for each level from `first_bin`: with shadow maps, then without.
    pub fn new(model: &BakedModel, first_bin: usize) -> Self {
        let Bounds { min, max } = model.bounds();
        Self {
            first_bin,
            lod_errors_m: model.lods().iter().map(|lod| lod.error_m()).collect(),
            height_m: model.height_m(),
            radius_m: (min.abs().max(max.abs()) - Vec3::Y * 0.5 * model.height_m()).length(),
        }
    }
}

/// One frame's inputs to culling.
pub(super) struct Culler<'a> {
    pub views: &'a Views,
    pub terrain: &'a Terrain,
    pub terrain_changed: bool,
    pub tolerance: LodTolerance,
    pub shadow_distance_m: f32,
    /// How far an animal grows in or shrinks away in this frame.
    pub fade_step: f32,
    /// Ambient animals from this id up are leaving.
    pub staying: u32,
}

impl Culler<'_> {
    /// Brings `state` up to this frame, with its bin if the animal is in view.
    pub fn update(
        &self,
        bounds: &[CullBounds],
        animal: &Animal,
        movement: &Movement,
        state: &mut DrawState,
    ) {
        if self.terrain_changed {
            state.ground.invalidate();
        }
        state.fade_by(match animal.id() {
            None => 1.0,
            Some(id) if id < self.staying => self.fade_step,
            Some(_) => -self.fade_step,
        });
        state.bin = bounds
            .get(usize::from(animal.species()))
            .and_then(|bounds| self.bin_for(bounds, movement, state));
    }

    fn bin_for(
        &self,
        bounds: &CullBounds,
        movement: &Movement,
        state: &mut DrawState,
    ) -> Option<u16> {
        let at = movement.position;
        let ground = &mut state.ground;
        ground.update(at, self.views.ground_distance_m(at), self.terrain);
        let centre = ground.point(at) + Vec3::Y * 0.5 * bounds.height_m * movement.size;
        let casts_shadows = |distance_m| distance_m < self.shadow_distance_m;
        let projected = self.views.project(centre, |distance_m| {
            let heights = if casts_shadows(distance_m) {
                SHADOW_LENGTH
            } else {
                1.0
            };
            (bounds.radius_m + heights * bounds.height_m) * movement.size
        })?;
        let tolerance_m = self.tolerance.pixels / (projected.pixels_per_m * movement.size);
        let lod = state.lod.choose(&bounds.lod_errors_m, tolerance_m);
        let has_blob_shadow = !casts_shadows(projected.distance_m);
        Some((bounds.first_bin + 2 * lod + usize::from(has_blob_shadow)) as u16)
    }
}
