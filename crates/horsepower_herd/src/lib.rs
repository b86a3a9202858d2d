//! Deterministic herd behaviour: bands, steering, fear and gaits.
//!
//! The caller owns two columns, [`Agent`] and [`Motion`], and steps them in two parts:
//! [`Herd::rebuild_grid`] notes where everyone is, then [`Herd::advance`] moves any slices of them, from any
//! thread. One seed gives the same state, bit for bit, however the work is split or ordered.
//! Positions are on the ground plane: a `Vec2` is (x, z) in metres.
//!
//! ```
//! use glam::Vec2;
//! use horsepower_herd::{Breed, Herd, OpenLand, Serial, Territory, Threat};
//!
//! let mut herd = Herd::new(7, Territory::disc(Vec2::ZERO), [(Breed::HORSE, 1.0)]);
//! let (mut animals, mut motions): (Vec<_>, Vec<_>) =
//!     (0..500).map(|id| herd.spawn(id, &OpenLand)).unzip();
//!
//! let wolf = Threat { position: Vec2::ZERO, radius_m: 20.0, strength: 1.0 };
//! for _ in 0..30 {
//!     herd.rebuild_grid(&Serial, [(&animals[..], &motions[..])], 1.0 / 30.0);
//!     herd.advance(&mut animals, &mut motions, &OpenLand, &[wolf]);
//! }
//! assert!(animals.iter().any(|animal| animal.fear() > 0.5));
//! ```

mod agent;
mod band;
mod body;
mod breed;
mod compass;
mod compat;
mod executor;
mod fear;
mod grid;
mod herd;
mod home;
mod land;
mod math;
mod pasture;
mod random;
mod routine;
mod senses;
mod setting;
mod sighting;
mod spawn;
mod step;
mod territory;
mod timetable;

pub use agent::{Agent, Gait, Motion};
pub use breed::Breed;
#[expect(deprecated, reason = "the old names stay public")]
pub use compat::Animal;
pub use executor::{Executor, Serial};
pub use fear::Threat;
pub use herd::Herd;
pub use land::{Clearance, Land, OpenLand};
pub use territory::Territory;
