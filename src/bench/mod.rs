//! The two benchmarks: the CPU score and the scene score. Both run the demo's own systems.

mod plan;
mod progress;
mod runner;
mod workloads;

pub use self::plan::Plan;
pub use self::workloads::{cpu_app, scene_app};
