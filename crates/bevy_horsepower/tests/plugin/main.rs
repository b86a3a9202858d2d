//! The plugin as a game uses it, with no renderer.

mod animation;
mod budget;
mod common;
mod control;
mod corpus;
mod crowd;
mod faults;
mod footprint;
mod handoff;
mod herds;
mod modifiers;
mod queries;
mod reflection;
mod snapshot;
mod tuning;
