//! The game, played through its public API.

mod pinned;
mod rounds;
