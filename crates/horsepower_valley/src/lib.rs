//! The landscape of Horsepower's demo: terrain, mountains, trees, water and sky, and their light.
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

mod canine;
mod detail;
mod grass;
mod ground_color;
mod lakes;
mod lighting;
mod limb;
mod marker;
mod mesh;
mod mountains;
mod noise;
mod paddock;
mod playing_field;
mod props;
mod rider;
mod river;
mod scatter;
mod sky;
mod standing;
mod terrain;
mod texture;
mod tile;
mod valley;
mod water;

pub use canine::Canine;
pub use detail::Detail;
pub use lakes::lakes;
pub use lighting::{HAZE, Sunlight, TO_SUN};
pub use marker::marker;
pub use mesh::Mesh;
pub use mountains::{MountainSector, Mountains, mountains};
pub use paddock::{gate_leaf, paddock, ponds};
pub use rider::rider;
pub use sky::sky;
pub use standing::StandingMesh;
pub use terrain::{APEX, HALF_ANGLE};
pub use texture::Texture;
pub use tile::{Tile, TileParts};
pub use valley::Valley;
