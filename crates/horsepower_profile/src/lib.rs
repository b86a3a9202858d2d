//! Scope timers and per-thread timelines for frame work.
//!
//! [`profile_scope!`] times the rest of a block, on any thread. Once a frame, a [`Recorder`]
//! collects what every thread timed into a [`Trace`], which can be inspected, summed up in a
//! [`ScopeTable`], or written as Chrome trace JSON.
//!
//! ```
//! use horsepower_profile::{Recorder, profile_scope};
//!
//! let mut recorder = Recorder::new();
//! for _ in 0..3 {
//!     {
//!         profile_scope!("physics");
//!         // …
//!     }
//!     recorder.end_frame();
//! }
//! if let Some(frame) = recorder.worst_frame() {
//!     println!("frame {} took {:?}", frame.number(), frame.duration());
//! }
//! recorder.recent().write_chrome_json(std::io::sink())?;
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! Without the `enabled` feature a scope compiles to nothing and a recorder stays empty.
//! [`CountingAllocator`] works either way.

mod allocator;
mod category;
mod chrome;
mod clock;
mod lock;
mod recorder;
mod ring;
mod scope;
mod span;
mod spares;
mod stats;
mod threads;
mod trace;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod tsc;
mod with_len;

pub use allocator::CountingAllocator;
pub use category::Category;
pub use recorder::Recorder;
pub use ring::SPANS_PER_THREAD;
pub use scope::{Scope, job_scope, scope};
pub use span::Span;
pub use stats::{ScopeStats, ScopeTable};
pub use threads::{register_thread, register_thread_as};
pub use trace::{Frame, Lane, Trace};

/// Whether this build records anything: the `enabled` feature.
pub const ENABLED: bool = cfg!(feature = "enabled");
