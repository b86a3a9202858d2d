//! Deterministic herd behaviour: bands, steering, fear and gaits.
//!
//! The caller stores an [`Agent`] and a [`Motion`] for each animal. A step has two parts:
//! [`Herd::rebuild_grid`] sorts the animals into a neighbour grid, then [`Herd::advance`] moves any
//! slice of them, from any thread. One seed gives the same state, bit for bit, however the work is
//! split or ordered. Positions are on the ground plane: a `Vec2` is (x, z) in metres.
//!
//! ```
//! use glam::Vec2;
//! use horsepower_herd::{Breed, Herd, OpenLand, Serial, Territory, Threat};
//!
//! let mut herd = Herd::new(7, Territory::disc(Vec2::ZERO), [(Breed::HORSE, 1.0)]);
//! let (mut agents, mut motions): (Vec<_>, Vec<_>) =
//!     (0..500).map(|id| herd.spawn(id, &OpenLand)).unzip();
//!
//! let wolf = Threat { position: Vec2::ZERO, radius_m: 20.0, strength: 1.0 };
//! for _ in 0..30 {
//!     herd.rebuild_grid(&Serial, [(&agents[..], &motions[..])], 1.0 / 30.0);
//!     herd.advance(&mut agents, &mut motions, &OpenLand, &[wolf]);
//! }
//! assert!(agents.iter().any(|agent| agent.fear() > 0.5));
//! ```

mod agent;
mod band;
mod band_home;
mod belt;
mod blocked_sectors;
mod breed;
mod compat;
mod environment;
mod executor;
mod fear;
mod fill_order;
mod grid;
mod herd;
mod land;
mod math;
mod meander;
mod neighbour;
mod neighbour_sums;
mod obstacle_cache;
mod pasture;
mod perception;
mod recorder;
mod rings;
mod river;
mod river_fan;
mod rng;
mod routine;
mod spawn;
mod steering;
mod step;
mod territory;
mod timetable;

pub use agent::{Agent, Gait, Motion};
pub use breed::Breed;
#[expect(deprecated, reason = "the old names stay public")]
pub use compat::Animal;
pub use executor::{Executor, Serial};
pub use fear::{Threat, Wave};
pub use herd::{Clock, Herd};
pub use land::{Clearance, Land, OpenLand};
pub use recorder::GridRecorder;
pub use rng::AgentRng;
pub use territory::Territory;
