//! A work-stealing thread pool for frame work.
//!
//! A frame is a few short batches of jobs, and each batch waits for its slowest job. So this pool
//! sizes jobs by their measured cost and makes them smaller toward the end of a batch. An idle
//! thread steals from the thread with the nearest cache, and a batch never waits for a thread that
//! has not joined it. A slow core or an interruption then costs only the throughput that it loses.
//!
//! ```
//! use horsepower_pool::{Pool, Settings, Stage};
//! use horsepower_topology::Topology;
//!
//! // A stage names a kind of work and remembers what an item costs.
//! static MOVE: Stage = Stage::new("move");
//!
//! let topology = Topology::detect();
//! let settings = Settings::for_topology(&topology);
//! let pool = Pool::new(topology, settings)?;
//!
//! let speeds = vec![2.0_f32; 100_000];
//! let mut positions = vec![0.0_f32; 100_000];
//! pool.for_each_mut(&MOVE, (&mut positions, &speeds), |_first, (positions, speeds)| {
//!     for (position, speed) in positions.iter_mut().zip(speeds) {
//!         *position += speed * 0.5;
//!     }
//! });
//! assert!(positions.iter().all(|&position| position == 1.0));
//!
//! // Any setting can change at any time.
//! pool.apply(Settings { threads: 1, ..pool.settings() })?;
//! # Ok::<(), horsepower_pool::SettingsError>(())
//! ```
//!
//! | For | Use |
//! |---|---|
//! | A parallel loop | [`Pool::for_each`], [`Pool::for_each_mut`] |
//! | Several different jobs at once | [`Pool::scope`] |
//! | Scratch space and partial results | [`PerThread`] |
//! | Work that may take many frames | [`Pool::spawn_background`] |
//! | Where the time went | [`Pool::thread_stats`], [`Pool::parallel_time`], [`Stage::wall_time`] |

mod background;
mod clock;
mod items;
mod per_thread;
mod placer;
mod pool;
mod scheduler;
mod scope;
mod settings;
mod stage;
mod stats;
mod sync;
#[cfg(test)]
mod test_machines;
mod thread_memory;
mod workers;

pub use items::{Chunked, Items};
pub use per_thread::PerThread;
pub use pool::Pool;
pub use scope::Scope;
pub use settings::{MAX_THREADS, Settings, SettingsError, SlowWorker, SpikeShare, ThreadCount};
pub use stage::Stage;
pub use stats::ThreadStats;
