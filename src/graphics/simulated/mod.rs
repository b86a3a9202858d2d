//! `--simulate-gpu`: the real CPU side of the renderer, over a GPU that draws nothing and takes a
//! modelled time.

mod device;
mod model;
mod pacing;

pub use self::device::start;
pub use self::pacing::add_to;
