//! Horsepower's results: their JSON format, the score history, comparisons and reports.
//!
//! A run ends in a [`RunResult`]. [`DataDir`] keeps it in the user's [`History`], [`compare()`] checks
//! it against another, a [`Ranking`] orders many, a [`Sweep`] charts one for each thread count, and an
//! [`Output`] writes any of them to a file. Each prints itself for a terminal with `Display`, and as
//! JSON with `Serialize`.
//!
//! ```
//! use horsepower_budget::{Effort, ScoreSearch};
//! use horsepower_records::{
//!     DataDir, FrameSample, Machine, Model, RunResult, Settings, Setup, Workload,
//! };
//! use horsepower_topology::Topology;
//! use std::time::Duration;
//!
//! let setup = Setup {
//!     workload: Workload::Cpu(1),
//!     target_fps: 50.0,
//!     threads: 4,
//!     kernel: "avx2".into(),
//!     model: Model { name: "horse".into(), vertices: 2100, joints: 42 },
//!     settings: Settings::default().work("skinning", "cpu").tuning("placement", "float"),
//!     debug_build: false,
//!     machine: Machine::of(&Topology::uniform(4)),
//!     adapter: None,
//! };
//!
//! let mut search = ScoreSearch::new(setup.target_fps, Effort::Quick, 1_000_000);
//! let mut frames = Vec::new();
//! let estimate = loop {
//!     let horses = search.count();
//!     let total = Duration::from_micros(2) * horses;
//!     search.observe(total);
//!     if search.measuring() {
//!         frames.push(FrameSample { horses, total, animate: total, ..FrameSample::default() });
//!     }
//!     if let Some(estimate) = search.finish() {
//!         break estimate;
//!     }
//! };
//! let result = RunResult::scored(setup, &estimate, &frames);
//!
//! # let folder = tempfile::tempdir()?;
//! let data_dir = DataDir::at(folder.path());
//! data_dir.record(&result)?;
//! assert_eq!(data_dir.history()?.best_for(&result).and_then(|best| best.horses), Some(10_000));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic_write;
mod compare;
mod compat;
mod data_dir;
mod error;
mod file_system;
mod format;
mod history;
mod html;
mod jsonl;
mod output;
mod ranking;
mod read;
mod report;
mod result;
mod same_file;
mod spreadsheet;
mod sweep;
mod text;

pub use compare::{Comparison, Difference, GateFailure, Standing, compare};
#[expect(deprecated, reason = "the old names stay public")]
pub use compat::Home;
pub use data_dir::{BestTimes, DataDir, Ghost};
pub use error::Error;
pub use history::{History, Imported, Listing};
pub use jsonl::Skipped;
pub use output::Output;
pub use ranking::{Candidate, Ranking};
pub use result::{
    Adapter, Conditions, CoreClass, FrameMs, FrameSample, Machine, Method, Model, Outcome, Pass,
    PowerSource, Rendered, RunResult, Settings, Setup, SingleThread, StageMs, Workload,
};
pub use same_file::check_distinct;
pub use spreadsheet::frames_csv;
pub use sweep::{Annotation, Point, Sweep};
pub use text::{plural, with_commas};
