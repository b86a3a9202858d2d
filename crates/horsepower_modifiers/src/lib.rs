//! Pose modifiers for the animals that are large on screen: leg IK, a spine that bends into a turn,
//! a mane and tail that follow through, and a head and ears that turn to a threat.
//!
//! The crate uses no engine and starts no threads. It works out rotations for one animal at a time,
//! and `horsepower_anim` applies them to a whole block.
//!
//! ```no_run
//! use glam::{Affine3A, Vec2};
//! use horsepower_anim::{Animator, BakedModel, Corrections, Kernel, Model, Overrides, Playback};
//! use horsepower_modifiers::{Modifiers, Quadruped, Springs, Subject};
//!
//! let horse = BakedModel::new(&Model::open("horse.glb")?, &Overrides::default())?;
//! let joints = Quadruped::find(&horse).expect("it has a horse's joints");
//! let mut springs = Springs::new(Vec2::Y, 0.0);
//! let (mut animator, mut corrections) = (Animator::default(), Corrections::default());
//!
//! // In each frame:
//! springs.update(Vec2::Y, 0.0, None, 1.0 / 30.0);
//! let subject = Subject::new(Affine3A::IDENTITY, 200.0, springs);
//! let mut posed = animator.pose(Kernel::best(), &horse, 0, &[Playback::default()]);
//! corrections.clear();
//! let ground = |at: Vec2| 0.1 * at.x.sin();
//! joints.modify(Modifiers::ALL, &subject, ground, &posed, 0, &mut corrections);
//! posed.correct(&mut corrections);
//! # Ok::<(), horsepower_anim::ImportError>(())
//! ```

mod attention;
mod hair;
mod head;
mod legs;
mod math;
mod quadruped;
mod spine;
mod springs;
mod weights;

pub use attention::Attention;
pub use quadruped::{Quadruped, Subject};
pub use springs::Springs;
pub use weights::Modifiers;
