//! Finds how many horses fit in a frame. [`Controller`] adjusts the count while a program runs,
//! and [`ScoreSearch`] measures it as a benchmark score. A [`Governor`] lowers the scene's quality
//! when the GPU is the limit.
//!
//! None of them reads a clock. The caller times its frames and passes the times in.
//!
//! ```
//! use horsepower_budget::{Budget, Controller, Frame, Goal, Limit};
//! use std::time::Duration;
//!
//! let goal = Goal { budget: Budget::FrameRate(50.0), min: 8, max: 1_000_000 };
//! let mut controller = Controller::new(goal);
//! let mut count = goal.min;
//! for _ in 0..200 {
//!     // A machine that needs 2 µs a horse and 4 ms for everything else.
//!     let crowd = Duration::from_micros(2) * count;
//!     let total = crowd + Duration::from_millis(4);
//!     count = controller.observe(Frame { count, total, crowd, ..Frame::default() });
//! }
//! assert!(count.abs_diff(8_000) < 100);
//! assert_eq!(controller.limit(), Limit::Cpu);
//! ```

mod controller;
mod frame;
mod goal;
mod governor;
mod limit;
mod score;
mod stats;

pub use controller::Controller;
pub use frame::Frame;
pub use goal::{Budget, Goal};
pub use governor::Governor;
pub use limit::{Limit, Shortfall};
pub use score::{Cause, CpuReading, Effort, Estimate, MAX_INTERFERENCE, ScoreSearch, Verdict};
pub use stats::FrameStats;
