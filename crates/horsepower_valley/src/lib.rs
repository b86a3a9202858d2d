//! The landscape of Horsepower's demo: its shape, what stands on it, and meshes of both.
//!
//! Everything is a pure function of position, so the valley is as large as the herd needs and
//! takes no memory. Its floor is a wedge that opens toward -Z and rises like the seats of a
//! theatre, which lets a camera near the origin see a herd that is kilometres deep.
//!
//! ```
//! use glam::{Vec2, Vec3};
//! use horsepower_valley::{Detail, Tile, Valley};
//!
//! let valley = Valley::default();
//! let eye = Vec3::new(0.0, valley.height(Vec2::ZERO) + 5.0, 0.0);
//! let nearest = Tile::around(eye)[0];
//! assert!(!valley.tile_mesh(nearest, Detail::LOW).indices.is_empty());
//! ```

mod backdrop;
mod mesh;
mod noise;
mod paddock;
mod paint;
mod props;
mod relief;
mod rider;
mod scatter;
mod tile;

use glam::{Vec2, Vec3};
use horsepower_herd::{Clearance, Land, Territory};

pub use backdrop::{lakes, mountains, sky};
pub use mesh::Mesh;
pub use paddock::{paddock, ponds};
pub use rider::{marker, rider};
pub use tile::{Detail, Tile};

/// The direction to the sun: low, to the left of the valley's view and a little behind it.
pub const TO_SUN: Vec3 = Vec3::new(-0.86, 0.33, 0.389);

/// The colour of the far distance, in linear RGB.
pub const HAZE: Vec3 = Vec3::new(0.66, 0.68, 0.74);

/// Half the angle of the valley's floor, in radians. It fits a 16:9 view with hills at both sides.
pub const HALF_ANGLE: f32 = 0.48;

/// The valley.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Valley {
    /// Half the size of a field about the origin that is kept free of trees, rocks and animals.
    field: Option<Vec2>,
}

impl Valley {
    /// The valley with a playing field about the origin, which ambient animals keep out of.
    pub fn with_field(half_size: Vec2) -> Self {
        Self {
            field: Some(half_size),
        }
    }

    /// Where the ambient herd lives: around the playing field, or else up the valley's floor.
    pub fn territory(&self) -> Territory {
        match self.field {
            Some(_) => Territory::disc(Vec2::ZERO),
            None => Territory::fan(Vec2::ZERO, Vec2::NEG_Y, HALF_ANGLE),
        }
    }

    /// The height of the ground at (x, z), in metres.
    pub fn height(&self, at: Vec2) -> f32 {
        relief::height(at)
    }

    fn field_clearance(&self, at: Vec2) -> Option<Clearance> {
        let beyond = at.abs() - self.field?;
        let outside = beyond.max(Vec2::ZERO);
        let nearest_side = if beyond.x > beyond.y {
            Vec2::X
        } else {
            Vec2::Y
        };
        Some(Clearance {
            distance_m: outside.length() + beyond.max_element().min(0.0),
            away: outside.normalize_or(nearest_side) * at.signum(),
        })
    }
}

impl Land for Valley {
    fn clearance(&self, at: Vec2) -> Clearance {
        relief::LAKES
            .iter()
            .map(|lake| lake.clearance(at))
            .chain(self.field_clearance(at))
            .fold(self.prop_clearance(at), |nearest, other| {
                if other.distance_m < nearest.distance_m {
                    other
                } else {
                    nearest
                }
            })
    }
}
