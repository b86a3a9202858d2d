//! Poses and skins crowds of animals on the CPU, one animal to each SIMD lane.
//!
//! 1. A [`Model`] is a glTF file that has been read and checked.
//! 2. A [`BakedModel`] is its run-time form: in metres, with a clip for each [`Role`], and with
//!    levels of detail ([`Lod`]).
//! 3. An [`Animator`] poses one block of animals at a time, and returns a [`Posed`].
//! 4. A [`Posed`] may be modified. It then writes vertices or joint matrices into your buffer.
//!
//! The crate uses no engine and starts no threads. Share the baked model, and give each thread its
//! own animator.
//!
//! ```no_run
//! use horsepower_anim::{Animator, BakedModel, Kernel, Model, Overrides, Playback, Role};
//!
//! let model = Model::open("horse.glb")?;
//! let baked = BakedModel::new(&model, &Overrides::default())?;
//! let breaking_into_a_trot = Playback {
//!     clips: [baked.clip_for(Role::Walk), baked.clip_for(Role::Trot)],
//!     phases: [0.25, 0.25],
//!     blend: 0.4,
//! };
//! let herd = vec![breaking_into_a_trot; 1000];
//!
//! let kernel = Kernel::best();
//! let block_words = baked.lods()[0].block_words(kernel);
//! let mut vertices = vec![0; herd.len().div_ceil(kernel.lanes()) * block_words];
//! let mut animator = Animator::default();
//! for (animals, block) in herd.chunks(kernel.lanes()).zip(vertices.chunks_mut(block_words)) {
//!     animator.pose(kernel, &baked, 0, animals).skin(block);
//! }
//! # Ok::<(), horsepower_anim::ImportError>(())
//! ```
//!
//! A shader reads those words with the functions in [`UNPACK_WGSL`].

mod animator;
mod bake;
mod bounds;
mod clip;
mod compat;
mod error;
mod import;
mod kernel;
pub mod limits;
mod lod;
mod math;
mod model;
mod names;
mod obj;
mod packed;
mod rig;
mod scratch;
mod skeleton;
mod texture;
mod timeline;
mod vertex;
mod write_only;

pub use animator::{Animator, Playback, Posed};
pub use bake::{BakedModel, Cycle, Facing, LodReport, Origin, Overrides, Report, Role, RoleReport};
pub use bounds::Bounds;
#[expect(deprecated, reason = "this is where the earlier names are exported")]
pub use compat::{Creature, Level, LevelReport, MAX_LEVELS};
pub use error::{ImportError, UnknownName};
pub use import::ClipFile;
pub use kernel::{Corrections, Kernel, MAX_LANES};
pub use lod::{Lod, MAX_LODS};
pub use model::{ClipInfo, Model};
pub use packed::{UNPACK_WGSL, unpack_joint, unpack_vertex};
pub use scratch::Scratch;
pub use texture::{Sampler, Texture, Wrap};
pub use vertex::Vertex;
pub use write_only::WriteOnlyWords;
