//! Poses and skins crowds of animals on the CPU, one animal to each SIMD lane.
//!
//! A [`Model`] is a glTF file, read and checked. A [`BakedModel`] is its run-time form: in metres,
//! with a clip for each [`Role`] and levels of detail. An [`Animator`] poses one block of animals
//! at a time and writes their vertices or joint matrices into a buffer that the caller owns. The
//! crate knows nothing of engines or threads: share the creature and give each thread an animator.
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
mod clip;
mod compat;
mod error;
mod import;
mod kernel;
pub mod limits;
mod lod;
mod model;
mod obj;
mod rig;
mod scratch;
mod skeleton;
mod timeline;
mod vertex;
mod write_only;

pub use animator::{Animator, Playback, Posed};
pub use bake::{
    BakedModel, Bounds, Cycle, Facing, LodReport, Origin, Overrides, Report, Role, RoleReport,
};
#[expect(deprecated, reason = "this is where the earlier names are exported")]
pub use compat::{Creature, Level, LevelReport, MAX_LEVELS};
pub use error::{ImportError, UnknownName};
pub use kernel::{Kernel, MAX_LANES, UNPACK_WGSL, unpack_joint, unpack_vertex};
pub use lod::{Lod, MAX_LODS};
pub use model::{ClipInfo, Model, Texture};
pub use scratch::Scratch;
pub use vertex::Vertex;
pub use write_only::WriteOnlyWords;
