//! The game, played through its public API.

mod compat;
mod pinned;
mod rounds;
