//! The plugin as a game uses it, with no renderer.

mod animation;
mod budget;
mod common;
mod control;
mod corpus;
mod crowd;
mod faults;
mod fear_wave;
mod footprint;
mod handoff;
mod herds;
mod modifiers;
mod observers;
mod queries;
mod reflection;
mod snapshot;
mod tuning;
