//! [`Valley`]: the ground's height, the obstacles on it, and where the herd lives.

use glam::Vec2;
use horsepower_herd::{Clearance, Land, Territory};

use crate::mountains::relief;
use crate::playing_field::PlayingField;
use crate::{APEX, HALF_ANGLE, scatter, terrain};

/// The landscape. It gives the height of the ground and, as a [`Land`], the obstacles on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Valley {
    pub(crate) field: Option<PlayingField>,
}

impl Valley {
    /// The valley with a playing field about the origin, which ambient animals keep out of.
    pub fn with_field(half_size: Vec2) -> Self {
        Self {
            field: Some(PlayingField { half_size }),
        }
    }

    /// Where the ambient herd lives: around the playing field, or else up the valley's floor.
    pub fn territory(&self) -> Territory {
        match self.field {
            Some(_) => Territory::disc(Vec2::ZERO),
            None => {
                Territory::fan_with_rivers(APEX, Vec2::NEG_Y, HALF_ANGLE).growing_at_every_depth()
            }
        }
    }

    /// The height of the ground at (x, z), in metres.
    pub fn height(&self, at: Vec2) -> f32 {
        terrain::height(at)
    }

    /// The height of whatever covers the ground at (x, z): a lake, a mountain, or nothing.
    pub fn surface_height(&self, at: Vec2) -> f32 {
        let ground_m = terrain::height(at);
        let beyond_m = at.length() - relief::FOOT_M;
        if beyond_m > 0.0 {
            return ground_m + (relief::ridges_m(at) + relief::MAX_GULLY_M.min(beyond_m)).max(0.0);
        }
        let lakes = terrain::LAKES
            .iter()
            .filter(|lake| lake.shore_distance_m(at) < 0.0);
        lakes.map(terrain::Lake::level_m).fold(ground_m, f32::max)
    }

    /// A height at (x, z) that is clear of that surface, and of every tree and rock. It has no
    /// steps, so a camera can ride on it.
    pub fn clear_height(&self, at: Vec2) -> f32 {
        self.surface_height(at)
            .max(scatter::roof_height(at, self.field))
    }
}

impl Land for Valley {
    fn clearance(&self, at: Vec2) -> Clearance {
        terrain::LAKES
            .iter()
            .map(|lake| lake.clearance(at))
            .chain(self.field.map(|field| field.clearance(at)))
            .fold(scatter::prop_clearance(at, self.field), Clearance::nearer)
    }
}
