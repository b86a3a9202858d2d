//! The binary as its users run it. Only `window` needs a display or an adapter.

mod commands;
#[cfg(target_os = "linux")]
mod ctrl_c;
mod many_results;
#[cfg(target_os = "linux")]
mod memory;
mod models;
mod outputs;
mod released;
mod repository;
mod sandbox;
mod score_options;
mod simulated;
#[cfg(target_os = "linux")]
mod window;
mod workload;
#[cfg(target_os = "linux")]
mod x11;
