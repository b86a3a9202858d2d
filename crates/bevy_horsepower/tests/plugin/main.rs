//! The plugin as a game uses it, with no renderer.

mod budget;
mod common;
mod crowd;
mod footprint;
mod handoff;
mod modifiers;
mod reflection;
mod tuning;
