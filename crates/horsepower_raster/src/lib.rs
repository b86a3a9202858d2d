//! Draws animals that are a few pixels tall, on the CPU. A GPU is slow at triangles that small.
//!
//! 1. Each thread has a [`Rasteriser`]. It turns blocks of posed animals into fragments, and sorts
//!    those by screen tile.
//! 2. A [`Resolver`] depth-tests one tile's fragments from every thread, and averages four samples
//!    into each [`Pixel`].
//!
//! Neither step shares anything that it writes, and the picture does not depend on which thread
//! drew which animal. The crate uses no engine and starts no threads.
//!
//! ```no_run
//! use glam::{Mat4, Vec3, uvec2};
//! use horsepower_anim::{Animator, BakedModel, Kernel, Model, Overrides, Playback};
//! use horsepower_raster::{Light, Mesh, Placement, Rasteriser, Resolver, View};
//!
//! let model = BakedModel::new(&Model::open("horse.glb")?, &Overrides::default())?;
//! let lod = model.lods().len() - 1;
//! let mesh = Mesh::new(&model, lod, 1.2, 1, |_, vertex| Vec3::from_slice(&vertex.color));
//! let view = View::new(
//!     Mat4::perspective_infinite_reverse_rh(0.8, 16.0 / 9.0, 0.1),
//!     Mat4::from_translation(Vec3::new(0.0, 20.0, 300.0)),
//!     uvec2(1920, 1080),
//! );
//!
//! let (kernel, mut animator) = (Kernel::best(), Animator::default());
//! let mut rasteriser = Rasteriser::default();
//! rasteriser.begin(&view, &Light::default());
//! let posed = animator.pose(kernel, &model, lod, &[Playback::default()]);
//! rasteriser.draw(kernel, &mesh, &posed, &[Placement::default()]);
//!
//! let mut resolver = Resolver::default();
//! for tile in view.tiles().filter(|&tile| rasteriser.touches(tile)) {
//!     let pixels = resolver.resolve(kernel, &view, tile, std::slice::from_ref(&rasteriser));
//! }
//! # Ok::<(), horsepower_anim::ImportError>(())
//! ```

mod bins;
mod coverage;
mod dispatch;
mod encoding;
mod fragment_queue;
mod mesh;
pub mod oracle;
mod project;
mod rasteriser;
mod resolve;
mod scene;
mod setup;
mod shade;
mod view;

pub use encoding::{PIXEL_WGSL, Pixel};
pub use mesh::Mesh;
pub use rasteriser::Rasteriser;
pub use resolve::Resolver;
pub use scene::{Light, Placement};
pub use view::{TILE_PIXELS, TILE_SIZE, Tile, View};
