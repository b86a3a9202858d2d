//! Chooses levels of detail. Every threshold for that is here.

use bevy::prelude::*;

/// Below this error on screen, a finer mesh would look no different.
const MIN_TOLERANCE_PX: f32 = 0.4;
/// Past this share of the picture's height, an animal has no shape. It wins over the triangle budget.
const MAX_TOLERANCE_SHARE: f32 = 0.006;
/// An animal taller than this share of the picture is looked at, so it gets a smaller error.
const LARGE_SHARE: f32 = 0.04;
const FIRST_TOLERANCE_PX: f32 = 2.0;

/// The error that the far field allows. Its cost is in samples more than in triangles, so it is fixed.
pub(super) const FAR_TOLERANCE_PX: f32 = 0.6;
/// An animal enters the far field at this share of the size at which it leaves.
pub(super) const FAR_ENTRY_SHARE: f32 = 0.93;

/// The triangles may miss their budget by this factor before the tolerance moves.
const BUDGET_SLACK: f32 = 1.15;

/// A level is kept until its error is this factor past the tolerance, so that it never flickers.
const HYSTERESIS: f32 = 1.2;

/// The error on screen that a level of detail may have.
#[derive(Resource, Clone, Copy)]
pub(super) struct LodTolerance {
    pixels: f32,
}

impl Default for LodTolerance {
    fn default() -> Self {
        Self {
            pixels: FIRST_TOLERANCE_PX,
        }
    }
}

impl LodTolerance {
    /// The error for an animal `height_px` tall. The largest on screen get the most triangles.
    pub fn pixels_for(self, height_px: f32, picture_height_px: f32) -> f32 {
        let share = (LARGE_SHARE * picture_height_px / height_px)
            .min(1.0)
            .sqrt();
        (self.pixels * share).max(MIN_TOLERANCE_PX)
    }

    /// Moves the tolerance so that the next frame's `triangles` come nearer to `budget`.
    pub fn fit_budget(&mut self, triangles: f32, budget: u32, picture_height_px: f32) {
        let excess = (triangles + 1.0) / (budget as f32 + 1.0);
        if !(BUDGET_SLACK.recip()..BUDGET_SLACK).contains(&excess) {
            // Triangles go roughly with the inverse square of the tolerance; this closes half the gap.
            let factor = excess.powf(0.25).clamp(0.8, 2.0);
            self.pixels = (self.pixels * factor).max(MIN_TOLERANCE_PX);
        }
        let most = (MAX_TOLERANCE_SHARE * picture_height_px).max(FIRST_TOLERANCE_PX);
        self.pixels = self.pixels.min(most);
    }
}

/// The level that an animal was last drawn at.
#[derive(Clone, Copy, Default)]
pub(super) struct LodState(u8);

impl LodState {
    /// The finest level that [`choose`](Self::choose) gives at this tolerance or more.
    pub fn finest(errors_m: &[f32], tolerance_m: f32) -> usize {
        Self(0).choose(errors_m, tolerance_m)
    }

    /// The coarsest level whose error is about `tolerance_m` or less.
    pub fn choose(&mut self, errors_m: &[f32], tolerance_m: f32) -> usize {
        let mut lod = usize::from(self.0).min(errors_m.len() - 1);
        while lod > 0 && errors_m[lod] > tolerance_m * HYSTERESIS {
            lod -= 1;
        }
        while errors_m
            .get(lod + 1)
            .is_some_and(|error_m| error_m * HYSTERESIS < tolerance_m)
        {
            lod += 1;
        }
        self.0 = lod as u8;
        lod
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_animal_keeps_its_shape_however_small_the_budget() {
        let mut tolerance = LodTolerance::default();
        for _ in 0..100 {
            tolerance.fit_budget(1e6, 1, 720.0);
        }
        let [far, near, followed] = [20.0, 100.0, 400.0].map(|px| tolerance.pixels_for(px, 720.0));
        assert!(
            far > 4.0 && near < 2.5 && followed < 1.25,
            "{far} {near} {followed}"
        );
    }

    #[test]
    fn a_level_holds_while_the_tolerance_wavers_about_its_edge() {
        let errors_m = [0.0, 0.01, 0.1, 1.0];
        let mut state = LodState::default();
        let tolerances_m = [0.09, 0.11, 0.09, 0.13, 0.09, 0.11, 0.08, 50.0, 0.0];
        let lods = tolerances_m.map(|tolerance_m| state.choose(&errors_m, tolerance_m));
        assert_eq!(lods, [1, 1, 1, 2, 2, 2, 1, 3, 0]);
    }
}
