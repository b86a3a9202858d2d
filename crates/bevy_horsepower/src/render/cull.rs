//! Decides whether an animal is in view, who draws it, and at which level of detail.

use bevy::prelude::*;
use horsepower_anim::{BakedModel, Bounds, Lod};
use horsepower_raster::View as FarView;

use super::cascades::{CascadeMask, Cascades};
use super::draw_state::DrawState;
use super::lod::{FAR_ENTRY_SHARE, FAR_TOLERANCE_PX, LodState, LodTolerance};
use super::views::Views;
use crate::core::{AnimalInfo, Movement, Presence, Terrain};

/// A low sun throws a shadow this many heights, so an animal out of view may cast one into it.
const SHADOW_LENGTH: f32 = 3.0;

/// Who draws an animal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    /// The GPU, into these shadow maps too. An animal that is in none has a blob shadow.
    Near(CascadeMask),
    /// The pool.
    Far,
}

impl Field {
    const COUNT: usize = CascadeMask::ALL.0 as usize + 2;

    /// Each level of detail has a bin for each of these, in this order.
    pub fn all() -> impl Iterator<Item = Self> {
        let near = (0..=CascadeMask::ALL.0).map(|mask| Self::Near(CascadeMask(mask)));
        near.chain([Self::Far])
    }

    fn index(self) -> usize {
        match self {
            Self::Near(mask) => mask.0.into(),
            Self::Far => Self::COUNT - 1,
        }
    }
}

/// What culling needs to know of a species.
pub(super) struct CullBounds {
    first_bin: usize,
    lod_errors_m: Vec<f32>,
    /// The far field uses this level and the coarser ones.
    pub first_far_lod: usize,
    height_m: f32,
    radius_m: f32,
}

impl CullBounds {
    /// The species' bins begin at `first_bin`.
    pub fn new(model: &BakedModel, first_bin: usize) -> Self {
        let Bounds { min, max } = model.bounds();
        let radius_m = (min.abs().max(max.abs()) - Vec3::Y * 0.5 * model.height_m()).length();
        let lod_errors_m: Vec<_> = model.lods().iter().map(|lod| lod.error_m()).collect();
        let far_tolerance_m = FAR_TOLERANCE_PX * radius_m / FarView::MAX_RADIUS_PX;
        // The rasteriser cuts no holes. The coarser levels have slivers in place of cut-outs.
        let needs_mask = |lod: &&Lod| model.has_masks() && lod.is_textured();
        let first_solid = model.lods().iter().take_while(needs_mask).count();
        Self {
            first_bin,
            first_far_lod: LodState::finest(&lod_errors_m, far_tolerance_m)
                .max(first_solid.min(lod_errors_m.len() - 1)),
            lod_errors_m,
            height_m: model.height_m(),
            radius_m,
        }
    }
}

/// One frame's inputs to culling.
pub(super) struct Culler<'a> {
    pub views: &'a Views,
    /// The far field's layer, if the pool draws one.
    pub far_view: Option<&'a FarView>,
    pub cascades: &'a Cascades,
    pub terrain: &'a Terrain,
    pub terrain_changed: bool,
    pub tolerance: LodTolerance,
    /// How far an animal grows in or shrinks away in this frame.
    pub fade_step: f32,
}

/// What a game has added to one animal.
#[derive(Clone, Copy)]
pub(super) struct Extras {
    pub is_hidden: bool,
    /// The far field draws no tint or altitude.
    pub needs_gpu: bool,
    pub height_m: f32,
}

impl Culler<'_> {
    /// Brings `state` up to this frame, with its bin if the animal is in view.
    pub fn update(
        &self,
        bounds: &[CullBounds],
        info: &AnimalInfo,
        movement: &Movement,
        extras: Extras,
        state: &mut DrawState,
    ) {
        if self.terrain_changed {
            state.ground.invalidate();
        }
        state.fade_by(match info.presence {
            Presence::OwnedByGame => 1.0,
            Presence::Staying => self.fade_step,
            Presence::Leaving => -self.fade_step,
        });
        state.bin = bounds
            .get(usize::from(info.species))
            .filter(|_| !extras.is_hidden)
            .and_then(|bounds| self.bin_for(bounds, movement, extras, state));
    }

    fn bin_for(
        &self,
        bounds: &CullBounds,
        movement: &Movement,
        extras: Extras,
        state: &mut DrawState,
    ) -> Option<u32> {
        let (at, size) = (movement.position, movement.size);
        let (radius_m, height_m) = (bounds.radius_m * size, bounds.height_m * size);
        let ground = &mut state.ground;
        ground.update(at, self.views.ground_distance_m(at), self.terrain);
        let centre = ground.point(at) + Vec3::Y * (0.5 * height_m + extras.height_m);
        // Its shadow is on the ground, however high it is.
        let top_m = height_m + extras.height_m.max(0.0);
        let pixels_per_m = self.views.project(centre, state.group, |distance_m| {
            let heights = if distance_m < self.cascades.reach_m {
                SHADOW_LENGTH
            } else {
                1.0
            };
            radius_m + heights * top_m
        })?;

        state.height_px = (pixels_per_m * height_m) as u8;

        let far_radius_m = radius_m / if state.is_far { 1.0 } else { FAR_ENTRY_SHARE };
        let far_pixels_per_m = self
            .far_view
            .filter(|_| !extras.needs_gpu)
            .and_then(|view| view.suits(centre, far_radius_m));
        state.is_far = far_pixels_per_m.is_some();
        let (field, tolerance_m, finest) = match far_pixels_per_m {
            Some(pixels_per_m) => (
                Field::Far,
                FAR_TOLERANCE_PX / pixels_per_m,
                bounds.first_far_lod,
            ),
            None => (
                Field::Near(self.cascades.touched_by(centre, radius_m, top_m)),
                (self.tolerance).pixels_for(height_m * pixels_per_m, self.views.height_px())
                    / pixels_per_m,
                0,
            ),
        };
        let lod = state.lod.choose(&bounds.lod_errors_m, tolerance_m / size);
        let level = usize::from(state.group) * bounds.lod_errors_m.len() + lod.max(finest);
        Some((bounds.first_bin + Field::COUNT * level + field.index()) as u32)
    }
}
