//! The two benchmarks: the CPU score and the scene score. Both run the demo's own systems.

#[cfg(test)]
mod failure_tests;
mod fast_forward;
mod measurement;
mod passes;
mod plan;
mod progress;
mod progress_bar;
mod runner;
mod single;
mod workloads;

pub use self::plan::Plan;
pub use self::progress::{Progress, Step};
pub use self::progress_bar::TerminalProgress;
pub use self::single::SingleScore;
pub use self::workloads::{cpu_app, scene_app};
