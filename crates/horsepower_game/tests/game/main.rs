//! The game, played through its public API.

mod compat;
mod features;
mod pinned;
mod rounds;
