//! The landscape of Horsepower's demo: terrain, trees, rocks and lakes, and their meshes.
//!
//! Everything is a pure function of position, so the valley is as large as the herd needs and takes
//! no memory. It is a bowl about the origin. The herd's part of it is a wedge that opens from
//! [`APEX`] towards -Z. From just behind there, no row of horses hides the next for kilometres.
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
mod ground_color;
mod lighting;
mod marker;
mod mesh;
mod noise;
mod paddock;
mod playing_field;
mod props;
mod rider;
mod scatter;
mod terrain;
mod tile;
mod valley;

pub use backdrop::{lakes, mountains, sky};
pub use lighting::{HAZE, TO_SUN};
pub use marker::marker;
pub use mesh::Mesh;
pub use paddock::{paddock, ponds};
pub use rider::rider;
pub use terrain::{APEX, HALF_ANGLE};
pub use tile::{Detail, Tile};
pub use valley::Valley;
