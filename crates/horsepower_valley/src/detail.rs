//! [`Detail`]: the scenery's share of a quality preset.

use glam::UVec2;

use crate::props::PropLod;

/// How much geometry the scenery has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// Squares of ground along a tile's side: a power of two, and at least 4.
    pub(crate) squares: u32,
    /// The tile levels below which props use their fine, near, middle and far meshes.
    prop_levels: [u8; 4],
    /// The tile level below which props have flat shadows.
    pub(crate) shadow_level: u8,
    /// Tufts of grass on a square metre next to the eye.
    pub(crate) tufts_per_m2: f32,
    /// Texels of the mountains' maps between vertices, along the ring and across it.
    pub(crate) mountain_step: UVec2,
}

impl Detail {
    /// For a software renderer.
    pub const LOW: Self = Self {
        squares: 8,
        prop_levels: [0, 3, 4, 5],
        shadow_level: 4,
        tufts_per_m2: 0.3,
        mountain_step: UVec2::new(8, 40),
    };
    /// For an integrated GPU.
    pub const MEDIUM: Self = Self {
        squares: 16,
        prop_levels: [2, 3, 5, 6],
        shadow_level: 5,
        tufts_per_m2: 5.0,
        mountain_step: UVec2::new(4, 8),
    };
    /// For a discrete GPU.
    pub const HIGH: Self = Self {
        squares: 32,
        prop_levels: [3, 4, 5, 7],
        shadow_level: 6,
        tufts_per_m2: 14.0,
        mountain_step: UVec2::new(2, 4),
    };

    /// The same, with no tufts of grass.
    #[must_use]
    pub fn without_grass(self) -> Self {
        Self {
            tufts_per_m2: 0.0,
            ..self
        }
    }

    /// The same, with trees and rocks that lose their detail, and end, at half the distance.
    #[must_use]
    pub fn with_simpler_trees(self) -> Self {
        Self {
            prop_levels: self.prop_levels.map(|level| level.saturating_sub(1)),
            shadow_level: self.shadow_level.saturating_sub(1),
            ..self
        }
    }

    /// Whether the mountains' mesh is the same at both details.
    pub fn has_mountains_of(self, other: Self) -> bool {
        self.mountain_step == other.mountain_step
    }

    /// The mesh that props have in a tile of this level, if they have one.
    pub(crate) fn prop_lod(self, tile_level: u8) -> Option<PropLod> {
        [PropLod::Fine, PropLod::Near, PropLod::Middle, PropLod::Far]
            .into_iter()
            .zip(self.prop_levels)
            .find_map(|(lod, level)| (tile_level < level).then_some(lod))
    }
}
